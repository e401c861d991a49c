//! The queries that read settings, games and the list of games.

use game::{GameId, Moment, Overview, Status};
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;

use super::{
    DatabaseError, MainTableRecord, Naming, Record, RecoveredState, Selection, StatusTest,
    format::{StoredEvent, StoredSettings, StoredSetup},
    search, summary,
};

pub const MAIN_TABLE: &str = "main_table";
pub const LAST_ALIVE: &str = "last_alive_ms";
pub const LAST_PROBE: &str = "last_probe_ms";

/// Reads the main table's settings. This must work on every format, since it runs before the migrations.
pub fn settings(database: &Connection) -> Result<MainTableRecord, DatabaseError> {
    let stored = setting::<StoredSettings>(database, MAIN_TABLE)?;
    Ok(stored.map(StoredSettings::read).transpose()?.unwrap_or_default())
}

/// Reads what a server carries on from. The games of runs are left to their runs.
pub fn recovered(database: &Connection) -> Result<RecoveredState, DatabaseError> {
    let settings = settings(database)?;
    let mut wanted = database.prepare(
        "SELECT id FROM games WHERE active AND NOT in_run UNION ALL SELECT id FROM games WHERE id = ? AND NOT active",
    )?;
    let ids = wanted.query_map([settings.main_game.as_deref()], |row| row.get::<_, String>(0))?;
    let games =
        ids.map(|id| game(database, id?.into())).filter_map(Result::transpose).collect::<Result<_, _>>()?;
    Ok(RecoveredState { settings, last_alive: Moment(setting(database, LAST_ALIVE)?.unwrap_or(0)), games })
}

fn setting<T: DeserializeOwned>(database: &Connection, name: &str) -> Result<Option<T>, DatabaseError> {
    let value = database
        .query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.get::<_, String>(0));
    Ok(value.optional()?.map(|json| serde_json::from_str(&json)).transpose()?)
}

pub fn game(database: &Connection, id: GameId) -> Result<Option<Record>, DatabaseError> {
    let mut select = database.prepare_cached(
        "SELECT body, imported, (SELECT body FROM rematches WHERE game = id)
         FROM games JOIN filed_events ON game = seq WHERE id = ? AND number = 0",
    )?;
    let found = select
        .query_row([&*id], |row| Ok((row.get::<_, String>(0)?, row.get(1)?, row.get(2)?)))
        .optional()?;
    let Some((setup, is_imported, rematch)) = found else { return Ok(None) };
    let record = serde_json::from_str::<StoredSetup>(&setup)?.into_record(id)?;
    caught_up(database, Record { is_imported, rematch, ..record }).map(Some)
}

/// The record with every event that has been stored since its revision.
pub fn caught_up(database: &Connection, mut record: Record) -> Result<Record, DatabaseError> {
    for body in events_after(database, &record.id, record.revision as i64)? {
        for event in serde_json::from_str::<StoredEvent>(&body)?.into_events(record.game.position())? {
            record.game.apply(&event);
        }
        record.revision += 1;
    }
    Ok(record)
}

pub fn events_after(database: &Connection, id: &GameId, number: i64) -> Result<Vec<String>, DatabaseError> {
    let mut select = database.prepare_cached(
        "SELECT body, number FROM events WHERE game = (SELECT seq FROM games WHERE id = ?) AND number > ? ORDER BY number",
    )?;
    Ok(select.query_map(params![&**id, number], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// The games in progress at `placement`, which is the first two fields of a FEN, each with whether it is
/// private. The private ones come first.
pub fn games_standing_at(
    database: &Connection,
    placement: &str,
    most: u32,
) -> Result<Vec<(GameId, bool)>, DatabaseError> {
    let mut select = database.prepare_cached("SELECT id, private FROM games WHERE status = ? AND instr(fen, ?) = 1 ORDER BY private DESC, seq DESC LIMIT ?")?;
    let rows = select.query_map(params![Status::InProgress.as_str(), placement, most], |row| {
        Ok((row.get::<_, String>(0)?.into(), row.get(1)?))
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub fn archive(database: &Connection, selection: &Selection) -> Result<Option<Vec<Overview>>, DatabaseError> {
    let seq_of =
        |id: &GameId| database.query_row("SELECT seq FROM games WHERE id = ?", [&**id], |row| row.get(0));
    let Some(before) = selection.before.as_ref().map_or(Ok(i64::MAX), seq_of).optional()? else {
        return Ok(None);
    };

    // Each filter has its own text, so that the planner can see when the index on status serves.
    let (test, status) = match selection.status {
        StatusTest::Is(status) => ("=", status),
        StatusTest::Finished => ("!=", Status::InProgress),
        StatusTest::Any => ("!=", Status::NotStarted),
    };
    let origin = match selection.in_run {
        // The unfinished games of a run that has stopped are not in play.
        Some(true) if matches!(selection.status, StatusTest::Is(Status::InProgress)) => {
            "id IN (SELECT game FROM runs JOIN pairings ON run = runs.id JOIN match_games ON match = pairings.id
                    WHERE runs.status = 'running' AND outcome IS NULL)"
        }
        Some(true) => "in_run",
        Some(false) => "NOT in_run",
        None => "TRUE",
    };
    let player = selection.player.as_deref().map(summary::player_term).unwrap_or_default();
    let (players, player) = match selection.naming {
        Naming::Part if !player.trim().is_empty() => {
            search::teach_fold(database)?;
            (search::SHOWN_PLAYERS, search::fold(player.trim()))
        }
        Naming::Part => ("players", String::new()),
        Naming::Whole => ("players", player),
    };

    let mut page = database.prepare_cached(&format!(
        "SELECT * FROM games WHERE seq < ? AND status {test} ? AND {origin} AND instr({players}, ?)
         ORDER BY seq DESC LIMIT ?"
    ))?;
    let rows = page
        .query_and_then(params![before, status.as_str(), player, selection.limit as i64], |row| {
            summary::read(database, row)
        })?;
    rows.collect::<Result<_, _>>().map(Some)
}
