//! One run: who plays, and how it stands.

mod agents;
mod export;
mod game;
mod keys;
mod measure;
mod runner;
mod slots;
mod view;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use ::game::{Both, Dollars, Entrant, GameId, MatchId, MatchStatus, Moment, Rung};
use games::{Account, AccountEntry, Closure, Table};
pub use keys::{Holder, Invitation};
use lab_wire::{ExtentTerms, Forecast, LADDER};
use players::Registry;
pub use runner::OwnedRun;
use slots::AgentSlots;
use store::{Hashes, Keeper, Listing, Reader, RunRecord};
use tokio::sync::watch;
pub use view::RunPart;
use wire::ApiError;

use crate::{
    Pools, RunConfig,
    format::{self, Fixture, Format, Lineup, Results, Rival},
    identity::{Identity, Versions},
    ladder::Scales,
    read_json,
};

const ORPHANED: &str = "the process that played it ended first";

pub struct Run {
    pub id: MatchId,
    pub created: Moment,
    pub config: RunConfig,
    pub keeper: Keeper,
    pub listing: Listing,
    pub account: Arc<Account>,
    pub(crate) pairings: Vec<Pairing>,
    names: Vec<String>,
    format: Box<dyn Format>,
    key_hashes: Hashes,
    /// The config's fingerprint, kept because it is slow to make for a large set of puzzles.
    fingerprint: OnceLock<String>,
    standing: watch::Sender<RunProgress>,
}

pub(crate) struct Pairing {
    pub id: MatchId,
    pub lineup: Lineup,
}

struct RunProgress {
    status: MatchStatus,
    /// Whether this process plays the run. If not, the run is as it stood when it was read.
    is_played_here: bool,
    versions: Versions,
    scales: Scales,
    results: Results,
    /// Every game that has been begun.
    games: BTreeMap<Fixture, GameId>,
    /// The games that this process has in play.
    tables: BTreeMap<Fixture, Arc<Table>>,
    slots: AgentSlots,
    /// Why the run is to stop, or has stopped.
    stopped: Option<String>,
    /// What is holding the run up.
    error: Option<String>,
    /// The measurement of a rung that the run waits for.
    measuring: Option<Arc<Run>>,
}

impl Run {
    /// The run that has this id, or a pairing with it.
    pub fn read(reader: &Reader, id: &MatchId) -> Result<Option<Self>, store::Error> {
        let Some(record) = reader.run(id)? else { return Ok(None) };
        // Asked first, so that a run which ends just now is not taken for one whose process has died.
        let is_orphan = record.status == MatchStatus::Running && !reader.is_live(&record.id);
        reader.at_one_moment(|| {
            let Some(mut record) = reader.run(id)? else { return Ok(None) };
            if is_orphan && record.status == MatchStatus::Running {
                record.status = MatchStatus::Stopped;
                record.stopped = Some(ORPHANED.into());
            }
            Self::of_record(reader, record).map(Some)
        })
    }

    fn of_record(reader: &Reader, record: RunRecord) -> Result<Self, store::Error> {
        let (config, versions) = read_design(&record)?;
        let format = format::of(&config);
        let pairings: Vec<_> = record
            .pairings
            .into_iter()
            .zip(format.lineups())
            .map(|(id, lineup)| Pairing { id, lineup })
            .collect();

        let mut results = Results::new(&*format, config.shard, config.course().unwrap_or_default());
        let mut games = BTreeMap::new();
        let mut entries = Vec::new();
        for (pairing, Pairing { id, lineup }) in pairings.iter().enumerate() {
            for (round, game) in reader.games_of(id)? {
                let fixture = Fixture { pairing, round };
                games.insert(fixture, game.id);
                if let Some(outcome) = game.outcome {
                    results.add(fixture, read_json(&outcome)?);
                }
            }
            for (side, player) in [(Entrant::A, Some(lineup.player)), (Entrant::B, lineup.rival.player())] {
                entries.push(AccountEntry { player, spending: reader.spending(id, side)? });
            }
        }
        let scales = Scales::read(reader)?;
        results.use_scale(&scales, versions.stockfish());

        let standing = RunProgress {
            status: record.status,
            is_played_here: false,
            versions,
            scales,
            results,
            games,
            tables: BTreeMap::new(),
            slots: AgentSlots::new(&config),
            stopped: record.stopped,
            error: None,
            measuring: None,
        };
        Ok(Self {
            id: record.id,
            created: record.created,
            keeper: record.keeper,
            listing: record.listing,
            account: Account::new(config.budget(), entries).into(),
            pairings,
            names: config.names(),
            format,
            key_hashes: record.key_hashes,
            fingerprint: OnceLock::new(),
            standing: watch::Sender::new(standing),
            config,
        })
    }

    /// Replaces the account, for a run whose answers in flight are still being charged to an account in memory.
    pub(crate) fn with_account(self, account: Arc<Account>) -> Self {
        Self { account, ..self }
    }

    pub(crate) fn record(&self) -> RunRecord {
        let standing = self.standing.borrow();
        RunRecord {
            id: self.id.clone(),
            created: self.created,
            status: standing.status,
            stopped: standing.stopped.clone(),
            config: crate::json(&self.config),
            versions: crate::json(&standing.versions),
            key_hashes: self.key_hashes.clone(),
            keeper: self.keeper,
            pairings: self.pairings.iter().map(|pairing| pairing.id.clone()).collect(),
            listing: self.listing,
            played_games: 0,
            revision: 0,
        }
    }

    pub fn status(&self) -> MatchStatus {
        self.standing.borrow().status
    }

    /// Why the run has stopped, or is to stop.
    pub fn stopped(&self) -> Option<String> {
        self.standing.borrow().stopped.clone()
    }

    pub(crate) fn versions(&self) -> Versions {
        self.standing.borrow().versions.clone()
    }

    /// The run's config with the terms that are `asked` for in place of its own.
    pub fn extended(&self, asked: ExtentTerms, registry: &Registry) -> Result<RunConfig, ApiError> {
        if let Some((budget, spent)) = asked.budget.zip(self.account.spent())
            && budget.0 <= spent
        {
            let fault = format!(
                "it counts from the run's start, and {} is spent, so ${} buys nothing",
                Dollars(Some(spent)),
                budget.0
            );
            return Err(ApiError::field("budget", fault));
        }
        self.config.extended(asked, self.begun(), registry)
    }

    /// What it is likely to cost to go on with the terms that are `asked` for.
    pub fn forecast(
        &self,
        asked: ExtentTerms,
        registry: &Registry,
        pools: &Pools,
    ) -> Result<Forecast, ApiError> {
        let config = self.extended(asked, registry)?;
        let mut forecast = config.forecast_after(&self.standing.borrow().results, None, registry, pools);
        // The first question was asked long ago.
        for player in &mut forecast.players {
            player.prompt = None;
        }
        if forecast.hours.is_some() {
            let spent = Dollars(self.account.spent());
            forecast
                .assumptions
                .insert(0, format!("This is for the games that are left. Spent so far: {spent}."));
        }
        Ok(forecast)
    }

    /// The config with which the run goes on when its command is `typed` again. The players' prices are then as
    /// typed. A budget that is left out still holds, unless it cannot for want of a price.
    pub fn repeated(&self, typed: RunConfig, registry: &Registry) -> Result<RunConfig, ApiError> {
        let asked = typed.terms.extent.clone();
        let mut config = RunConfig { known_levels: self.config.known_levels.clone(), ..typed };
        let budget =
            self.config.terms.extent.budget.filter(|_| self.account.closure() != Some(Closure::Unpriced));
        config.terms.extent = ExtentTerms { budget, sprt: None, ..self.config.terms.extent.clone() };
        config.extended(asked, self.begun(), registry)
    }

    /// The number of the last pair or puzzle that has been begun.
    fn begun(&self) -> u32 {
        self.standing.borrow().games.keys().map(|fixture| fixture.round.pair).max().unwrap_or(0)
    }

    /// Asks a running run to stop. If it is asked more than once, the first cause stands.
    pub fn ask_to_stop(&self, cause: &str) {
        self.standing.send_modify(|standing| {
            if standing.status == MatchStatus::Running {
                standing.stopped.get_or_insert_with(|| cause.into());
            }
        });
    }

    /// Returns once the run has ended, or else with what holds it up.
    pub(crate) async fn until_ended(&self) -> Option<String> {
        self.until(|standing| standing.status != MatchStatus::Running || standing.error.is_some()).await;
        self.standing.borrow().error.clone()
    }

    async fn until(&self, test: impl Fn(&RunProgress) -> bool) {
        self.standing.subscribe().wait_for(test).await.ok();
    }

    fn names_in(&self, pairing: usize) -> Both<String> {
        names_in(&self.names, self.pairings[pairing].lineup)
    }

    fn identity(&self, versions: &Versions, player: usize) -> Identity {
        Identity::of(&self.config, versions, player, self.account.version(player))
    }

    fn identities_in(&self, versions: &Versions, pairing: usize) -> Both<String> {
        let Lineup { player, rival } = self.pairings[pairing].lineup;
        let b = match rival {
            Rival::Player(rival) => self.identity(versions, rival).to_string(),
            Rival::Ladder => {
                format!("the ladder, up to {}", Identity::of_rung(&self.config, versions, Rung::TOP))
            }
            Rival::Puzzles => {
                format!("puzzles: {}", self.config.puzzles.as_ref().map(|set| set.name()).unwrap_or_default())
            }
        };
        Both { a: self.identity(versions, player).to_string(), b }
    }
}

/// Where a side's spending stands in the run's account.
fn entry_of(pairing: usize, side: Entrant) -> usize {
    2 * pairing + usize::from(side == Entrant::B)
}

/// What a report calls the two sides of a pairing.
pub(crate) fn names_in(names: &[String], Lineup { player, rival }: Lineup) -> Both<String> {
    let b = match rival {
        Rival::Player(rival) => &names[rival],
        Rival::Ladder => LADDER,
        Rival::Puzzles => "puzzles",
    };
    Both { a: names[player].clone(), b: b.into() }
}

/// A stored run's config and versions, if they fit each other and its pairings.
pub(crate) fn read_design(record: &RunRecord) -> Result<(RunConfig, Versions), store::Error> {
    let config: RunConfig = read_json(&record.config)?;
    let versions: Versions = read_json(&record.versions)?;
    let is_sound = config.check_shape().is_ok()
        && versions.players.len() == config.players.len()
        && format::of(&config).lineups().len() == record.pairings.len();
    if is_sound {
        Ok((config, versions))
    } else {
        Err(store::Error::Unreadable(format!("the parts of run {} do not fit together", record.id)))
    }
}
