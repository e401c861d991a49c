//! What the games of a run add up to.

mod conduct;
mod line_ends;
mod pgn_scorer;
mod tally;

pub use pgn_scorer::{PgnScorer, Skip, book_plies, tags};
pub use tally::Tally;
