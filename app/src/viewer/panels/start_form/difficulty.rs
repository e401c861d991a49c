//! How strong an opponent is, in a player's words. The classes follow the ladder's ratings.

use game::{Engine, Level, Rung};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Difficulty {
    Random,
    VeryEasy,
    Easy,
    Medium,
    Hard,
    VeryHard,
}

impl Difficulty {
    pub fn of_rung(rung: Rung) -> Self {
        match rung.get() {
            0 => Self::Random,
            1..=3 => Self::VeryEasy,
            4..=6 => Self::Easy,
            7..=8 => Self::Medium,
            9..=11 => Self::Hard,
            _ => Self::VeryHard,
        }
    }

    pub fn of_engine(engine: Engine, level: Level) -> Self {
        match (engine, level.get()) {
            (Engine::GnuChess, 0..=1) | (Engine::Stockfish, 0..=2) => Self::Medium,
            (Engine::GnuChess, 2..=4) | (Engine::Stockfish, 3..=6) => Self::Hard,
            _ => Self::VeryHard,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::VeryEasy => "very easy",
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::VeryHard => "very hard",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Random => "Random: it plays any legal move.",
            Self::VeryEasy => "Very easy: for someone who has just learnt the moves.",
            Self::Easy => "Easy: it often leaves a piece hanging, so a casual player can beat it.",
            Self::Medium => "Medium: it takes what you leave hanging, and falls for simple tactics.",
            Self::Hard => "Hard: it seldom blunders. For a club player.",
            Self::VeryHard => "Very hard: nearly any person loses.",
        }
    }
}
