//! What the players of a run have spent. It is written together with each game's own events.

use game::{Entrant, Event, Game, MatchId, Usage};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{DatabaseError, Error, Reader};

#[derive(Debug, Clone, Default)]
pub struct Spending {
    pub usage: Usage,
    /// The version of the player's model that answered first.
    pub model: Option<String>,
}

pub fn add(database: &Connection, game: &Game, event: &Event) -> Result<(), DatabaseError> {
    let Some(pairing) = &game.setup().pairing else { return Ok(()) };
    let Some((color, usage)) = event.spending() else { return Ok(()) };

    let mut upsert = database.prepare_cached(
        "INSERT INTO match_usage VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
         ON CONFLICT DO UPDATE SET requests = requests + ?3, input_tokens = input_tokens + ?4,
            output_tokens = output_tokens + ?5, reasoning_tokens = reasoning_tokens + ?6,
            cost_usd = round(cost_usd + ?7, 9), model = coalesce(model, ?8),
            lost_requests = lost_requests + ?9, estimated_usd = round(estimated_usd + ?10, 9)",
    )?;
    let is_a = color == pairing.round.first_players_color();
    upsert.execute(params![
        pairing.match_id,
        is_a,
        usage.requests as i64,
        usage.input_tokens as i64,
        usage.output_tokens as i64,
        usage.reasoning_tokens as i64,
        usage.cost_usd,
        event.model(),
        usage.lost_requests as i64,
        usage.estimated_usd,
    ])?;
    Ok(())
}

impl Reader {
    pub fn spending(&self, pairing: &MatchId, side: Entrant) -> Result<Spending, Error> {
        let spending = |row: &Row| {
            let count = |column| row.get(column).map(i64::unsigned_abs);
            let usage = Usage {
                requests: count("requests")?,
                questions: 0,
                input_tokens: count("input_tokens")?,
                output_tokens: count("output_tokens")?,
                reasoning_tokens: count("reasoning_tokens")?,
                cost_usd: row.get("cost_usd")?,
                lost_requests: count("lost_requests")?,
                estimated_usd: row.get("estimated_usd")?,
            };
            Ok(Spending { usage, model: row.get("model")? })
        };
        self.read(|database| {
            let mut select =
                database.prepare_cached("SELECT * FROM match_usage WHERE match = ? AND is_a = ?")?;
            Ok(select
                .query_row(params![&**pairing, side == Entrant::A], spending)
                .optional()?
                .unwrap_or_default())
        })
    }
}
