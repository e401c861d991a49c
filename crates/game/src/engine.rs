//! The two engines that the server finds by itself, and their levels.

use std::{fmt, ops::RangeInclusive, time::Duration};

use super::Variant;
use crate::keywords;

keywords! {
    #[derive(Default)]
    pub enum Engine {
        #[default]
        GnuChess = "gnuchess",
        Stockfish = "stockfish",
    }
}

impl Engine {
    pub fn plays(self, variant: Variant) -> bool {
        variant.is_standard() || self == Self::Stockfish
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::GnuChess => "GNU Chess",
            Self::Stockfish => "Stockfish",
        }
    }
}

/// An engine's difficulty, from 0 to 20.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Level(u8);

impl Level {
    pub const RANGE: RangeInclusive<u8> = 0..=20;
    pub const DEFAULT: Self = Self(10);
    pub const STRONGEST: Self = Self(20);

    pub fn new(level: u8) -> Option<Self> {
        Self::RANGE.contains(&level).then_some(Self(level))
    }

    pub fn get(self) -> u8 {
        self.0
    }

    /// The longest that an engine at this level thinks about one move.
    pub fn time_cap(self) -> Duration {
        Duration::from_millis(200 + 240 * u64::from(self.0))
    }

    /// The depth at which `engine` stops searching, if it stops before the time cap.
    pub fn depth(self, engine: Engine) -> Option<u8> {
        match engine {
            Engine::GnuChess => Some(1 + (0.7 * f64::from(self.0)).round_ties_even() as u8),
            // A weakened Stockfish fixes its move at this depth, so searching on would only waste time.
            Engine::Stockfish => (self != Self::STRONGEST).then_some(self.0 + 1),
        }
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
