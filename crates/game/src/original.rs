//! The kinds of seat that the API's fields and the PGN's tags name, and how they stand in a spec.

use serde::{Deserialize, Serialize};

use super::{Engine, Level, PlayerSpec, SeatKind};

/// An engine and its level. Every seat reports one, though only an engine's seat plays by it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineSetting {
    pub engine: Engine,
    pub level: Level,
}

impl EngineSetting {
    /// The engine and level that `spec` names, if it is GNU Chess or Stockfish.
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
    pub const COMMAND: Self = Self::machine("cmd");
    pub const FUNCTION: Self = Self::machine("function");
    /// The seat that gives a puzzle's replies. It is not a player.
    pub const PUZZLES: Self = Self::machine("puzzles");
    pub const MAIA: Self = Self::machine("maia");
    pub const UCI: Self = Self::machine("uci");

    /// Whether the seat is asked as a model is, so that each of its tries is on record.
    pub fn answers_in_text(self) -> bool {
        matches!(self, Self::LLM | Self::COMMAND | Self::FUNCTION)
    }

    /// The kind of a machine's seat. GNU Chess and Stockfish share the kind `engine`.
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
            Self::COMMAND => "Command".into(),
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
    /// Whether the player is given the game as a PGN to continue. That is all that a completion model can do.
    pub fn continues_pgn(&self) -> bool {
        let is = |key, word: &str| self.option(key).is_some_and(|value| value.eq_ignore_ascii_case(word));
        is("prompt", "pgn") || is("api", "completions")
    }

    /// The name of Jev's preset, if one is given.
    pub fn preset(&self) -> Option<&str> {
        (self.kind() == SeatKind::JEV.as_str()).then(|| self.argument())
    }
}
