//! Queries.

use game::{GameId, Moment, Overview, Status};
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;

use super::{
    Fault, Naming, Record, RecoveredState, Selection, StatusTest,
    format::{StoredEvent, StoredSettings, StoredSetup},
    summary,
};

pub const MAIN_TABLE: &str = "main_table";
pub const LAST_ALIVE: &str = "last_alive_ms";

/// It must work on every format, since it runs before the migrations.
pub fn recovered(database: &Connection) -> Result<RecoveredState, Fault> {
    let settings = setting::<StoredSettings>(database, MAIN_TABLE)?.map(StoredSettings::read).transpose()?;
    let settings = settings.unwrap_or_default();
    let mut wanted = database.prepare(
        "SELECT id FROM games WHERE active UNION ALL SELECT id FROM games WHERE id = ? AND NOT active",
    )?;
    let ids = wanted.query_map([settings.main_game.as_deref()], |row| row.get::<_, String>(0))?;
    let games =
        ids.map(|id| game(database, id?.into())).filter_map(Result::transpose).collect::<Result<_, _>>()?;
    Ok(RecoveredState { settings, last_alive: Moment(setting(database, LAST_ALIVE)?.unwrap_or(0)), games })
}

fn setting<T: DeserializeOwned>(database: &Connection, name: &str) -> Result<Option<T>, Fault> {
    let value = database
        .query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.get::<_, String>(0));
    Ok(value.optional()?.map(|json| serde_json::from_str(&json)).transpose()?)
}

pub fn game(database: &Connection, id: GameId) -> Result<Option<Record>, Fault> {
    let mut history = database.prepare_cached(
        "SELECT body, number FROM events WHERE game = (SELECT seq FROM games WHERE id = ?) ORDER BY number",
    )?;
    let mut bodies = history.query_map([&*id], |row| row.get::<_, String>(0))?;
    let Some(setup) = bodies.next() else { return Ok(None) };
    let mut record = serde_json::from_str::<StoredSetup>(&setup?)?.into_record(id)?;
    for body in bodies {
        for event in serde_json::from_str::<StoredEvent>(&body?)?.into_events(record.game.position())? {
            record.game.apply(&event);
        }
        record.revision += 1;
    }
    Ok(Some(record))
}

/// Private ones first, and whether each is. `placement` is the first two fields of a FEN.
pub fn games_standing_at(
    database: &Connection,
    placement: &str,
    most: u32,
) -> Result<Vec<(GameId, bool)>, Fault> {
    let mut select = database.prepare_cached("SELECT id, private FROM games WHERE status = ? AND instr(fen, ?) = 1 ORDER BY private DESC, seq DESC LIMIT ?")?;
    let rows = select.query_map(params![Status::InProgress.as_str(), placement, most], |row| {
        Ok((row.get::<_, String>(0)?.into(), row.get(1)?))
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub fn archive(database: &Connection, selection: &Selection) -> Result<Option<Vec<Overview>>, Fault> {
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
        Some(true) => "in_run",
        Some(false) => "NOT in_run",
        None => "TRUE",
    };
    let player = selection.player.as_deref().map(summary::player_term).unwrap_or_default();
    let (players, player) = match selection.naming {
        Naming::Whole => ("players", player),
        // The page writes "Web user" and "GNU Chess" for what is stored as "web-user" and "gnuchess".
        Naming::Part => ("replace(replace(players, ' ', ''), '-', '')", player.replace(['\n', ' ', '-'], "")),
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
