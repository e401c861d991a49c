//! The parts of the server that think: machine seats, hints and the eval bar.

mod cores;
mod draws;
mod engines;
mod evaluator;
mod own_search;
mod sparring;
mod thinker;

use app::{game::Score, wire::ModelModes};
pub use cores::{Core, Cores};
pub use engines::{EnginePaths, Engines, Purpose, Question, failure};
pub use evaluator::Evaluator;
use futures::future::BoxFuture;
use jev::services::Models;
use shakmaty::Color;
pub use sparring::Recipe;
pub use thinker::{Thinker, Thought};

pub struct Machines {
    pub engines: Engines,
    cores: Cores,
    models: Models,
}

impl Machines {
    pub fn new(paths: EnginePaths, models: Models) -> Self {
        // More than there are cores, so that one long search does not hold up every other game.
        let at_once = crate::cores().clamp(4, 16);
        Self { engines: Engines::new(paths, at_once), cores: Cores::new(at_once), models }
    }

    pub fn modes(&self) -> ModelModes {
        ModelModes { judge: self.models.judge.mode(), planner: self.models.planner.mode() }
    }
}

/// A search scores for the side to move, and a game for White.
pub fn score_for(turn: Color, score: uci::Score) -> Score {
    match score {
        uci::Score::Centipawns(lead) => Score::Centipawns(lead.saturating_mul(turn.fold_wb(1, -1))),
        uci::Score::Mate(moves) => Score::Mate { winner: turn ^ (moves <= 0), moves: moves.unsigned_abs() },
    }
}

/// Work that may or may not be under way. Replacing or clearing it cancels it.
type Work<T> = Option<BoxFuture<'static, T>>;

/// Waits for the work's result, or for ever if there is no work. Safe to cancel.
async fn outcome<T>(work: &mut Work<T>) -> T {
    let Some(running) = work else { return std::future::pending().await };
    let result = running.await;
    *work = None;
    result
}
