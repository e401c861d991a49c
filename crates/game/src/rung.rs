//! The steps of the ladder.

use std::fmt;

use super::{PlayerSpec, SeatKind};

/// A step of the ladder of sparring partners. Rung 0 moves at random.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rung(u8);

impl Rung {
    pub const TOP: Self = Self(16);
    pub const COUNT: usize = Self::TOP.index() + 1;

    pub fn new(rung: u8) -> Option<Self> {
        (rung <= Self::TOP.0).then_some(Self(rung))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::TOP.0).map(Self)
    }

    pub fn get(self) -> u8 {
        self.0
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Rung {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Rung {
    pub fn spec(self) -> PlayerSpec {
        PlayerSpec::new(SeatKind::SPARRING.as_str(), &self.to_string(), Vec::new())
    }
}

impl PlayerSpec {
    pub fn rung(&self) -> Option<Rung> {
        if self.kind() != SeatKind::SPARRING.as_str() {
            return None;
        }
        serde_json::from_value(self.argument().into()).ok()
    }
}
