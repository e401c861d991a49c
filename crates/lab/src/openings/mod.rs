//! Where a run's games begin.

mod book;
mod generated;
mod named;

use std::sync::{Mutex, PoisonError};

pub use book::{Book, unplayed};
use game::pgn::Imported;
pub use generated::plausible_move;
pub use named::name_of;
use wire::lab::BuiltInBook;

use crate::RunConfig;

/// Of a named or a generated opening.
const PLIES: usize = 8;

pub enum Openings {
    File(Book),
    Named(Mutex<named::Sequence>),
    Generated { seed: u64 },
    Start,
}

impl Openings {
    pub fn new(config: &RunConfig, file: Option<Book>) -> Self {
        file.map(Self::File).unwrap_or_else(|| match config.openings {
            BuiltInBook::Named => Self::Named(named::Sequence::new(config.seed, config.max_plies - 1).into()),
            BuiltInBook::Generated => Self::Generated { seed: config.seed },
            BuiltInBook::Start => Self::Start,
        })
    }

    /// A game must be allowed more.
    pub fn plies(&self) -> usize {
        match self {
            Self::File(book) => book.most_plies(),
            Self::Named(_) | Self::Generated { .. } => PLIES,
            Self::Start => 0,
        }
    }

    /// It may search, and gives `None` if it is cancelled.
    pub fn of_pair(&self, pair: u32, is_cancelled: &dyn Fn() -> bool) -> Option<Imported> {
        Some(match self {
            Self::File(book) => book.opening(pair),
            Self::Named(sequence) => {
                let moves =
                    sequence.lock().unwrap_or_else(PoisonError::into_inner).opening(pair, is_cancelled)?;
                Imported { moves, ..Imported::default() }
            }
            Self::Generated { seed } => generated::generate(*seed, pair),
            Self::Start => Imported::default(),
        })
    }

    pub fn needs_a_core(&self) -> bool {
        matches!(self, Self::Named(_) | Self::Generated { .. })
    }
}
