//! What a run's players have spent over all its games, and whether they may spend more.

use std::{collections::HashMap, sync::Arc};

use game::{Dollars, Event};
use players::{Failure, public_version};
use store::Spending;
use tokio::sync::watch;

use crate::Custody;

/// How many requests a game is expected to take: enough for a long one, with some refused answers.
const REQUESTS_IN_A_GAME: f64 = 100.0;
/// With no price to go by, a move is expected to cost at most this many times the most expensive so far.
const MOST_GROWTH: f64 = 4.0;
/// The end of the cause with which a run stops for a new version of a model. Stored runs have these very words.
const NEEDS_A_NEW_RUN: &str = "the new version needs a run of its own";

#[derive(Debug)]
pub struct Account(watch::Sender<AccountState>);

/// What one player has spent in one pairing.
#[derive(Debug, Clone)]
pub struct AccountEntry {
    /// The player's place in the run. The ladder and a set of puzzles have none.
    pub player: Option<usize>,
    pub spending: Spending,
}

#[derive(Debug)]
struct AccountState {
    /// The most that the run may spend, in dollars.
    budget: Option<f64>,
    entries: Vec<AccountEntry>,
    moves_under_way: usize,
    /// For each move that has been let through, the most that it may cost.
    reserved: Vec<f64>,
    /// For each entry, the cost of the most expensive request that this process has paid for.
    highest_costs: HashMap<usize, f64>,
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
        "its budget cannot hold, since a request's cost is unknown (a new run with price_in and price_out can have \
         one, if the service counts tokens)"
    )]
    Unpriced,
}

/// A move that is being sought, and may be paid for. It lasts until the move is made and its last request is answered.
pub struct Commitment {
    reservation: Reservation,
}

/// Money that is set aside for one move, so that many at once cannot overrun a budget.
pub struct Reservation {
    custody: Arc<Custody>,
    entry: usize,
    dollars: f64,
}

impl Account {
    pub fn new(budget: Option<f64>, entries: Vec<AccountEntry>) -> Self {
        let state = AccountState {
            budget,
            entries,
            moves_under_way: 0,
            reserved: Vec::new(),
            highest_costs: HashMap::new(),
            is_frozen: false,
            has_new_version: false,
        };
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

    /// Whether an answer by `version` may be used. A run takes answers only from the version of a model that
    /// answered first.
    pub(crate) fn accepts_version(&self, entry: usize, version: &str) -> bool {
        self.0
            .borrow()
            .version_of_entry(entry)
            .is_none_or(|first| is_same_version(first, version) || version.is_empty())
    }

    /// Whether another version of a model has answered than at first.
    pub fn has_new_version(&self) -> bool {
        self.0.borrow().has_new_version
    }

    /// Whether a stored run has stopped for that, going by its `cause`.
    pub fn tells_of_a_new_version(cause: Option<&str>) -> bool {
        cause.is_some_and(|cause| cause.ends_with(NEEDS_A_NEW_RUN))
    }

    /// What all players have spent, in dollars, if that is known.
    pub fn spent(&self) -> Option<f64> {
        self.0.borrow().spent()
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

    /// Waits until nothing more may be spent and all that has been paid for is in, and says why the account closed.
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

    /// Returns when the budget is likely to pay for one more game beside `in_play`, so that a small one buys whole games.
    pub async fn until_it_affords_another(&self, in_play: usize) {
        self.0.subscribe().wait_for(|state| in_play == 0 || state.affords_games(in_play + 1)).await.ok();
    }

    pub async fn until_settled(&self) {
        self.0.subscribe().wait_for(|state| state.moves_under_way == 0).await.ok();
    }
}

impl AccountState {
    fn version(&self, player: usize) -> Option<&str> {
        let mut own = self.entries.iter().filter(|entry| entry.player == Some(player));
        own.find_map(|entry| entry.spending.model.as_deref())
    }

    fn version_of_entry(&self, entry: usize) -> Option<&str> {
        let AccountEntry { player, spending } = &self.entries[entry];
        spending.model.as_deref().or_else(|| self.version((*player)?))
    }

    fn spent(&self) -> Option<f64> {
        self.entries.iter().map(|entry| entry.spending.usage.cost_usd).sum()
    }

    fn closure(&self) -> Option<Closure> {
        let budget = self.budget?;
        match self.spent() {
            Some(spent) if spent < budget => None,
            Some(spent) => Some(Closure::Spent { budget, spent }),
            None => Some(Closure::Unpriced),
        }
    }

    fn affords_games(&self, games: usize) -> bool {
        let Some((budget, spent)) = self.budget.zip(self.spent()) else { return true };
        let mean_cost = |entry: &AccountEntry| {
            let usage = entry.spending.usage;
            usage.cost_usd.filter(|_| usage.requests > 0).map(|cost| cost / usage.requests as f64)
        };
        match self.entries.iter().filter_map(mean_cost).reduce(f64::max) {
            Some(request) => spent + request * REQUESTS_IN_A_GAME * games as f64 <= budget,
            // What a game costs is not known before the first answer.
            None => false,
        }
    }

    /// Whether a move may begin. It may while the budget would cover the worst case of all others, so only its own
    /// cost can overrun that. Once nothing more may be spent, nobody waits: each finds that out when it commits.
    fn has_room(&self) -> bool {
        let Some((budget, spent)) = self.budget.zip(self.spent()) else { return true };
        spent >= budget || spent + self.reserved.iter().sum::<f64>() < budget
    }

    /// The most that a move of `entry` may cost. For a player with no known price it is infinite until the first
    /// answer, so that move goes alone.
    fn worst_case(&self, entry: usize, known: Option<f64>) -> f64 {
        let player = self.entries[entry].player;
        let own = self.highest_costs.iter().filter(|&(&other, _)| self.entries[other].player == player);
        match (known, own.map(|(_, &cost)| cost).reduce(f64::max)) {
            (Some(known), seen) => known.max(seen.unwrap_or(0.0)),
            (None, Some(seen)) => MOST_GROWTH * seen,
            (None, None) => f64::INFINITY,
        }
    }
}

impl Reservation {
    /// Waits until the budget has room. `most_cost` is the most that the move can cost, if that is known.
    pub(crate) async fn wait_for(custody: Arc<Custody>, entry: usize, most_cost: Option<f64>) -> Self {
        let account = &custody.account.0;
        let mut changes = account.subscribe();
        let mut reserved = None;
        loop {
            account.send_if_modified(|state| {
                if state.has_room() {
                    let dollars = state.worst_case(entry, most_cost);
                    state.reserved.push(dollars);
                    reserved = Some(dollars);
                }
                false
            });
            match reserved {
                Some(dollars) => return Self { custody: custody.clone(), entry, dollars },
                None => changes.changed().await.ok(),
            };
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.custody.account.0.send_modify(|state| {
            if let Some(place) = state.reserved.iter().position(|&dollars| dollars == self.dollars) {
                state.reserved.swap_remove(place);
            }
        });
    }
}

impl Commitment {
    /// Counts the reserved move as under way. `None` if nothing more may be spent.
    pub(crate) fn new(reservation: Reservation) -> Option<Arc<Self>> {
        let is_open = reservation.custody.account.0.send_if_modified(|state| {
            let is_open = state.closure().is_none() && !state.is_frozen;
            state.moves_under_way += usize::from(is_open);
            is_open
        });
        is_open.then(|| Self { reservation }.into())
    }

    /// Adds the spending of `event` to the account. Fails if another version of the model has answered than at
    /// first: a result is one player's.
    pub(crate) fn charge(&self, event: &Event) -> Result<(), Failure> {
        let Reservation { custody, entry, .. } = &self.reservation;
        let mut outcome = Ok(());
        custody.account.0.send_modify(|state| {
            let first = state.version_of_entry(*entry).or(event.model()).map(String::from);
            if let Some((was, is)) = first.as_deref().zip(event.model()).filter(|(was, is)| !is_same_version(was, is)) {
                state.has_new_version = true;
                outcome = Err(Failure::Lasting(format!(
                    "a player has changed since this run began: {was} answered then, and {is} does now; the games \
                     so far are kept, and {NEEDS_A_NEW_RUN}"
                )));
            }

            let usage = event.spending().map(|(_, usage)| usage).unwrap_or_default();
            if let Some(cost) = usage.cost_usd && usage.requests > 0 {
                let highest = state.highest_costs.entry(*entry).or_default();
                *highest = highest.max(cost);
            }
            let spending = &mut state.entries[*entry].spending;
            spending.usage += usage;
            spending.model = first;
        });
        outcome
    }
}

impl Drop for Commitment {
    fn drop(&mut self) {
        self.reservation.custody.account.0.send_modify(|state| state.moves_under_way -= 1);
    }
}

/// A stored run may have its model's version as a whole path.
fn is_same_version(one: &str, other: &str) -> bool {
    public_version(one) == public_version(other)
}
