//! Measuring: matches, tournaments, ratings on the ladder, reviews and Jev's experiments.

mod config;
pub mod experiment;
mod format;
mod impact;
pub mod ladder;
mod leaderboard;
mod openings;
pub mod operator;
mod outcome;
mod positions;
pub mod puzzles;
mod report;
mod review;
mod run;
mod runner;
mod runs;
mod selection;
mod study;
mod text_file;
mod threads;

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};

pub use config::{RunConfig, Shard};
pub use format::tournament::pairings;
use game::MatchId;
use games::Games;
use lab_wire::RunView;
pub use leaderboard::{CountedGame, FinishedRuns};
pub use openings::{Book, BookTerms};
pub use outcome::{Outcome, Points};
pub use report::{PgnScorer, PgnTable, Scorer, Sheet, Skip, Skips};
pub use review::{review_game, review_imported};
pub use run::{Run, RunGroup};
use tokio::sync::Semaphore;

#[derive(Debug, Clone)]
pub struct Settings {
    /// The games that runs between machines may have in play together, and as many again for runs with agents.
    pub boards: usize,
    /// Where the operator leaves a request to stop a run.
    pub data_dir: PathBuf,
    /// The data folder that a server and all commands share. For a server it is `data_dir`.
    pub home_dir: PathBuf,
    /// Every caller has shown the access token, which is enough to stop any run.
    pub trusts_callers: bool,
}

impl Settings {
    pub const USUAL_BOARDS: usize = 32;
}

pub struct Lab {
    pub games: Arc<Games>,
    pub settings: Settings,
    /// By their ids, and by those of their pairings.
    running: Mutex<HashMap<MatchId, Arc<RunGroup>>>,
    /// Of runs that have ended, so that listing them reads none of their games again.
    final_views: Mutex<HashMap<MatchId, RunView>>,
    machine_boards: Semaphore,
    agent_boards: Semaphore,
    /// Held while a rung is measured.
    measuring: tokio::sync::Mutex<()>,
    /// Held while the leaderboard is fitted, so that many readers take one core.
    ranking: tokio::sync::Mutex<()>,
    /// One for each core, however many puzzles a run has in play.
    puzzle_makers: Semaphore,
    reviews: review::Queue,
    threads: threads::Threads,
}

impl Lab {
    pub fn new(games: Arc<Games>, settings: Settings) -> Arc<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Arc::new(Self {
            games,
            running: Mutex::default(),
            final_views: Mutex::default(),
            machine_boards: Semaphore::new(settings.boards),
            agent_boards: Semaphore::new(settings.boards),
            measuring: Default::default(),
            ranking: Default::default(),
            reviews: review::Queue::default(),
            threads: threads::Threads::new(cores),
            puzzle_makers: Semaphore::new(cores),
            settings,
        })
    }
}

/// To one decimal, which is more than any match can tell.
fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0 + 0.0
}

fn json(stored: &impl serde::Serialize) -> String {
    serde_json::to_string(stored).unwrap_or_default()
}
