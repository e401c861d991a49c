//! Turning the reviews from before format 12, which held a verdict on each move, into a reading of each position.

use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::DatabaseError;

const CAP_CP: i64 = 1000;

#[derive(Deserialize)]
struct OldReview {
    plies: Vec<OldPly>,
    nodes: u64,
}

#[derive(Deserialize)]
struct OldPly {
    color: String,
    score_cp: Option<i64>,
    mate: Option<i64>,
    best: String,
    /// The best line. Before format 9 there is only `best`.
    line_uci: Option<String>,
    loss_cp: i64,
}

pub fn convert_reviews(database: &Connection) -> Result<(), DatabaseError> {
    let mut select = database.prepare("SELECT game FROM reviews")?;
    let games: Vec<String> = select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for game in games {
        let old: String =
            database.query_row("SELECT body FROM reviews WHERE game = ?", [&game], |row| row.get(0))?;
        // A damaged review was never shown, and is made again when it is asked for.
        if let Ok(old) = serde_json::from_str(&old) {
            database.execute(
                "UPDATE reviews SET body = ? WHERE game = ?",
                [&readings(&old).to_string(), &game],
            )?;
        }
    }
    Ok(())
}

fn readings(OldReview { plies, nodes }: &OldReview) -> Value {
    let first_score = plies.first().map_or((Some(0), None), score_before);
    let scores = [first_score].into_iter().chain(plies.iter().map(|ply| (ply.score_cp, ply.mate)));
    let lines = plies.iter().map(|ply| ply.line_uci.as_deref().unwrap_or(&ply.best)).chain([""]);
    let position = |((score_cp, mate), line)| json!({"score_cp": score_cp, "mate": mate, "line": line});
    json!({"nodes": nodes, "positions": Vec::from_iter(scores.zip(lines).map(position))})
}

/// The score before a move, as centipawns or mate, since the first position's was not kept. It is the score
/// after the move, plus what the move gave away.
fn score_before(ply: &OldPly) -> (Option<i64>, Option<i64>) {
    let for_mover = if ply.color == "white" { 1 } else { -1 };
    let after = match ply.mate {
        Some(moves) if moves * for_mover >= 0 => return (None, Some(moves + for_mover)),
        Some(moves) => moves.signum() * CAP_CP,
        None => ply.score_cp.unwrap_or(0).clamp(-CAP_CP, CAP_CP),
    };
    (Some(after + for_mover * ply.loss_cp), None)
}
