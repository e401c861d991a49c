//! One match or rating: who plays, and how it stands.

mod group;
mod identity;
mod measure;
mod play;
mod slots;
mod view;

use std::{collections::BTreeMap, sync::Arc};

use game::{GameId, MatchId, Moment, Round, Usage};
use games::{Account, Table, keys, storage_error};
pub use group::{Keeper, RunGroup};
pub use identity::{Identities, with_model};
use lab_wire::{Both, Entrant, Holder, MatchStatus, Report};
use serde::de::DeserializeOwned;
use slots::Slots;
use store::{Hashes, RunGame, RunRecord};
use tokio::sync::{Semaphore, watch};
use wire::{ApiError, ErrorCode};

use crate::{
    Lab, RunConfig,
    format::{self, Format, Results},
    openings::Openings,
    report::Tally,
};

pub struct Run {
    pub id: MatchId,
    pub created: Moment,
    pub config: RunConfig,
    /// Of which it is a pairing.
    pub tournament: Option<MatchId>,
    format: Box<dyn Format>,
    key_hashes: Hashes,
    shared: Arc<Shared>,
    account: Arc<Account>,
    standing: watch::Sender<Standing>,
}

/// What the pairings of a tournament have in common.
struct Shared {
    openings: Openings,
    /// One for each game that may be in play.
    boards: Semaphore,
    /// Its agents' keys are newer than its games, which must not go on before the agents have them.
    has_new_keys: bool,
    /// The first error of a pairing, which halts them all.
    fault: watch::Sender<Option<ApiError>>,
}

struct Standing {
    status: MatchStatus,
    /// `None` for a run from before format 6 that has not been resumed.
    identities: Option<Identities>,
    results: Results,
    /// The game of each round that has been begun.
    games: BTreeMap<Round, GameId>,
    tables: BTreeMap<Round, Arc<Table>>,
    slots: Slots,
    /// Why it is to stop, or has stopped.
    stopped: Option<String>,
    /// What is holding the run up.
    error: Option<String>,
    /// The measurement of a rung that it waits for.
    measuring: Option<Arc<Run>>,
}

pub(crate) fn stored<T: DeserializeOwned>(json: &str) -> Result<T, ApiError> {
    crate::operator::read_json(json).map_err(storage_error)
}

impl Standing {
    fn take_up(&mut self, games: BTreeMap<Round, RunGame>) -> Result<(), ApiError> {
        for (round, RunGame { id, outcome, .. }) in games {
            self.games.insert(round, id);
            if let Some(outcome) = outcome {
                self.results.add(round, stored(&outcome)?);
            }
        }
        Ok(())
    }
}

impl Run {
    async fn load(
        lab: &Lab,
        record: RunRecord,
        shared: Arc<Shared>,
        account: Arc<Account>,
    ) -> Result<Self, ApiError> {
        let RunRecord { id, created, status, config, key_hashes, identities, stopped, tournament } = record;
        let config: RunConfig = stored(&config)?;
        let mut standing = Standing {
            status: status.parse().unwrap_or(MatchStatus::Stopped),
            identities: identities.as_deref().map(stored).transpose()?,
            results: Results::new(config.schedule()),
            games: BTreeMap::new(),
            tables: BTreeMap::new(),
            slots: Slots::new(&config),
            stopped,
            error: None,
            measuring: None,
        };
        if config.puzzles.is_some() {
            standing.results.tally = Tally::of_puzzles();
        }
        standing.take_up(lab.games.store().games_of_run(id.clone()).await.map_err(storage_error)?)?;
        let (format, standing) = (format::of(&config), watch::Sender::new(standing));
        Ok(Self { id, created, config, tournament, format, key_hashes, shared, account, standing })
    }

    fn record(&self, status: MatchStatus) -> RunRecord {
        let standing = self.standing.borrow();
        RunRecord {
            id: self.id.clone(),
            created: self.created,
            status: status.to_string(),
            config: crate::json(&self.config),
            key_hashes: self.key_hashes.clone(),
            identities: standing.identities.as_ref().map(crate::json),
            stopped: standing.stopped.clone().filter(|_| status == MatchStatus::Stopped),
            tournament: self.tournament.clone(),
        }
    }

    pub fn status(&self) -> MatchStatus {
        self.standing.borrow().status
    }

    /// With the version of each model that has answered.
    fn identities(&self, standing: &Standing) -> Option<Both<String>> {
        let (known, spending) = (&standing.identities.as_ref()?.players, self.account.spending());
        Some(Both::new_with(|entrant| with_model(&known[entrant], spending[entrant].model.as_deref())))
    }

    pub fn report(&self) -> Report {
        let (standing, spending) = (self.standing.borrow(), self.account.spending());
        let mut report = standing.results.tally.report(self.config.names(), self.config.sprt);
        for entrant in Entrant::BOTH {
            report.conduct[entrant].usage = Usage { questions: 0, ..spending[entrant].usage };
        }
        Report {
            identities: self.identities(&standing),
            aids: self.config.has_agent().then_some(!self.config.unaided),
            ..report
        }
    }

    fn ask_to_stop(&self, cause: &str) {
        self.standing.send_modify(|standing| {
            if standing.status == MatchStatus::Running {
                standing.stopped.get_or_insert_with(|| cause.into());
            }
        });
    }

    pub fn holder(&self, key: Option<&str>) -> Result<Holder, ApiError> {
        let missing = || {
            ErrorCode::TokenRequired.saying("send your key of this match as \"Authorization: Bearer KEY\"")
        };
        keys::role_of(&self.key_hashes, key.ok_or_else(missing)?)
            .ok_or_else(|| ErrorCode::WrongToken.saying("this key is not one of this match's"))
    }

    async fn until(&self, test: impl Fn(&Standing) -> bool) {
        self.standing.subscribe().wait_for(test).await.ok();
    }
}
