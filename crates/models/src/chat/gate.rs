//! The waits that all the callers of one model share: its rate limit, and the pause after trouble.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::{Instant, sleep_until};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A service that has never answered is more likely misnamed than down.
const PATIENCE_AT_FIRST: Duration = Duration::from_secs(15);
const PATIENCE: Duration = Duration::from_secs(120);
const PATIENCE_WITH_A_RATE_LIMIT: Duration = Duration::from_secs(900);

#[derive(Debug, Default)]
pub struct Gate {
    /// Callers go through in the order in which they came.
    queue: tokio::sync::Mutex<()>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    opens: Option<Instant>,
    has_answered: bool,
    outage: Option<Outage>,
}

/// The time since the last answer.
#[derive(Debug, Clone, Copy)]
struct Outage {
    began: Instant,
    last_failure: Instant,
    pause: Duration,
}

/// Trouble that may pass.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setback {
    pub named_wait: Option<Duration>,
    pub is_rate_limit: bool,
}

pub enum Outlook {
    /// It is news, and the gate stays shut this long.
    Pause(Duration),
    /// Another caller has met the same trouble.
    Known,
    Hopeless,
}

impl Gate {
    /// `spacing` is kept to the next caller.
    pub async fn pass(&self, spacing: Duration) {
        let _first_in_line = self.queue.lock().await;
        loop {
            let opens = {
                let mut state = self.state();
                match state.opens {
                    Some(opens) if opens > Instant::now() => opens,
                    _ => return state.opens = Some(Instant::now() + spacing),
                }
            };
            sleep_until(opens).await;
        }
    }

    pub fn note_answer(&self) {
        let mut state = self.state();
        (state.has_answered, state.outage) = (true, None);
    }

    /// Requests that were out together count as one failure.
    pub fn note_setback(&self, sent: Instant, Setback { named_wait, is_rate_limit }: Setback) -> Outlook {
        let (mut state, now) = (self.state(), Instant::now());
        let is_news = state.outage.is_none_or(|outage| sent > outage.last_failure);
        let outage = match state.outage {
            None => Outage { began: now, last_failure: now, pause: FIRST_PAUSE },
            Some(outage) if is_news => {
                Outage { last_failure: now, pause: (2 * outage.pause).min(LONGEST_PAUSE), ..outage }
            }
            Some(outage) => outage,
        };
        let own_pause = outage.pause.mul_f64(rand::random_range(0.75..=1.0));
        let wait = named_wait.map_or(own_pause, |named| named.max(own_pause / 4));
        let patience = match (is_rate_limit || named_wait.is_some(), state.has_answered) {
            (true, _) => PATIENCE_WITH_A_RATE_LIMIT,
            (false, true) => PATIENCE,
            (false, false) => PATIENCE_AT_FIRST,
        };
        if (now - outage.began).saturating_add(wait) > patience {
            // Whoever tries later starts afresh.
            state.outage = None;
            return Outlook::Hopeless;
        }
        (state.outage, state.opens) = (Some(outage), state.opens.max(Some(now + wait)));
        if is_news { Outlook::Pause(wait) } else { Outlook::Known }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use futures::future::join_all;

    use super::*;

    /// How long `callers` keep trying before one of them is told to give up.
    async fn time_to_give_up(gate: &Gate, callers: usize, setback: Setback) -> u64 {
        let start = Instant::now();
        let attempt = async || {
            gate.pass(Duration::ZERO).await;
            let sent = Instant::now();
            tokio::time::sleep(Duration::from_millis(10)).await;
            matches!(gate.note_setback(sent, setback), Outlook::Hopeless)
        };
        while !join_all((0..callers).map(|_| attempt())).await.contains(&true) {}
        start.elapsed().as_secs()
    }

    #[tokio::test(start_paused = true)]
    async fn patience_depends_on_the_trouble_and_not_on_the_crowd() {
        for callers in [1, 32] {
            let gate = Gate::default();
            assert!((5..=15).contains(&time_to_give_up(&gate, callers, Setback::default()).await));
            gate.note_answer();
            assert!((90..=130).contains(&time_to_give_up(&gate, callers, Setback::default()).await));
            let limited = Setback { named_wait: Some(Duration::from_secs(20)), is_rate_limit: true };
            gate.note_answer();
            assert!((880..=930).contains(&time_to_give_up(&gate, callers, limited).await));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_rate_and_a_named_wait_hold_for_every_caller() {
        let (gate, start) = (Gate::default(), Instant::now());
        gate.note_setback(start, Setback { named_wait: Some(Duration::from_secs(7)), is_rate_limit: true });
        let pass = async || {
            gate.pass(Duration::from_secs(2)).await;
            start.elapsed().as_secs()
        };
        assert_eq!(join_all([pass(), pass(), pass()]).await, [7, 9, 11]);
    }
}
