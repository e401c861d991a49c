//! A game's row in `games`, which serves the list of games.

use std::str::FromStr;

use app::{
    game::{Engine, Event, Game, Moment, Name, Status},
    wire::{GameId, Roster, Side, Sides, Summary},
};
use jev::Preset;
use rusqlite::{Connection, Row, params};

use super::{Fault, format::word};

/// How one name, seat type or engine stands in the `players` column.
pub fn player_term(player: &str) -> String {
    format!("\n{}\n", Name::new(player).as_deref().unwrap_or_default().to_lowercase())
}

/// `game` is the result of `events`. Most leave the players and the status alone, and with them the index on status.
pub fn update(database: &Connection, id: &GameId, game: &Game, events: &[Event]) -> Result<(), Fault> {
    if events.iter().any(|event| matches!(event, Event::Adjusted(..) | Event::Ended(_))) {
        return write(database, id, game);
    }
    let Summary { plies, fen, last_uci, mock, .. } = Summary::of(id, game);
    let mut update = database.prepare_cached(
        "UPDATE games SET plies = ?, fen = ?, last_uci = ?, active = ?, mock = ? WHERE id = ?",
    )?;
    update.execute(params![plies as i64, fen, last_uci, game.runs_by_itself(), mock, &**id])?;
    Ok(())
}

pub fn write(database: &Connection, id: &GameId, game: &Game) -> Result<(), Fault> {
    let Summary { status, winner, plies, fen, last_uci, private, mock, roster, .. } = Summary::of(id, game);
    let (white, black) = (&game.seats().white, &game.seats().black);
    let terms = game.seats().iter().flat_map(|seat| {
        [
            Some(seat.title()),
            Some(seat.kind.as_str()),
            seat.playing_engine().map(Engine::as_str),
            seat.jev().map(|strategy| strategy.preset.as_str()),
        ]
    });
    let mut upsert = database.prepare_cached(
        "INSERT INTO games
         VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21,
                 ?22, ?23, ?24)
         ON CONFLICT (id) DO UPDATE SET
             white_name = ?6, black_name = ?7, white_engine = ?8, black_engine = ?9, white_level = ?10,
             black_level = ?11, players = ?12, status = ?13, winner = ?14, plies = ?15, fen = ?16, last_uci = ?17,
             active = ?18, white_strategy = ?19, black_strategy = ?20, mock = ?21",
    )?;
    let row = params![
        &**id,
        game.created().0 as i64,
        private,
        white.kind.as_str(),
        black.kind.as_str(),
        white.name.as_deref(),
        black.name.as_deref(),
        white.engine.as_str(),
        black.engine.as_str(),
        white.level.get(),
        black.level.get(),
        terms.flatten().map(player_term).collect::<String>(),
        status.as_str(),
        winner.map(Side::as_str),
        plies as i64,
        fen,
        last_uci,
        game.runs_by_itself(),
        roster.strategies.white.map(Preset::as_str),
        roster.strategies.black.map(Preset::as_str),
        mock,
        roster.rungs.white,
        roster.rungs.black,
        game.setup().pairing.is_some(),
    ];
    upsert.execute(row)?;
    Ok(())
}

pub fn read(row: &Row) -> Result<Summary, Fault> {
    fn keyword<T: FromStr>(row: &Row, column: &str) -> Result<T, Fault> {
        word(&row.get::<_, String>(column)?)
    }
    fn optional<T: FromStr>(row: &Row, column: &str) -> Result<Option<T>, Fault> {
        row.get::<_, Option<String>>(column)?.as_deref().map(word).transpose()
    }
    let status: Status = keyword(row, "status")?;
    Ok(Summary {
        id: row.get::<_, String>("id")?.into(),
        status,
        game_over: status.is_over(),
        winner: optional(row, "winner")?,
        roster: Roster {
            players: Sides { white: keyword(row, "white_type")?, black: keyword(row, "black_type")? },
            player_names: Sides { white: row.get("white_name")?, black: row.get("black_name")? },
            engine_levels: Sides { white: row.get("white_level")?, black: row.get("black_level")? },
            engine_names: Sides {
                white: keyword(row, "white_engine")?,
                black: keyword(row, "black_engine")?,
            },
            rungs: Sides { white: row.get("white_rung")?, black: row.get("black_rung")? },
            strategies: Sides {
                white: optional(row, "white_strategy")?,
                black: optional(row, "black_strategy")?,
            },
        },
        plies: row.get::<_, u32>("plies")? as usize,
        fen: row.get("fen")?,
        last_uci: row.get("last_uci")?,
        created: Moment(row.get::<_, i64>("created_ms")?.unsigned_abs()).to_string(),
        private: row.get("private")?,
        mock: row.get("mock")?,
    })
}
