//! What sets a game of a match apart.

use std::fmt;

use shakmaty::Color;

use super::notation::{Flaw, MoveError};
use crate::keywords;

/// A game's place in its match. Each opening makes a pair, and the first player has White in its first game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Round {
    /// The number of the pair, counted from 1.
    pub pair: u32,
    pub is_return: bool,
}

impl Round {
    /// The number of the game in its match, counted from 1.
    pub fn number(self) -> u32 {
        2 * self.pair - u32::from(!self.is_return)
    }

    pub fn first_players_color(self) -> Color {
        Color::from_white(!self.is_return)
    }

    pub fn numbered(number: u32) -> Self {
        Self { pair: number.div_ceil(2), is_return: number.is_multiple_of(2) }
    }
}

/// Writes the round as PGN does: `3.2`.
impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.pair, 1 + u8::from(self.is_return))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pairing {
    pub match_id: String,
    pub round: Round,
    /// An agent or a model that sends this many bad moves in one turn forfeits.
    pub tries: u32,
    /// Whether an agent may see the analysis and the legal moves.
    pub aids: bool,
}

impl Pairing {
    /// The default number of tries, which is also what a model has in a game outside a match.
    pub const USUAL_TRIES: u32 = 3;
}

keywords! {
    /// A move that cost an agent or a model one of its tries.
    pub enum BadMove {
        Unreadable = "unreadable",
        Illegal = "illegal",
        Ambiguous = "ambiguous",
        /// A model ran into its limit on tokens.
        CutOff = "cut_off",
        Declined = "declined",
        Empty = "empty",
    }
}

/// A try that a side has lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SpentTry {
    /// The number of the move that was asked for.
    pub ply: usize,
    pub color: Color,
    pub kind: BadMove,
    /// What made an agent's move illegal. For a model, its stored reply tells.
    pub flaw: Option<Flaw>,
}

impl From<&MoveError> for BadMove {
    fn from(error: &MoveError) -> Self {
        match error {
            MoveError::Unreadable(_) => Self::Unreadable,
            MoveError::Illegal { .. } => Self::Illegal,
            MoveError::Ambiguous { .. } | MoveError::PromotionRequired { .. } => Self::Ambiguous,
        }
    }
}

keywords! {
    pub enum MatchStatus {
        Running = "running",
        /// Every game was played, or the question was settled sooner.
        Finished = "finished",
        Stopped = "stopped",
    }
}
