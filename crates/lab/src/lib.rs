//! Measuring: matches, tournaments, ratings on the ladder, reviews and Jev's experiments.

mod config;
pub mod experiment;
mod forecast;
mod format;
mod identity;
mod impact;
pub mod ladder;
mod leaderboard;
mod openings;
pub mod operator;
mod outcome;
mod ownership;
mod positions;
mod profile;
pub mod puzzles;
mod report;
mod review;
mod run;
mod runs;
mod selection;
mod study;
mod text_file;
mod threads;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

pub use config::{RunConfig, Shard, Unstated};
pub use format::Fixture;
use game::MatchId;
use games::Games;
use lab_wire::RunView;
pub use leaderboard::{CountedGame, Decision, People, PgnImport, Pool, PoolChange, Pools, Roster, csv};
pub use openings::{Book, BookTerms};
pub use outcome::{Outcome, Points};
pub use profile::{Record, Reviewing};
pub use report::{PgnScorer, PgnTable, ScoreSheet, Scorer, Skip, Skips};
pub use review::Reviewable;
pub use run::{Invitation, OwnedRun, Run, RunPart};
use tokio::sync::Semaphore;

#[derive(Debug, Clone)]
pub struct LabSettings {
    /// The games that runs between machines may have in play together, and as many again for runs with agents.
    pub boards: usize,
    /// Whether every caller has shown the access token, which is enough to stop any run.
    pub trusts_callers: bool,
}

impl LabSettings {
    pub const USUAL_BOARDS: usize = 32;
}

pub struct Lab {
    pub games: Arc<Games>,
    pub settings: LabSettings,
    /// The runs that this process is playing.
    playing: Mutex<HashMap<MatchId, Arc<Run>>>,
    /// The views of runs that have ended, each with its run's revision, so that listing them reads no game again.
    final_views: Mutex<HashMap<MatchId, (i64, RunView)>>,
    machine_boards: Semaphore,
    agent_boards: Semaphore,
    /// Held while a rung is measured.
    measuring: tokio::sync::Mutex<()>,
    /// The pools as they were last read. The lock makes many readers share one reading.
    pools: tokio::sync::Mutex<Option<Arc<Pools>>>,
    /// Permits to make a fresh puzzle: one for each core, however many puzzles a run has in play.
    puzzle_makers: Semaphore,
    reviews: review::ReviewQueue,
    profiles: profile::Jobs,
    threads: threads::Threads,
}

impl Lab {
    pub fn new(games: Arc<Games>, settings: LabSettings) -> Arc<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let lab = Arc::new(Self {
            games,
            playing: Mutex::default(),
            final_views: Mutex::default(),
            machine_boards: Semaphore::new(settings.boards),
            agent_boards: Semaphore::new(settings.boards),
            measuring: Default::default(),
            pools: Default::default(),
            reviews: review::ReviewQueue::new(cores),
            profiles: profile::Jobs::default(),
            threads: threads::Threads::new(cores),
            puzzle_makers: Semaphore::new(cores),
            settings,
        });
        tokio::spawn(Self::heed_stop_requests(Arc::downgrade(&lab)));
        lab
    }
}

/// Rounds to one decimal, which is more than any match can tell.
fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0 + 0.0
}

fn json(stored: &impl serde::Serialize) -> String {
    serde_json::to_string(stored).unwrap_or_default()
}

fn read_json<T: serde::de::DeserializeOwned>(stored: &str) -> Result<T, store::Error> {
    serde_json::from_str(stored).map_err(|fault| store::Error::Unreadable(fault.to_string()))
}
