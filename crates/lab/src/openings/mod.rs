//! Where a run's games begin.

mod book;
mod generated;
mod named;

use std::sync::{Mutex, PoisonError};

pub use book::{Book, BookTerms, unplayed};
use game::{Variant, chess960_start, pgn::Imported};
pub use generated::move_near_best;
use jev::play::seeded_rng;
use lab_wire::BuiltInBook;
pub use named::name_of;
use rand::seq::SliceRandom;
use shakmaty::Chess;

use games::storage_error;
use wire::{ApiError, ErrorCode};

use crate::{Lab, RunConfig};

/// The length of a named or a generated opening.
const PLIES: usize = 8;

pub enum Openings {
    File(Book),
    Named(Mutex<named::Sequence>),
    Generated { starts: Starts, seed: u64 },
    Start(Starts),
}

/// The numbers of Chess960's starting positions, in the order of their use. There are none in standard chess.
pub struct Starts(Vec<u16>);

impl Starts {
    fn new(config: &RunConfig) -> Self {
        let game = &config.terms.game;
        let mut numbers: Vec<_> = (0..Variant::STARTS)
            .filter(|&number| {
                !game.variant().is_standard() && game.position.is_none_or(|only| only == number)
            })
            .collect();
        numbers.shuffle(&mut seeded_rng(&format!("starts {}", config.seed())));
        Self(numbers)
    }

    fn of_pair(&self, pair: u32) -> Chess {
        if self.0.is_empty() {
            return Chess::default();
        }
        chess960_start(self.0[(pair as usize - 1) % self.0.len()])
    }
}

impl Openings {
    pub fn new(config: &RunConfig, file: Option<Book>) -> Self {
        let game = &config.terms.game;
        match (file, game.book()) {
            (Some(book), _) => Self::File(book),
            _ if config.puzzles.is_some() => Self::Start(Starts::new(config)),
            (None, BuiltInBook::Named) if game.variant().is_standard() => {
                Self::Named(named::Sequence::new(config.seed(), game.max_plies() - 1).into())
            }
            (None, BuiltInBook::Generated) => {
                Self::Generated { starts: Starts::new(config), seed: config.seed() }
            }
            (None, BuiltInBook::Named | BuiltInBook::Start) => Self::Start(Starts::new(config)),
        }
    }

    /// The openings of a run. Its book is read from the store, unless it is `at_hand`.
    pub async fn of_run(lab: &Lab, config: &RunConfig, at_hand: Option<Book>) -> Result<Self, ApiError> {
        let Some(digest) = config.book.clone().filter(|_| at_hand.is_none()) else {
            return Ok(Self::new(config, at_hand));
        };
        let variant = config.terms.game.variant();
        let stored = lab.games.store().read(move |reader| Book::load(reader, digest, variant)).await;
        let missing = || {
            ErrorCode::MatchRules
                .saying("this run's book is not stored with it; repeat its command with --resume")
        };
        Ok(Self::File(stored.map_err(storage_error)?.ok_or_else(missing)?))
    }

    /// The length of the longest opening, not counting a named one's extension. A game must be allowed more plies.
    pub fn plies(&self) -> usize {
        match self {
            Self::File(book) => book.most_plies(),
            Self::Named(_) | Self::Generated { .. } => PLIES,
            Self::Start(_) => 0,
        }
    }

    /// The opening of a pair. This may search, and gives `None` if it is cancelled.
    pub fn of_pair(&self, pair: u32, is_cancelled: &dyn Fn() -> bool) -> Option<Imported> {
        Some(match self {
            Self::File(book) => book.opening(pair),
            Self::Named(sequence) => {
                let moves =
                    sequence.lock().unwrap_or_else(PoisonError::into_inner).opening(pair, is_cancelled)?;
                Imported { moves, ..Imported::default() }
            }
            Self::Generated { starts, seed } => generated::generate(starts.of_pair(pair), *seed, pair),
            Self::Start(starts) => Imported { start: starts.of_pair(pair), ..Imported::default() },
        })
    }

    pub fn needs_a_core(&self) -> bool {
        matches!(self, Self::Named(_) | Self::Generated { .. })
    }
}
