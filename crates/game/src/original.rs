//! The engines, levels and rungs that the API's fields and the PGN's tags name, and how they stand in a spec.

use std::{fmt, ops::RangeInclusive, time::Duration};

use serde::{Deserialize, Serialize};

use super::{PlayerSpec, SeatKind, Variant};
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

/// Every seat reports one, though only an engine's seat plays by it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineSetting {
    pub engine: Engine,
    pub level: Level,
}

impl EngineSetting {
    /// `None` unless `spec` is of one of the two engines.
    pub fn of(spec: &PlayerSpec) -> Option<Self> {
        let level = serde_json::from_value(spec.argument().into()).unwrap_or_default();
        Some(Self { engine: spec.kind().parse().ok()?, level })
    }

    pub fn spec(self, options: Vec<(String, String)>) -> PlayerSpec {
        PlayerSpec::new(self.engine.as_str(), &self.level.to_string(), options)
    }
}

/// The kinds that have fields of their own.
impl SeatKind {
    pub const ENGINE: Self = Self::machine("engine");
    pub const JEV: Self = Self::machine("jev");
    pub const SPARRING: Self = Self::machine("sparring");
    pub const LLM: Self = Self::machine("llm");
    /// It gives a puzzle's replies, and is no player.
    pub const PUZZLES: Self = Self::machine("puzzles");
    pub const UCI: Self = Self::machine("uci");

    /// Both engines go by one word.
    pub(crate) fn of_machine(spec: &PlayerSpec) -> Self {
        let is_engine = Engine::ALL.iter().any(|engine| engine.as_str() == spec.kind());
        if is_engine { Self::ENGINE } else { Self::machine(spec.kind()) }
    }

    /// What a seat without a name is called.
    pub fn title(self, engine: Engine) -> String {
        if self == Self::ENGINE { engine.label().into() } else { self.label() }
    }

    pub fn label(self) -> String {
        match self {
            Self::ApiUser => "API user".into(),
            Self::ApiTrainee => "API trainee".into(),
            Self::WebUser => "Web user".into(),
            Self::LLM => "Language model".into(),
            Self::UCI => "UCI engine".into(),
            _ => self
                .as_str()
                .split_at_checked(1)
                .map(|(first, rest)| first.to_ascii_uppercase() + rest)
                .unwrap_or_default(),
        }
    }
}

impl PlayerSpec {
    pub fn rung(&self) -> Option<Rung> {
        (self.kind() == SeatKind::SPARRING.as_str())
            .then(|| serde_json::from_value(self.argument().into()).ok())?
    }

    /// The name of Jev's preset, if one is given.
    pub fn preset(&self) -> Option<&str> {
        (self.kind() == SeatKind::JEV.as_str()).then(|| self.argument())
    }
}

impl Rung {
    pub fn spec(self) -> PlayerSpec {
        PlayerSpec::new(SeatKind::SPARRING.as_str(), &self.to_string(), Vec::new())
    }
}
