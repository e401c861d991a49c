//! The kinds of run.

use game::keywords;

keywords! {
    pub enum RunKind {
        Match = "match",
        Rating = "rating",
        Tournament = "tournament",
        Puzzles = "puzzles",
    }
}
