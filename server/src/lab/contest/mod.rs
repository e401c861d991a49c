//! One match: who plays which game, and how it stands.

mod adjudicator;
mod impact;
mod lane;
mod play;
mod referee;
mod view;

use std::{collections::BTreeMap, sync::Arc};

use app::{
    game::{Moment, Round},
    wire::{ApiError, ErrorCode},
};
pub(super) use lane::Lane;
use tokio::sync::{Mutex, watch};
pub use view::{MatchView, Next, ways_to_connect};
use vocabulary::keywords;

use super::{Book, Both, Holder, MatchId, Report, Tally, Terms, ladder};
use crate::{
    store::{MatchGame, MatchRecord},
    table::{Keys, Table},
};

keywords! {
    pub enum MatchStatus {
        Running = "running",
        /// Every game was played, or the question was settled sooner.
        Finished = "finished",
        Stopped = "stopped",
    }
}

pub struct Contest {
    pub id: MatchId,
    pub created: Moment,
    pub terms: Terms,
    keys: Keys<Holder>,
    book: Option<Book>,
    standing: watch::Sender<Standing>,
    /// Held while a game is begun or scored, so that the match never ends between the disk's change and memory's.
    ledger: Mutex<()>,
}

struct Standing {
    status: MatchStatus,
    games: BTreeMap<Round, MatchGame>,
    tally: Tally,
    tables: BTreeMap<Round, Arc<Table>>,
    /// A machine always is. An agent is from its first call since the server started.
    present: Both<bool>,
    /// Whether each agent has yet to hear of the end.
    owed_result: Both<bool>,
    /// The match is ending as this.
    closing: Option<MatchStatus>,
    /// What is holding the match up.
    error: Option<String>,
}

impl Contest {
    pub(super) fn new(record: MatchRecord, book: Option<Book>) -> Arc<Self> {
        let MatchRecord { id, created, status, terms, keys, games } = record;
        let mut tally = Tally::default();
        for (round, game) in &games {
            game.outcome.iter().for_each(|outcome| tally.add(round.pair, outcome));
        }
        let standing = Standing {
            status,
            games,
            closing: is_settled(&terms, &tally).then_some(MatchStatus::Finished),
            tally,
            tables: BTreeMap::new(),
            present: Both::new_with(|entrant| !terms.players[entrant].is_agent()),
            owed_result: Both::new_with(|entrant| terms.players[entrant].is_agent()),
            error: None,
        };
        Arc::new(Self {
            id,
            created,
            terms,
            keys,
            book,
            standing: watch::Sender::new(standing),
            ledger: Mutex::default(),
        })
    }

    pub fn status(&self) -> MatchStatus {
        self.standing.borrow().status
    }

    pub fn report(&self) -> Report {
        self.standing.borrow().tally.report(self.terms.names(), self.terms.sprt)
    }

    /// Returns once the match has ended, or is held up. Games in play are aborted, and do not count.
    pub(crate) async fn stop(&self, key: Option<&str>) -> Result<(), ApiError> {
        if self.holder(key)? != Holder::Stop {
            return Err(
                ErrorCode::WrongToken.saying("an agent's key cannot stop its match; this takes the stop key")
            );
        }
        self.standing
            .send_modify(|standing| standing.closing = standing.closing.or(Some(MatchStatus::Stopped)));
        self.until(|standing| standing.status != MatchStatus::Running || standing.error.is_some()).await;
        self.standing
            .borrow()
            .error
            .as_ref()
            .map_or(Ok(()), |error| Err(ErrorCode::StorageUnavailable.saying(error)))
    }

    pub async fn until_agents_know(&self) {
        self.until(|standing| standing.owed_result == Both::default()).await;
    }

    pub(super) fn show_error(&self, error: Option<String>) {
        self.standing.send_modify(|standing| standing.error = error);
    }

    pub(crate) fn holder(&self, key: Option<&str>) -> Result<Holder, ApiError> {
        let missing = || {
            ErrorCode::TokenRequired.saying("send your key of this match as \"Authorization: Bearer KEY\"")
        };
        self.keys
            .role_of(key.ok_or_else(missing)?)
            .ok_or_else(|| ErrorCode::WrongToken.saying("this key is not one of this match's"))
    }

    async fn until(&self, test: impl Fn(&Standing) -> bool) {
        self.standing.subscribe().wait_for(test).await.ok();
    }
}

/// More games would not change the answer.
fn is_settled(terms: &Terms, tally: &Tally) -> bool {
    let is_rated =
        |margin: u32| !tally.has_open_pair() && tally.rated().is_settled(ladder::ratings(), margin.into());
    terms.margin.is_some_and(is_rated) || terms.sprt.is_some_and(|sprt| tally.sprt(sprt).accepted.is_some())
}
