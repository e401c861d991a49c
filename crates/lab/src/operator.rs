//! What the operator's commands read of a data folder's runs.

use game::{Both, MatchId, MatchStatus, Name, SeatKind};
use lab_wire::RunKind;
use players::Registry;
use serde::Serialize;
use store::{Reader, RunRecord};

use crate::{
    Pools, Run, RunConfig, Shard, Unstated, format,
    run::{names_in, read_design},
};

#[derive(Debug, Clone, Serialize)]
pub struct ListedRun {
    pub id: MatchId,
    pub kind: RunKind,
    pub status: MatchStatus,
    /// Whether a server or a command holds the run.
    pub live: bool,
    pub created: String,
    /// The two sides of the run's first pairing.
    pub players: Both<String>,
    /// All the players of a tournament, or of a rating of several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tournament: Vec<String>,
    pub games: u32,
    pub planned_games: usize,
    pub stopped: Option<String>,
}

/// What a data folder has that bears on a command's run.
pub enum Earlier {
    /// The same run, with the command's config as it applies to it.
    Same {
        id: MatchId,
        is_finished: bool,
        /// Why the run has stopped, if it has.
        stopped: Option<String>,
        config: Box<RunConfig>,
    },
    /// An unfinished run on other terms, in which one of the command's paid players plays.
    Unfinished(MatchId),
    /// A shard of another split of the same run, which has paid for some of the same games.
    Overlapping(MatchId, Shard),
    Nothing,
}

impl ListedRun {
    pub fn of(reader: &Reader, record: RunRecord) -> Result<Self, store::Error> {
        let (config, _) = read_design(&record)?;
        let format = format::of(&config);
        let lineups = format.lineups();
        let rounds = format.rounds();
        let planned = |pairing| rounds.iter().filter(|&&round| config.shard.has(pairing, round)).count();
        let names = config.names();
        Ok(Self {
            kind: config.kind,
            status: record.status,
            live: record.status != MatchStatus::Finished && reader.is_live(&record.id),
            created: record.created.to_string(),
            players: names_in(&names, lineups[0]),
            tournament: if format.has_standings() { names } else { Vec::new() },
            games: record.played_games,
            planned_games: (0..lineups.len()).map(planned).sum(),
            stopped: record.stopped,
            id: record.id,
        })
    }
}

/// Looks for an earlier run that bears on a typed command. Of several runs that fit, it takes the newest.
pub fn earlier(
    reader: &Reader,
    typed: &RunConfig,
    unstated: Unstated,
    registry: &Registry,
) -> Result<Earlier, store::Error> {
    let mut runs = Vec::new();
    for record in reader.shown_runs(None, u32::MAX)? {
        let (config, _) = read_design(&record)?;
        runs.push((record, config));
    }
    let same = |record: &RunRecord, config: RunConfig| Earlier::Same {
        id: record.id.clone(),
        is_finished: record.status == MatchStatus::Finished,
        stopped: record.stopped.clone(),
        config: config.into(),
    };
    if let Some((record, _)) = runs.iter().find(|(_, config)| config.is_same_run(typed)) {
        return Ok(same(record, typed.clone()));
    }

    let overlaps = |config: &RunConfig| {
        !config.shard.is_beside(typed.shard)
            && config.fingerprint() == typed.fingerprint()
            && typed.shares_a_paid_player(config, registry)
    };
    if let Some((record, config)) = runs.iter().find(|(_, config)| overlaps(config)) {
        return Ok(Earlier::Overlapping(record.id.clone(), config.shard));
    }

    runs.retain(|(record, _)| record.status != MatchStatus::Finished);
    for (record, config) in &runs {
        let adapted = typed.with_openings_of(config, unstated);
        if config.is_same_run(&adapted) {
            return Ok(same(record, adapted));
        }
    }
    // The other shards of a run are meant to be played beside this one.
    let is_other_shard = |config: &RunConfig| {
        config.shard.is_beside(typed.shard) && config.fingerprint() == typed.fingerprint()
    };
    let paid = runs
        .into_iter()
        .find(|(_, config)| typed.shares_a_paid_player(config, registry) && !is_other_shard(config));
    Ok(paid.map_or(Earlier::Nothing, |(record, _)| Earlier::Unfinished(record.id)))
}

/// Reads every run and all that a leaderboard is made from, so that what is imported cannot spoil a list or a table later.
pub fn check_runs(reader: &Reader) -> Result<(), store::Error> {
    Pools::read(reader)?;
    reader.all_runs()?.iter().try_for_each(|record| Run::read(reader, &record.id).map(drop))
}

/// The name of an earlier run's person that differs from `typed` at most in its letter case.
pub fn known_person(reader: &Reader, typed: &str) -> Result<Option<Name>, store::Error> {
    let wanted = Name::new(typed).map(|name| name.to_lowercase());
    for record in reader.shown_runs(None, u32::MAX)? {
        let (config, _) = read_design(&record)?;
        let people = config.players.iter().filter(|spec| spec.seat_kind() == SeatKind::WebUser);
        let mut names = people.filter_map(|spec| spec.name());
        if let Some(name) = names.find(|name| Some(name.to_lowercase()) == wanted) {
            return Ok(Some(name));
        }
    }
    Ok(None)
}
