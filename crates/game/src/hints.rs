//! Phone-a-friend: the five kinds of hint and their budgets.

use std::{
    fmt,
    ops::{Index, IndexMut},
};

use super::{Engine, Level};

/// The two strengths at which an engine gives advice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    Ten,
    Twenty,
}

impl Tier {
    pub const ALL: [Self; 2] = [Self::Ten, Self::Twenty];

    pub fn level(self) -> Level {
        match self {
            Self::Ten => Level::DEFAULT,
            Self::Twenty => Level::STRONGEST,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    /// Which move to play.
    Move(Engine, Tier),
    /// Who is winning.
    Eval,
}

impl Hint {
    pub const ALL: [Self; 5] = [
        Self::Move(Engine::GnuChess, Tier::Ten),
        Self::Move(Engine::GnuChess, Tier::Twenty),
        Self::Move(Engine::Stockfish, Tier::Ten),
        Self::Move(Engine::Stockfish, Tier::Twenty),
        Self::Eval,
    ];

    /// The engine that gives this hint, and its level.
    pub fn adviser(self) -> (Engine, Level) {
        match self {
            Self::Move(engine, tier) => (engine, tier.level()),
            Self::Eval => (Engine::Stockfish, Level::STRONGEST),
        }
    }

    pub fn default_limit(self) -> Limit {
        Limit::AtMost(if matches!(self, Self::Move(_, Tier::Ten)) { 2 } else { 1 })
    }

    fn slot(self) -> usize {
        match self {
            Self::Move(engine, tier) => 2 * engine as usize + tier as usize,
            Self::Eval => 4,
        }
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(engine, tier) => write!(f, "L{} {}", tier.level(), engine.label()),
            Self::Eval => f.write_str("Stockfish Eval"),
        }
    }
}

/// One value for each kind of hint.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PerHint<T>([T; Hint::ALL.len()]);

impl<T> PerHint<T> {
    pub fn new_with(value: impl FnMut(Hint) -> T) -> Self {
        Self(Hint::ALL.map(value))
    }
}

impl<T> Index<Hint> for PerHint<T> {
    type Output = T;

    fn index(&self, hint: Hint) -> &T {
        &self.0[hint.slot()]
    }
}

impl<T> IndexMut<Hint> for PerHint<T> {
    fn index_mut(&mut self, hint: Hint) -> &mut T {
        &mut self.0[hint.slot()]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    AtMost(u32),
    Unlimited,
}

impl Limit {
    /// The largest finite budget that a game may grant.
    pub const LARGEST: u32 = 50;
}

/// One side's account for one kind of hint.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    pub limit: Limit,
    pub used: u32,
}

impl Budget {
    pub fn remaining(self) -> Limit {
        match self.limit {
            Limit::AtMost(limit) => Limit::AtMost(limit.saturating_sub(self.used)),
            Limit::Unlimited => Limit::Unlimited,
        }
    }

    pub fn is_spent(self) -> bool {
        self.remaining() == Limit::AtMost(0)
    }
}
