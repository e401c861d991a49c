//! The eval bar.

use std::time::Duration;

use game::{Score, keywords};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Side, Snapshot};

keywords! {
    #[derive(Default)]
    pub enum Quality {
        Off = "off",
        Fast = "fast",
        #[default]
        Balanced = "balanced",
        Deep = "deep",
    }
}

impl Quality {
    /// How long Stockfish looks at each position.
    pub fn think_time(self) -> Option<Duration> {
        match self {
            Self::Off => None,
            Self::Fast => Some(Duration::from_millis(100)),
            Self::Balanced => Some(Duration::from_millis(300)),
            Self::Deep => Some(Duration::from_secs(1)),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Off => "Off",
            Self::Fast => "Fast",
            Self::Balanced => "Balanced",
            Self::Deep => "Deep",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Off => "Hides the bar and leaves Stockfish idle.",
            Self::Fast => "A glance at each position: it keeps up with any game, but may jump about.",
            Self::Balanced => "A short look at each position: quick, and sound for most games.",
            Self::Deep => "A full second on each position: the steadiest reading, but it lags in fast play.",
        }
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Qualities {
    default: Quality,
    qualities: Vec<QualityChoice>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
struct QualityChoice {
    id: Quality,
    label: &'static str,
    description: &'static str,
}

impl Default for Qualities {
    fn default() -> Self {
        let choice = |&id: &Quality| QualityChoice { id, label: id.label(), description: id.description() };
        Self { default: Quality::default(), qualities: Quality::ALL.iter().map(choice).collect() }
    }
}

keywords! {
    /// What reads the positions when Stockfish is missing.
    pub enum EvalSource {
        Search = "search",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EvalBar {
    pub score_cp: Option<i32>,
    /// Moves to mate, negative for Black; 0 when the mate is on the board.
    pub mate: Option<i64>,
    pub pov: Side,
    pub quality: Quality,
    /// The score, if there is one, is still that of an earlier position.
    pub pending: bool,
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<EvalSource>,
}

impl EvalBar {
    /// The game's eval bar. A private game shows none until it is over.
    pub(super) fn of(snapshot: &Snapshot) -> Option<Self> {
        let Snapshot { game, quality, eval_error, .. } = snapshot;
        if !game.shows_opinions() {
            return None;
        }

        let on = *quality != Quality::Off;
        let current = if on { game.eval_after(game.log().len()) } else { None };
        let pending = on && current.is_none() && eval_error.is_none() && !game.is_over();
        let score = if pending { game.latest_eval() } else { current };
        Some(Self {
            score_cp: score.and_then(Score::centipawns),
            mate: score.and_then(Score::mate),
            pov: Side::White,
            quality: *quality,
            pending,
            error: eval_error.clone(),
            source: snapshot.eval_source,
        })
    }
}
