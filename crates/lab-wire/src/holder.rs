//! The keys of a match.

use game::{Entrant, keywords};

keywords! {
    /// Whom a match's key stands for.
    #[derive(PartialOrd, Ord)]
    pub enum Holder {
        A = "a",
        B = "b",
        /// Whoever may stop the match.
        Stop = "stop",
    }
}

impl Holder {
    pub fn entrant(self) -> Option<Entrant> {
        match self {
            Self::A => Some(Entrant::A),
            Self::B => Some(Entrant::B),
            Self::Stop => None,
        }
    }
}
