//! Playing whatever a format asks for, so many at a time.

use std::pin::pin;

use futures::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use game::Round;
use wire::ApiError;

use crate::format::{Next, Trial};

/// Where trials are played and kept.
pub trait Host: Sync {
    type Played: Send;

    fn next(&self, running: &[Trial]) -> Next;
    /// Returns once one more trial may begin beside so many.
    fn room(&self, running: usize) -> BoxFuture<'_, ()>;

    /// Dropping the future leaves the trial as it stands, and a later call takes it up.
    fn play(&self, trial: Trial) -> BoxFuture<'_, Result<Self::Played, ApiError>>;

    /// It is never cut short, and no two run at once.
    fn record(&self, round: Round, played: Self::Played) -> BoxFuture<'_, Result<(), ApiError>>;
}

/// Gives `None` once the format is done, or else what `stop` gave.
pub async fn run<T>(host: &impl Host, stop: impl Future<Output = T>) -> Result<Option<T>, ApiError> {
    let (mut playing, mut running, mut stop) = (FuturesUnordered::new(), Vec::new(), pin!(stop));
    loop {
        let wanted = match host.next(&running) {
            Next::Done => return Ok(None),
            Next::Play(trial) => Some(trial),
            Next::Wait => None,
        };
        tokio::select! {
            biased;
            cause = &mut stop => return Ok(Some(cause)),
            Some((round, played)) = playing.next() => {
                let played: Result<_, ApiError> = played;
                host.record(round, played?).await?;
                running.retain(|trial| trial.round != round);
            }
            Some(trial) = host.room(running.len()).map(|()| wanted) => {
                running.push(trial);
                playing.push(host.play(trial).map(move |played| (trial.round, played)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{
        future::pending,
        sync::{
            Mutex,
            atomic::{AtomicUsize, Ordering::Relaxed},
        },
    };

    use wire::ErrorCode;

    use super::*;

    /// Game N takes N turns of the scheduler, in reverse, so that they end out of order.
    #[derive(Default)]
    struct Simulation {
        recorded: Mutex<Vec<u32>>,
        most_running: AtomicUsize,
        failing: Option<u32>,
        at_once: usize,
    }

    const GAMES: u32 = 9;

    impl Simulation {
        fn recorded(&self) -> Vec<u32> {
            self.recorded.lock().expect("a lock").clone()
        }
    }

    impl Host for Simulation {
        type Played = ();

        fn room(&self, running: usize) -> BoxFuture<'_, ()> {
            if running < self.at_once { async {}.boxed() } else { pending().boxed() }
        }

        fn next(&self, running: &[Trial]) -> Next {
            self.most_running.fetch_max(running.len(), Relaxed);
            let recorded = self.recorded();
            let open = (1..=GAMES)
                .filter(|number| !recorded.contains(number))
                .map(Round::numbered)
                .find(|round| running.iter().all(|trial| trial.round != *round));
            match open {
                Some(round) => Next::Play(Trial { round, rung: Default::default() }),
                None if running.is_empty() => Next::Done,
                None => Next::Wait,
            }
        }

        fn play(&self, Trial { round, .. }: Trial) -> BoxFuture<'_, Result<(), ApiError>> {
            Box::pin(async move {
                for _ in round.number()..=GAMES {
                    tokio::task::yield_now().await;
                }
                if self.failing == Some(round.number()) {
                    Err(ErrorCode::EngineUnavailable.saying("gone"))
                } else {
                    Ok(())
                }
            })
        }

        fn record(&self, round: Round, (): ()) -> BoxFuture<'_, Result<(), ApiError>> {
            self.recorded.lock().expect("a lock").push(round.number());
            Box::pin(async { Ok(()) })
        }
    }

    #[tokio::test]
    async fn each_trial_is_recorded_once_within_the_concurrency() {
        let host = Simulation { at_once: 3, ..Simulation::default() };
        assert_eq!(run(&host, pending::<()>()).await, Ok(None));
        let mut recorded = host.recorded();
        assert!(!recorded.is_sorted());
        recorded.sort();
        assert_eq!((recorded, host.most_running.into_inner()), ((1..=GAMES).collect(), 3));
    }

    #[tokio::test]
    async fn a_failure_is_not_recorded_and_a_second_run_goes_on_from_it() {
        let mut host = Simulation { failing: Some(4), at_once: 1, ..Simulation::default() };
        assert!(run(&host, pending::<()>()).await.is_err());
        assert_eq!(host.recorded(), [1, 2, 3]);
        host.failing = None;
        assert_eq!(run(&host, pending::<()>()).await, Ok(None));
        assert_eq!(host.recorded(), Vec::from_iter(1..=GAMES));
    }

    #[tokio::test]
    async fn a_stop_leaves_the_running_trials_unrecorded() {
        let host = Simulation { at_once: 2, ..Simulation::default() };
        assert_eq!(run(&host, async { "asked" }).await, Ok(Some("asked")));
        assert!(host.recorded().is_empty());
    }
}
