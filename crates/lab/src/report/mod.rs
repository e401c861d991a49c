//! What the games of a run add up to.

mod conduct;
mod field;
mod pgn_scorer;
mod pgn_table;
mod puzzle_tally;
mod sheet;
mod tally;

pub use field::{PlayerField, RatingOrigin, unused_name};
pub use pgn_scorer::{GameFacts, PgnScorer, book_plies, tags};
pub use pgn_table::PgnTable;
pub use puzzle_tally::PuzzleTally;
pub use sheet::{ScoreSheet, Scorer, Skip, Skips};
pub use tally::Tally;
