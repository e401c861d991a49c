//! How a set of puzzles was solved.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;
use stats::{Estimate, share_interval};
use utoipa::ToSchema;

use crate::elo_in_words;

/// The names of the two sets that are no suite.
pub const FRESH: &str = "fresh";
pub const RATED: &str = "rated";
pub const USUAL_PUZZLES: u32 = 100;
/// The most puzzles in one run.
pub const MOST_PUZZLES: u32 = 5000;

#[derive(Debug, Clone, Copy, Default, Serialize, ToSchema)]
pub struct Solved {
    pub puzzles: u32,
    pub solved: u32,
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct PuzzleScore {
    #[serde(flatten)]
    pub count: Solved,
    /// The rating on Lichess's puzzle scale, with its 95% interval. It is no game rating. Null for puzzles
    /// without ratings, and where the results put no bound on it.
    pub rating: Option<f64>,
    pub rating_low: Option<f64>,
    pub rating_high: Option<f64>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PuzzleReport {
    #[serde(flatten)]
    pub score: PuzzleScore,
    pub themes: BTreeMap<String, Solved>,
}

impl Solved {
    pub fn add(&mut self, is_solved: bool) {
        self.puzzles += 1;
        self.solved += u32::from(is_solved);
    }
}

/// Writes the count as `41/100`.
impl fmt::Display for Solved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.solved, self.puzzles)
    }
}

impl PuzzleScore {
    /// The puzzle rating with its interval, or `None` for puzzles without ratings.
    pub fn rating_in_words(self) -> Option<String> {
        let estimate = Estimate { elo: self.rating, elo_low: self.rating_low, elo_high: self.rating_high };
        (estimate != Estimate::default()).then(|| elo_in_words(estimate, false))
    }

    /// The score as a table's cell: `1520 ±90`, or else `41/100`.
    pub fn in_brief(self) -> String {
        match (self.rating, self.rating_low, self.rating_high) {
            (Some(rating), Some(low), Some(high)) => format!("{rating:.0} ±{:.0}", (high - low) / 2.0),
            _ => self.rating_in_words().unwrap_or_else(|| self.count.to_string()),
        }
    }
}

impl PuzzleReport {
    pub(super) fn facts(&self) -> [(&'static str, Option<String>); 3] {
        let Solved { puzzles, solved } = self.score.count;
        let share = share_interval(solved, puzzles).map(|(low, high)| {
            format!(" (95% interval: {:.0}% to {:.0}%)", (low * 100.0).floor(), (high * 100.0).ceil())
        });
        let rating = self.score.rating_in_words();
        let rating = rating.map(|rating| format!("{rating} on Lichess's scale; it is not a game rating"));

        let mut themes: Vec<_> = self.themes.iter().collect();
        themes.sort_by_key(|(_, count)| std::cmp::Reverse(count.puzzles));
        let themes = themes.iter().map(|(theme, count)| format!("{theme} {count}"));

        [
            ("Solved", Some(format!("{solved} of {puzzles}{}", share.unwrap_or_default()))),
            ("Puzzle rating", rating),
            ("Themes", themes.reduce(|all, theme| format!("{all}, {theme}"))),
        ]
    }
}
