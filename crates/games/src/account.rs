//! What a run's players have spent over all its games, and whether they may spend more.

use std::sync::Arc;

use game::{Both, Dollars, Entrant, Event};
use players::Failure;
use store::Spending;
use tokio::sync::watch;

/// One match's. The pairings of a tournament share a budget.
#[derive(Debug)]
pub struct Account {
    /// In dollars.
    budget: Option<f64>,
    states: watch::Sender<Vec<State>>,
    /// Its place in `states`.
    own: usize,
}

#[derive(Debug)]
struct State {
    spending: Both<Spending>,
    moves_under_way: usize,
}

/// A move that is being sought, and may be paid for. It lasts until the move is made and its last request is answered.
pub struct Commitment {
    account: Arc<Account>,
    payer: Entrant,
}

impl Account {
    /// One for each match.
    pub fn sharing(budget: Option<f64>, spending: Vec<Both<Spending>>) -> Vec<Arc<Self>> {
        let matches = spending.len();
        let states = watch::Sender::new(
            spending.into_iter().map(|spending| State { spending, moves_under_way: 0 }).collect(),
        );
        (0..matches).map(|own| Arc::new(Self { budget, states: states.clone(), own })).collect()
    }

    pub fn spending(&self) -> Both<Spending> {
        self.states.borrow()[self.own].spending.clone()
    }

    /// `None` if nothing more may be spent.
    pub(crate) fn commit(self: &Arc<Self>, payer: Entrant) -> Option<Arc<Commitment>> {
        let is_open = self.states.send_if_modified(|states| {
            let is_open = self.why_closed(states).is_none();
            states[self.own].moves_under_way += usize::from(is_open);
            is_open
        });
        is_open.then(|| Commitment { account: self.clone(), payer }.into())
    }

    /// Says why nothing more may be spent, once all that has been paid for is in.
    pub async fn until_closed(&self) -> String {
        let mut states = self.states.subscribe();
        let is_settled = |states: &[State]| states.iter().all(|state| state.moves_under_way == 0);
        let closed = states.wait_for(|states| is_settled(states) && self.why_closed(states).is_some()).await;
        closed.ok().and_then(|states| self.why_closed(&states)).unwrap_or_default()
    }

    pub async fn until_settled(&self) {
        self.states.subscribe().wait_for(|states| states[self.own].moves_under_way == 0).await.ok();
    }

    fn why_closed(&self, states: &[State]) -> Option<String> {
        let (budget, spending) = (self.budget?, states.iter().flat_map(|state| state.spending.iter()));
        match spending.map(|spending| spending.usage.cost_usd).sum::<Option<f64>>() {
            Some(spent) if spent < budget => None,
            spent @ Some(_) => Some(format!("its budget of ${budget} is spent ({}), so it needs a larger one", Dollars(spent))),
            None => Some("a budget cannot hold, since the service has reported no cost: give price_in and price_out, and begin a new run".into()),
        }
    }
}

impl Commitment {
    /// Fails if another version of the model has answered than at first: a result is one player's.
    pub(crate) fn charge(&self, event: &Event) -> Result<(), Failure> {
        let mut outcome = Ok(());
        self.account.states.send_modify(|states| {
            let spending = &mut states[self.account.own].spending[self.payer];
            spending.usage += event.spending().map(|(_, usage)| usage).unwrap_or_default();
            if let Some(is) = event.model()
                && let was = spending.model.get_or_insert_with(|| is.into())
                && was != is
            {
                let change = format!(
                    "a player has changed since this run began: {was} answered then, and {is} does now"
                );
                outcome = Err(Failure::Lasting(format!("{change}; name one version, and begin a new run")));
            }
        });
        outcome
    }
}

impl Drop for Commitment {
    fn drop(&mut self) {
        self.account.states.send_modify(|states| states[self.account.own].moves_under_way -= 1);
    }
}
