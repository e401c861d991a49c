//! How a player behaved, apart from how it scored.

use std::collections::BTreeMap;

use game::{Incident, Usage};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Conduct {
    pub moves: i64,
    pub mean_think_ms: Option<f64>,
    /// Tries that were no move at all.
    pub unreadable: i64,
    pub illegal: i64,
    /// Tries that could mean several moves, or named no piece to promote to.
    pub ambiguous: i64,
    /// A model's answers that ran into its limit on tokens.
    pub cut_off: i64,
    pub declined: i64,
    pub empty: i64,
    /// Every answered request to a model. In a run's own report, those of unfinished games too.
    pub usage: Usage,
    pub hints: i64,
    /// The games that the player lost by `timeout`, `missed_deadline`, `out_of_tries`, `crash`, `stall` or
    /// `illegal_move`.
    pub forfeits: BTreeMap<String, u32>,
    /// What the judge changed, for a Jev player that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<Impact>,
}

/// A game that an engine lost by a fault of its own.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct EngineFault {
    /// The game's round, as `3.2`.
    pub round: String,
    pub player: String,
    /// The fault: `crash`, `stall`, `illegal_move` or `timeout`.
    pub reason: String,
    #[serde(flatten)]
    pub incident: Incident,
}

/// Stockfish's verdict on the moves in which Jev left its search's first choice.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Impact {
    pub departures: i64,
    pub better: i64,
    /// The departures that were within 20 centipawns of the search's choice.
    pub same: i64,
    pub worse: i64,
    /// What a departure gave away, with every score capped at 1000; negative is a gain. Null without Stockfish.
    pub mean_cost_cp: Option<f64>,
    pub mean_cost_low: Option<f64>,
    pub mean_cost_high: Option<f64>,
    /// Moves for which the judge gave nothing usable.
    pub fallbacks: i64,
    pub requests: i64,
    pub input_tokens: i64,
    pub output_tokens: i64,
    /// The cost in dollars. Null if a model's price is unknown.
    pub cost_usd: Option<f64>,
}

impl Conduct {
    /// The share of the player's answers that were legal moves, from 0 to 1. `None` if it gave no answer.
    pub fn legal_share(&self) -> Option<f64> {
        let Self { moves, unreadable, illegal, ambiguous, cut_off, declined, empty, .. } = self;
        let answers = moves + unreadable + illegal + ambiguous + cut_off + declined + empty;
        (answers > 0).then(|| *moves as f64 / answers as f64)
    }
}
