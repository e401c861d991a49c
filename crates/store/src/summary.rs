//! A game's row in `games`, which serves the list of games.

use game::{Engine, EngineSetting, Event, Game, GameId, Moment, Name, Opening, Overview, PlayerSpec, Seat};
use rusqlite::{Connection, Row, params};
use shakmaty::{ByColor, Color};

use super::{
    DatabaseError,
    format::{level, occupant, word},
};

/// How one name, seat type or engine stands in the `players` column.
pub fn player_term(player: &str) -> String {
    format!("\n{}\n", Name::new(player).as_deref().unwrap_or_default().to_lowercase())
}

/// Updates a game's row, where `game` is the result of `events`. Most events leave the players and the status
/// alone, and with them the index on status.
pub fn update(
    database: &Connection,
    id: &GameId,
    game: &Game,
    events: &[Event],
) -> Result<(), DatabaseError> {
    if events.contains(&Event::Reopened) {
        database.execute("DELETE FROM reviews WHERE game = ?", [&**id])?;
    }
    if events.iter().any(|event| matches!(event, Event::Adjusted(..) | Event::Ended(_) | Event::Reopened)) {
        return write(database, id, game);
    }

    let Overview { plies, fen, last_uci, mock, .. } = Overview::of(id, game);
    let mut update = database.prepare_cached(
        "UPDATE games SET plies = ?, fen = ?, last_uci = ?, active = ?, mock = ? WHERE id = ?",
    )?;
    update.execute(params![plies as i64, fen, last_uci, game.runs_by_itself(), mock, &**id])?;
    Ok(())
}

pub fn write(database: &Connection, id: &GameId, game: &Game) -> Result<(), DatabaseError> {
    let Overview { status, winner, plies, fen, last_uci, private, mock, created, seats, opening, .. } =
        Overview::of(id, game);
    let terms = |seat: &Seat| {
        let title = seat.title();
        let kind = seat.kind();
        let words = [
            Some(&*title),
            Some(kind.as_str()),
            seat.playing_engine().map(Engine::as_str),
            seat.spec().and_then(PlayerSpec::preset),
        ];
        words.into_iter().flatten().map(player_term).collect::<String>()
    };
    let ByColor { white, black } = &seats;
    let mut upsert = database.prepare_cached(
        "INSERT INTO games (id, created_ms, private, in_run, white_type, black_type, white_name, black_name, white_engine,
             black_engine, white_level, black_level, white_player, black_player, players, status, winner, plies, fen,
             last_uci, active, mock, opening)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23)
         ON CONFLICT (id) DO UPDATE SET
             white_name = ?7, black_name = ?8, white_engine = ?9, black_engine = ?10, white_level = ?11, black_level = ?12,
             white_player = ?13, black_player = ?14, players = ?15, status = ?16, winner = ?17, plies = ?18, fen = ?19,
             last_uci = ?20, active = ?21, mock = ?22, opening = ?23",
    )?;
    upsert.execute(params![
        &**id,
        created.0 as i64,
        private,
        game.setup().pairing.is_some(),
        white.kind().as_str(),
        black.kind().as_str(),
        white.name.as_deref(),
        black.name.as_deref(),
        white.setting.engine.as_str(),
        black.setting.engine.as_str(),
        white.setting.level.get(),
        black.setting.level.get(),
        white.spec().map(ToString::to_string),
        black.spec().map(ToString::to_string),
        terms(white) + &terms(black),
        status.as_str(),
        winner.map(|winner| winner.to_string()),
        plies as i64,
        fen,
        last_uci,
        game.runs_by_itself(),
        mock,
        opening.map(|opening| opening.to_string()).unwrap_or_default(),
    ])?;
    Ok(())
}

pub fn read(database: &Connection, row: &Row) -> Result<Overview, DatabaseError> {
    let id = GameId::from(row.get::<_, String>("id")?);
    let opening = match row.get::<_, Option<String>>("opening")? {
        Some(text) => text.split_once(' ').map(|(eco, name)| Opening { eco: eco.into(), name: name.into() }),
        // A damaged game must not cost the whole list.
        None => super::read::game(database, id.clone())
            .ok()
            .flatten()
            .and_then(|record| Overview::of(&id, &record.game).opening),
    };
    Ok(Overview {
        id,
        opening,
        status: word(&row.get::<_, String>("status")?)?,
        winner: row.get::<_, Option<String>>("winner")?.as_deref().map(word).transpose()?,
        seats: ByColor { white: seat(row, Color::White)?, black: seat(row, Color::Black)? },
        plies: row.get::<_, u32>("plies")? as usize,
        fen: row.get("fen")?,
        last_uci: row.get("last_uci")?,
        created: Moment(row.get::<_, i64>("created_ms")?.unsigned_abs()),
        private: row.get("private")?,
        mock: row.get("mock")?,
    })
}

fn seat(row: &Row, color: Color) -> Result<Seat, DatabaseError> {
    let text = |column| row.get::<_, Option<String>>(&*format!("{color}_{column}"));
    Ok(Seat {
        name: text("name")?.as_deref().and_then(Name::new),
        occupant: occupant(
            &text("type")?.unwrap_or_default(),
            text("player")?.as_deref().map(word).transpose()?,
        )?,
        setting: EngineSetting {
            engine: word(&text("engine")?.unwrap_or_default())?,
            level: level(row.get(&*format!("{color}_level"))?)?,
        },
    })
}
