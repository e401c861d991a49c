//! The kinds of game in which the ladder has been measured. Its rungs are not equally far apart in all of them.

use std::sync::LazyLock;

use game::{Rung, keywords};
use lab_wire::{BuiltInBook, Estimate, GameTerms, Ladder, RatedRung};

keywords! {
    #[derive(Default)]
    pub enum Course {
        /// Standard chess from the named openings. It also serves for a book file, and for no openings.
        #[default]
        Named = "named",
        Generated = "generated",
        Chess960 = "chess960",
    }
}

impl Course {
    /// The course that fits these terms, or `None` if games may be cut short, since the ladder's figures hold only for
    /// games that are played out.
    pub fn of(terms: &GameTerms) -> Option<Self> {
        let is_cut_short = terms.max_plies() < GameTerms::default().max_plies();
        if is_cut_short || terms.win_score.or(terms.draw_score).is_some() {
            None
        } else if !terms.variant().is_standard() {
            Some(Self::Chess960)
        } else if terms.book() == BuiltInBook::Generated {
            Some(Self::Generated)
        } else {
            Some(Self::Named)
        }
    }

    pub fn ladder(self) -> &'static Ladder {
        static TABLES: LazyLock<[Ladder; 3]> = LazyLock::new(|| {
            let tables =
                [include_str!("named.json"), include_str!("generated.json"), include_str!("chess960.json")];
            tables.map(|json| serde_json::from_str(json).expect("the build holds sound tables"))
        });
        &TABLES[self as usize]
    }

    pub fn rating(self, rung: Rung) -> f64 {
        self.ladder().rungs[rung.index()].estimate.elo.unwrap_or_default()
    }

    /// How far the table itself may be out at this rating, either way.
    pub(crate) fn error_at(self, rating: Estimate) -> Option<f64> {
        let elo = rating.elo.or(rating.elo_low).or(rating.elo_high)?;
        let distance = |rung: &&RatedRung| (rung.estimate.elo.unwrap_or_default() - elo).abs();
        let nearest =
            self.ladder().rungs.iter().min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
        nearest.estimate.margin().map(f64::round)
    }
}
