//! One match or rating: who plays, and how it stands.

mod identity;
mod measure;
mod play;
mod slots;
mod view;

use std::{collections::BTreeMap, sync::Arc};

use game::{GameId, MatchId, Moment, Round, Usage};
use games::{Account, Table, keys, storage_error};
pub use identity::Identities;
use serde::de::DeserializeOwned;
use slots::Slots;
use store::{Hashes, RunGame, RunRecord};
use tokio::sync::watch;
use wire::{
    ApiError, ErrorCode,
    lab::{Both, Budget, Entrant, Holder, MatchStatus, Report},
};

use crate::{
    Book, Lab, RunConfig,
    format::{self, Format, Results},
    openings::Openings,
};

pub struct Run {
    pub id: MatchId,
    pub created: Moment,
    pub config: RunConfig,
    format: Box<dyn Format>,
    key_hashes: Hashes,
    openings: Arc<Openings>,
    account: Arc<Account>,
    /// Its agents' keys are newer than its games, which must not go on before the agents have them.
    has_new_keys: bool,
    standing: watch::Sender<Standing>,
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

fn stored<T: DeserializeOwned>(json: &str) -> Result<T, ApiError> {
    serde_json::from_str(json).map_err(|fault| storage_error(store::Error::Unreadable(fault.to_string())))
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
    pub(crate) async fn load(lab: &Lab, record: RunRecord) -> Result<Self, ApiError> {
        let RunRecord { id, created, status, config, key_hashes, identities, stopped } = record;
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
        standing.take_up(lab.games.store().games_of_run(id.clone()).await.map_err(storage_error)?)?;
        let spending = async |is_a| lab.games.store().spending(id.clone(), is_a).await.map_err(storage_error);
        let account = Account::new(
            config.budget.map(|budget| budget.0),
            Both { a: spending(true).await?, b: spending(false).await? },
        );
        let (format, standing) = (format::of(&config), watch::Sender::new(standing));
        Ok(Self {
            id,
            created,
            openings: Openings::new(&config, None).into(),
            config,
            format,
            key_hashes,
            account,
            has_new_keys: false,
            standing,
        })
    }

    /// For a command, which has the book and has just issued the keys.
    pub(crate) fn hosted(self, book: Option<Book>) -> Self {
        Self { openings: Openings::new(&self.config, book).into(), has_new_keys: true, ..self }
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
        }
    }

    pub fn status(&self) -> MatchStatus {
        self.standing.borrow().status
    }

    /// With the version of each model that has answered.
    fn identities(&self, standing: &Standing) -> Option<Both<String>> {
        let (known, spending) = (&standing.identities.as_ref()?.players, self.account.spending());
        Some(Both::new_with(|entrant| match &spending[entrant].model {
            Some(model) => format!("{}, answering as {model}", known[entrant]),
            None => known[entrant].clone(),
        }))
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

    /// The record with which a run that has stopped goes on.
    pub(crate) fn resumed(
        &self,
        lab: &Lab,
        key: Option<&str>,
        budget: Option<Budget>,
    ) -> Result<RunRecord, ApiError> {
        if !(key.is_none() && lab.settings.trusts_callers) && self.holder(key)? != Holder::Stop {
            return Err(ErrorCode::WrongToken.saying("this takes the match's stop key"));
        }
        if self.status() != MatchStatus::Stopped || self.config.book.is_some() {
            return Err(
                ErrorCode::MatchRules.saying("only a match of this server's that has stopped can be resumed")
            );
        }
        self.config.players.iter().try_for_each(|player| lab.games.players().check_spending(player))?;
        let config = RunConfig { budget: budget.or(self.config.budget), ..self.config.clone() };
        Ok(RunRecord { config: crate::json(&config), ..self.record(MatchStatus::Running) })
    }

    /// Returns once the run has ended, or is held up. Games in play are aborted, and do not count.
    pub async fn stop(&self, lab: &Lab, key: Option<&str>) -> Result<(), ApiError> {
        let cause = match key {
            None if lab.settings.trusts_callers => "it was stopped with the access token",
            _ if self.holder(key)? == Holder::Stop => "it was stopped with its key",
            _ => {
                return Err(ErrorCode::WrongToken
                    .saying("an agent's key cannot stop its match; this takes the stop key"));
            }
        };
        self.ask_to_stop(cause);
        self.until(|standing| standing.status != MatchStatus::Running || standing.error.is_some()).await;
        self.standing
            .borrow()
            .error
            .as_ref()
            .map_or(Ok(()), |error| Err(ErrorCode::StorageUnavailable.saying(error)))
    }

    pub(crate) fn ask_to_stop(&self, cause: &str) {
        self.standing.send_modify(|standing| {
            if standing.status == MatchStatus::Running {
                standing.stopped.get_or_insert_with(|| cause.into());
            }
        });
    }

    pub async fn until_agents_know(&self) {
        self.until(|standing| standing.slots.are_all_informed()).await;
    }

    pub(crate) fn show_error(&self, error: Option<String>) {
        self.standing.send_modify(|standing| standing.error = error);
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
