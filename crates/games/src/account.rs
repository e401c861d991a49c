//! What a run's players have spent over all its games, and whether they may spend more.

use std::sync::Arc;

use game::{Dollars, Event};
use players::Failure;
use store::Spending;
use tokio::sync::watch;

use crate::Custody;

#[derive(Debug)]
pub struct Account(watch::Sender<State>);

/// What one player has spent in one pairing.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The player's place in the run. The ladder and a set of puzzles have none.
    pub player: Option<usize>,
    pub spending: Spending,
}

#[derive(Debug)]
struct State {
    /// In dollars.
    budget: Option<f64>,
    entries: Vec<Entry>,
    moves_under_way: usize,
    /// The process is about to end, and begins no paid move.
    is_frozen: bool,
    has_new_version: bool,
}

/// Why nothing more may be spent.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Closure {
    #[error("its budget of ${budget} is spent ({}), so it needs a larger one", Dollars(Some(*spent)))]
    Spent { budget: f64, spent: f64 },
    #[error(
        "a budget cannot hold, since the service has reported no cost: go on without one, or give price_in and \
         price_out and begin a new run"
    )]
    Unpriced,
}

/// A move that is being sought, and may be paid for. It lasts until the move is made and its last request is answered.
pub struct Commitment {
    custody: Arc<Custody>,
    entry: usize,
}

impl Account {
    pub fn new(budget: Option<f64>, entries: Vec<Entry>) -> Self {
        let state = State { budget, entries, moves_under_way: 0, is_frozen: false, has_new_version: false };
        Self(watch::Sender::new(state))
    }

    pub fn set_budget(&self, budget: Option<f64>) {
        self.0.send_modify(|state| state.budget = budget);
    }

    pub fn spending(&self, entry: usize) -> Spending {
        self.0.borrow().entries[entry].spending.clone()
    }

    /// The version of the player's model that answered first, in any of its pairings.
    pub fn version(&self, player: usize) -> Option<String> {
        self.0.borrow().version(player).map(String::from)
    }

    /// A run takes answers only from the version of a model that answered first.
    pub(crate) fn accepts_version(&self, entry: usize, version: &str) -> bool {
        self.0.borrow().version_of_entry(entry).is_none_or(|first| first == version || version.is_empty())
    }

    /// Whether another version of a model has answered than at first.
    pub fn has_new_version(&self) -> bool {
        self.0.borrow().has_new_version
    }

    pub fn closure(&self) -> Option<Closure> {
        self.0.borrow().closure()
    }

    pub fn moves_under_way(&self) -> usize {
        self.0.borrow().moves_under_way
    }

    pub(crate) fn freeze(&self) {
        self.0.send_modify(|state| state.is_frozen = true);
    }

    /// Says why nothing more may be spent, once all that has been paid for is in.
    pub async fn until_closed(&self) -> Closure {
        let mut states = self.0.subscribe();
        loop {
            let closure = Some(states.borrow_and_update()).filter(|state| state.moves_under_way == 0);
            if let Some(closure) = closure.and_then(|state| state.closure()) {
                return closure;
            }
            states.changed().await.ok();
        }
    }

    pub async fn until_settled(&self) {
        self.0.subscribe().wait_for(|state| state.moves_under_way == 0).await.ok();
    }
}

impl State {
    fn version(&self, player: usize) -> Option<&str> {
        let mut own = self.entries.iter().filter(|entry| entry.player == Some(player));
        own.find_map(|entry| entry.spending.model.as_deref())
    }

    fn version_of_entry(&self, entry: usize) -> Option<&str> {
        let Entry { player, spending } = &self.entries[entry];
        spending.model.as_deref().or_else(|| self.version((*player)?))
    }

    fn closure(&self) -> Option<Closure> {
        let budget = self.budget?;
        match self.entries.iter().map(|entry| entry.spending.usage.cost_usd).sum::<Option<f64>>() {
            Some(spent) if spent < budget => None,
            Some(spent) => Some(Closure::Spent { budget, spent }),
            None => Some(Closure::Unpriced),
        }
    }
}

impl Commitment {
    /// `None` if nothing more may be spent.
    pub(crate) fn new(custody: &Arc<Custody>, entry: usize) -> Option<Arc<Self>> {
        let is_open = custody.account.0.send_if_modified(|state| {
            let is_open = state.closure().is_none() && !state.is_frozen;
            state.moves_under_way += usize::from(is_open);
            is_open
        });
        is_open.then(|| Self { custody: custody.clone(), entry }.into())
    }

    /// Fails if another version of the model has answered than at first: a result is one player's.
    pub(crate) fn charge(&self, event: &Event) -> Result<(), Failure> {
        let mut outcome = Ok(());
        self.custody.account.0.send_modify(|state| {
            let first = state.version_of_entry(self.entry).or(event.model()).map(String::from);
            if let Some((was, is)) = first.as_deref().zip(event.model()).filter(|(was, is)| was != is) {
                state.has_new_version = true;
                outcome = Err(Failure::Lasting(format!(
                    "a player has changed since this run began: {was} answered then, and {is} does now; the games \
                     so far are kept, and the new version needs a run of its own"
                )));
            }
            let spending = &mut state.entries[self.entry].spending;
            spending.usage += event.spending().map(|(_, usage)| usage).unwrap_or_default();
            spending.model = first;
        });
        outcome
    }
}

impl Drop for Commitment {
    fn drop(&mut self) {
        self.custody.account.0.send_modify(|state| state.moves_under_way -= 1);
    }
}
