//! How a player behaved, apart from how it scored.

use std::collections::BTreeMap;

use serde::Serialize;
use stats::Moments;
use utoipa::ToSchema;

use crate::lab::{
    outcome::{Count, Counts},
    tenths,
};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Conduct {
    pub moves: i64,
    pub mean_think_ms: Option<f64>,
    /// Tries that were no move at all.
    pub unreadable: i64,
    pub illegal: i64,
    /// Tries that could mean several moves, or named no piece to promote to.
    pub ambiguous: i64,
    pub hints: i64,
    /// The games that it lost by `timeout`, `missed_deadline`, `out_of_tries`, `crash`, `stall` or `illegal_move`.
    pub forfeits: BTreeMap<String, u32>,
    /// For a Jev player that has a judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<Impact>,
}

/// Stockfish's verdict on the moves in which Jev left its search's first choice.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Impact {
    pub departures: i64,
    pub better: i64,
    /// Within 20 centipawns.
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
    pub cost_usd: f64,
}

impl Conduct {
    pub fn new(counts: &Counts, forfeits: BTreeMap<String, u32>) -> Self {
        let moves = counts.get(Count::Moves);
        Self {
            moves,
            mean_think_ms: (moves > 0).then(|| tenths(counts.get(Count::ThinkMs) as f64 / moves as f64)),
            unreadable: counts.get(Count::Unreadable),
            illegal: counts.get(Count::Illegal),
            ambiguous: counts.get(Count::Ambiguous),
            hints: counts.get(Count::Hints),
            forfeits,
            impact: [Count::Requests, Count::Fallbacks]
                .iter()
                .any(|&count| counts.get(count) > 0)
                .then(|| Impact::new(counts)),
        }
    }
}

impl Impact {
    fn new(counts: &Counts) -> Self {
        let number = |count| counts.get(count) as f64;
        let costs = Moments {
            count: number(Count::Better) + number(Count::Same) + number(Count::Worse),
            sum: number(Count::CostCp),
            sum_of_squares: number(Count::CostSquared),
        };
        let (low, high) = costs.interval().unzip();
        Self {
            departures: counts.get(Count::Departures),
            better: counts.get(Count::Better),
            same: counts.get(Count::Same),
            worse: counts.get(Count::Worse),
            mean_cost_cp: costs.mean().map(tenths),
            mean_cost_low: low.map(tenths),
            mean_cost_high: high.map(tenths),
            fallbacks: counts.get(Count::Fallbacks),
            requests: counts.get(Count::Requests),
            input_tokens: counts.get(Count::InputTokens),
            output_tokens: counts.get(Count::OutputTokens),
            cost_usd: number(Count::NanoDollars) / 1e9,
        }
    }
}
