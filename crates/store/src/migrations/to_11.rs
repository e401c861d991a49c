//! Marking the spoiled wins among the draws that were scored before format 11.

use game::{Entrant, Round, far_ahead};
use rusqlite::{Connection, params};
use shakmaty::Board;

use crate::DatabaseError;

pub fn count_spoiled_wins(database: &Connection) -> Result<(), DatabaseError> {
    let mut select = database.prepare(
        "SELECT match, number, fen FROM match_games JOIN games ON games.id = game WHERE outcome ->> 'points' = 'draw'",
    )?;
    let draws = select.query_map([], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    let draws: Vec<(String, u32, String)> = draws.collect::<Result<_, _>>()?;
    let mut update = database
        .prepare("UPDATE match_games SET outcome = json_set(outcome, ?, 1) WHERE match = ? AND number = ?")?;
    for (pairing, number, fen) in draws {
        let board = fen.split(' ').next().and_then(|pieces| pieces.parse::<Board>().ok());
        let Some(ahead) = board.as_ref().and_then(far_ahead) else { continue };
        let path = match Entrant::playing(ahead, Round::numbered(number)) {
            Entrant::A => "$.counts.a.spoiled_wins",
            Entrant::B => "$.counts.b.spoiled_wins",
        };
        update.execute(params![path, pairing, number])?;
    }
    Ok(())
}
