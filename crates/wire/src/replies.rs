//! The answers to requests that act on a game.

use std::{collections::BTreeMap, fmt};

use game::{
    DrawAction, Engine, Game, Hint, Level, Limit, Score,
    notation::{san, uci},
};
use jev::Mode;
use serde::{Deserialize, Serialize};
use shakmaty::{Color, Move};
use utoipa::ToSchema;

use super::{GameId, LogEntry, Quality, Role, Side, Sides, State, Suggestion};

/// The tokens of a private game. They are shown this once.
pub type Tokens = BTreeMap<Role, String>;

#[derive(Debug, Serialize, ToSchema)]
pub struct Started {
    /// The game's id. Left out on the main table, whose state carries it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<GameId>,
    pub state: State,
    /// The first move of an engine that opens against a person or an agent.
    pub engine_move: Option<LogEntry>,
    /// The tokens of a private game; shown this once.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = BTreeMap<String, String>)]
    pub tokens: Tokens,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(untagged)]
pub enum MoveReply {
    Played {
        #[serde(rename = "move")]
        played: Box<LogEntry>,
        /// The answer of an engine opponent.
        engine_move: Option<Box<LogEntry>>,
        state: State,
    },
    /// A trainee skipped a duty, and has lost.
    Forfeited { forfeited: bool, by: Side, reasons: Vec<String>, state: State },
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SuggestReply {
    pub suggestion: Option<Suggestion>,
    pub state: State,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct HintReply {
    pub advice: Advice,
    pub state: State,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Advice {
    #[serde(flatten)]
    answer: Answer,
    engine: Engine,
    color: Side,
    used: u32,
    /// How many such hints the side has for the game; -1 means no limit.
    limit: i64,
    remaining: i64,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Answer {
    Move {
        level: u8,
        uci: String,
        san: String,
    },
    /// An evaluation, from White's point of view whoever asked.
    Eval {
        score_cp: Option<i32>,
        mate: Option<i64>,
        pov: Side,
        eval: String,
        /// Who stands better: `white`, `black` or `equal`.
        favors: &'static str,
    },
}

impl Advice {
    /// The advice for the side to move. `game` has already been charged for `hint`.
    pub fn new(game: &Game, hint: Hint, best: Move, score: Option<Score>) -> Self {
        let (engine, level) = hint.adviser();
        let answer = match score.filter(|_| hint == Hint::Eval) {
            None => Answer::Move {
                level: level.get(),
                uci: uci(game.position(), best),
                san: san(game.position(), best),
            },
            Some(score) => Answer::Eval {
                score_cp: score.centipawns(),
                mate: score.mate(),
                pov: Side::White,
                eval: score.to_string(),
                favors: score.favors().map_or("equal", |color: Color| Side::from(color).as_str()),
            },
        };

        let budget = game.budget(game.turn(), hint);
        Self {
            answer,
            engine,
            color: game.turn().into(),
            used: budget.used,
            limit: budget.limit.into(),
            remaining: budget.remaining().into(),
        }
    }
}

/// Writes the advice as `hint  gnuchess L10 -> d4 (d2d4)  [1 left]`.
impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.answer {
            Answer::Move { level, uci, san } => write!(f, "hint  {} L{level} -> {san} ({uci})", self.engine)?,
            Answer::Eval { eval, favors, .. } => {
                write!(f, "eval  {} -> {eval} (favors {favors})", self.engine)?
            }
        }
        match self.remaining.into() {
            Limit::AtMost(left) => write!(f, "  [{left} left]"),
            Limit::Unlimited => f.write_str("  [unlimited]"),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct StateReply {
    pub state: State,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct StepReply {
    pub engine_move: Option<LogEntry>,
    pub state: State,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct DrawReply {
    /// A machine's answer to the offer: `accept` or `decline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<DrawAction>,
    /// Jev's probability that it should accept; it does from 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    /// A mock gave `probability`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub mock: bool,
    pub state: State,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(untagged)]
pub enum WaitReply {
    /// It is your turn, or there is no game in progress.
    Changed { changed: bool, state: Box<State> },
    /// The time ran out: ask again.
    Unchanged {
        changed: bool,
        turn: Side,
        game_over: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        draw_offer: Option<Side>,
        #[serde(skip_serializing_if = "Option::is_none")]
        undo_request: Option<Side>,
        #[serde(skip_serializing_if = "Option::is_none")]
        engine_error: Option<String>,
    },
}

#[derive(Debug, Serialize, ToSchema)]
pub struct LevelsReply {
    pub levels: Sides<u8>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct EnginesReply {
    pub engines: Sides<Engine>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct NamesReply {
    #[schema(value_type = HashMap<Side, Option<String>>)]
    pub player_names: Sides<Option<String>>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct QualityReply {
    pub eval_quality: Quality,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct LevelScale {
    min: u8,
    max: u8,
    default: u8,
    engines: Vec<Engine>,
}

impl Default for LevelScale {
    fn default() -> Self {
        let (min, max) = Level::RANGE.into_inner();
        Self { min, max, default: Level::DEFAULT.get(), engines: Engine::ALL.to_vec() }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Health {
    /// False while nothing can be saved.
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub version: &'static str,
    /// Whether each engine is installed.
    pub engines: BTreeMap<String, bool>,
    #[serde(flatten)]
    pub models: ModelModes,
}

/// What answers for Jev's two models on this server.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct ModelModes {
    pub judge: Mode,
    pub planner: Mode,
}
