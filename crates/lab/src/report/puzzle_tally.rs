//! Adding up puzzles.

use std::collections::BTreeMap;

use lab_wire::{PuzzleReport, PuzzleScore, Solved};
use stats::{Estimate, Results};

use crate::{puzzles::PuzzleFacts, tenths};

#[derive(Debug, Clone, Default)]
pub struct PuzzleTally {
    count: Solved,
    themes: BTreeMap<String, Solved>,
    /// The results on rated puzzles. As on Lichess, a puzzle is an opponent of its own rating.
    rated: Results,
}

impl PuzzleTally {
    pub fn add(&mut self, PuzzleFacts { rating, themes, .. }: &PuzzleFacts, is_solved: bool) {
        self.count.add(is_solved);
        for theme in themes {
            self.themes.entry(theme.clone()).or_default().add(is_solved);
        }
        if let Some(rating) = *rating {
            self.rated.add(rating.into(), is_solved.into());
        }
    }

    pub fn score(&self) -> PuzzleScore {
        let Estimate { elo, elo_low, elo_high } = self.rated.estimate();
        let [rating, rating_low, rating_high] = [elo, elo_low, elo_high].map(|part| part.map(tenths));
        PuzzleScore { count: self.count, rating, rating_low, rating_high }
    }

    pub fn report(&self) -> PuzzleReport {
        PuzzleReport { score: self.score(), themes: self.themes.clone() }
    }
}
