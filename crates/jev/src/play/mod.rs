//! Choosing a move: [`Turn::shortlist`] searches, which blocks; [`Shortlist::decide`] then asks the models.

mod answers;
mod composite;
mod facts;
mod judge_session;
mod pipelines;
mod probe;
mod questions;
mod shortlist;
mod strategist;
mod tags;
mod test_case;

use std::time::Duration;

pub use probe::{probe_judge, probe_planner};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};
use shakmaty::{Chess, Move, Square, san::SanPlus};
pub use shortlist::Shortlist;
pub use test_case::{Response, Shape, TestCase};

use crate::{
    Judgement, Strategy,
    services::{Failure, Meter},
};

/// All that a Jev seat knows when it is to move.
#[derive(Debug, Clone)]
pub struct Turn {
    pub strategy: Strategy,
    /// The position after the last capture or pawn move, and the moves since.
    pub start: Chess,
    pub moves: Vec<Move>,
    /// The game's last moves, oldest first; [`Turn::HISTORY`] of them are enough.
    pub history: Vec<SanPlus>,
    /// Where the opponent's last move landed.
    pub last_landing: Option<Square>,
    /// The number that the move will get.
    pub ply: usize,
    /// The seed that fixes the shuffle and the draw within the band.
    pub seed: String,
    /// This seat's earlier decisions that are still in the log. Its plan is read from them, so an undo takes a plan
    /// back and a restart keeps it.
    pub past: Vec<Judgement>,
    /// How long the clock allows for everything.
    pub allowance: Option<Duration>,
    /// How long the models may take where the clock allows more.
    pub patience: Duration,
    pub meter: Meter,
}

impl Turn {
    pub const HISTORY: usize = 16;
}

#[derive(Debug, Clone)]
pub struct JevDecision {
    pub played: Move,
    pub judgement: Judgement,
    /// A failure that someone has to mend. The move was then found without that model.
    pub obstacle: Option<Failure>,
}

/// A generator that gives the same numbers for the same text, on every machine.
pub fn seeded_rng(text: &str) -> ChaCha8Rng {
    ChaCha8Rng::from_seed(Sha256::digest(text).into())
}

/// Rounds to four decimals: more than the judge gives, and few enough to read.
fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}
