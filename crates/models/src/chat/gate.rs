//! The waits before a request to a model: its player's rate limit, and the pause that all share after trouble.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::{Instant, sleep_until};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How long to keep retrying a service that has never answered. It is more likely misnamed than down.
const PATIENCE_AT_FIRST: Duration = Duration::from_secs(15);
const PATIENCE: Duration = Duration::from_secs(120);
const PATIENCE_WITH_A_RATE_LIMIT: Duration = Duration::from_secs(900);

#[derive(Debug, Default)]
pub struct Gate {
    state: Mutex<GateState>,
}

#[derive(Debug, Default)]
struct GateState {
    /// When the pause after trouble ends.
    opens: Option<Instant>,
    /// The queues, by the time between two requests, so that a slow rate holds up only those who asked for it.
    queues: HashMap<Duration, TurnQueue>,
    has_answered: bool,
    outage: Option<Outage>,
}

/// A lock on the time at which the next caller may go. Callers go through in the order in which they came.
type TurnQueue = Arc<tokio::sync::Mutex<Instant>>;

/// The failures since the last sign of life.
#[derive(Debug, Clone, Copy)]
struct Outage {
    /// How long the gate has been shut. A slow request that may yet be answered is no part of an outage.
    waited: Duration,
    last_failure: Instant,
    pause: Duration,
}

/// Trouble that may pass.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setback {
    pub named_wait: Option<Duration>,
    pub is_rate_limit: bool,
}

/// What follows from a setback.
pub enum Outlook {
    /// The trouble is new, and the gate stays shut this long.
    Pause(Duration),
    /// Another caller has met the same trouble.
    Known,
    /// The outage has lasted too long to keep trying.
    Hopeless,
}

impl Gate {
    /// Waits until a request may be sent. The next caller with the same `spacing` goes at least that much later.
    pub async fn pass(&self, spacing: Duration) {
        let queue = self.queue(spacing);
        let mut next_turn = queue.lock().await;
        if *next_turn > Instant::now() {
            sleep_until(*next_turn).await;
        }
        while let Some(opens) = self.shut_until() {
            sleep_until(opens).await;
        }
        *next_turn = Instant::now() + spacing;
    }

    fn shut_until(&self) -> Option<Instant> {
        self.state().opens.filter(|&opens| opens > Instant::now())
    }

    fn queue(&self, spacing: Duration) -> TurnQueue {
        let now = Instant::now();
        let is_idle = |queue: &TurnQueue| {
            Arc::strong_count(queue) == 1 && queue.try_lock().is_ok_and(|next_turn| *next_turn <= now)
        };
        let queues = &mut self.state().queues;
        queues.retain(|_, queue| !is_idle(queue));
        queues.entry(spacing).or_insert_with(|| Arc::new(now.into())).clone()
    }

    pub fn note_answer(&self) {
        let mut state = self.state();
        state.has_answered = true;
        state.outage = None;
    }

    /// Notes a failed request, and shuts the gate for a while or gives up. Requests that were out together count as one
    /// failure.
    pub fn note_setback(&self, sent: Instant, Setback { named_wait, is_rate_limit }: Setback) -> Outlook {
        let mut state = self.state();
        let now = Instant::now();
        let is_news = state.outage.is_none_or(|outage| sent > outage.last_failure);
        let outage = match state.outage {
            None => Outage { waited: Duration::ZERO, last_failure: now, pause: FIRST_PAUSE },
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
        let shut_already = state.opens.map_or(Duration::ZERO, |opens| opens - now);
        let waited = outage.waited.saturating_add(wait.saturating_sub(shut_already));
        if waited > patience {
            // Whoever tries later starts afresh.
            state.outage = None;
            return Outlook::Hopeless;
        }

        state.outage = Some(Outage { waited, ..outage });
        state.opens = state.opens.max(Some(now + wait));
        if is_news { Outlook::Pause(wait) } else { Outlook::Known }
    }

    fn state(&self) -> MutexGuard<'_, GateState> {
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
    async fn the_time_that_a_slow_model_thinks_is_no_outage() {
        let gate = Gate::default();
        for _ in 0..3 {
            gate.pass(Duration::ZERO).await;
            let sent = Instant::now();
            tokio::time::sleep(Duration::from_secs(600)).await;
            assert!(matches!(gate.note_setback(sent, Setback::default()), Outlook::Pause(_)));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_rate_and_a_named_wait_hold_for_every_caller() {
        let gate = Gate::default();
        let start = Instant::now();
        gate.note_setback(start, Setback { named_wait: Some(Duration::from_secs(7)), is_rate_limit: true });
        let pass = async || {
            gate.pass(Duration::from_secs(2)).await;
            start.elapsed().as_secs()
        };
        assert_eq!(join_all([pass(), pass(), pass()]).await, [7, 9, 11]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_rate_holds_up_no_other_caller() {
        let gate = Gate::default();
        let start = Instant::now();
        let pass = async |spacing| {
            gate.pass(Duration::from_secs(spacing)).await;
            start.elapsed().as_secs()
        };
        assert_eq!(join_all([6000, 6000, 0, 1, 1].map(pass)).await, [0, 6000, 0, 0, 1]);
    }
}
