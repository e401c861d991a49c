//! Measuring: matches, ratings on the ladder, reviews and Jev's experiments.

mod book;
mod contest;
pub mod experiment;
pub mod ladder;
mod openings;
mod outcome;
mod player;
mod registry;
mod report;
mod review;
mod side;
mod terms;

use std::{collections::HashMap, sync::Arc};

pub use app::wire::MatchId;
pub use book::Book;
pub use contest::{Contest, MatchStatus, MatchView, Next, ways_to_connect};
pub use outcome::{Outcome, Points};
pub use player::Player;
pub use registry::{MatchKeys, MatchList, MatchListQuery, NewKeys};
pub use report::{Archivist, Report, Skip, Tally, elo_in_words};
pub use review::Reviewer;
pub use side::{Both, Entrant, Holder};
pub use terms::{NewMatch, NewRating, Shard, SprtTerms, Terms};
use tokio::sync::Mutex;

use crate::{Limits, machine::Cores};

pub struct Lab {
    running: Mutex<HashMap<MatchId, Arc<Contest>>>,
    reviews: review::Queue,
    /// Every search of the lab takes one of these. Its engines are its own too, so no other game ever waits for it.
    cores: Cores,
    limits: Limits,
}

impl Lab {
    pub(crate) fn new(limits: Limits) -> Self {
        Self {
            running: Mutex::default(),
            reviews: review::Queue::default(),
            cores: Cores::new(limits.lab_cores),
            limits,
        }
    }
}

/// To one decimal, which is more than any match can tell.
fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0 + 0.0
}
