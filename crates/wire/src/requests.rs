//! The bodies and queries of requests about one game.

use std::time::Duration;

use game::{
    DrawAction, Engine, Game, Guard, Hint, Level, Notes, Tier, excerpt, keywords,
    pgn::{Format, Include},
};
use serde::{Deserialize, Serialize};
use shakmaty::Square;
use utoipa::{IntoParams, ToSchema};

use super::{
    ApiError, Detail, ErrorCode, Quality, Side,
    numbers::{finite, within},
};

const ANY_COUNT: u64 = u32::MAX as u64;

/// The body of a request that needs none.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Nothing {}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct MoveRequest {
    /// UCI (`e2e4`, `e7e8q`) or SAN (`e4`, `Nf3`, `O-O`).
    #[serde(rename = "move")]
    pub text: String,
    /// A public line beside the move, cut to 240 characters.
    pub chat: Option<String>,
    /// Captures, checks and threats; cut to 1000 characters, and private until the end.
    pub tactical_reasoning: Option<String>,
    /// The longer plan; cut to 1000 characters, and private until the end.
    pub strategic_reasoning: Option<String>,
    /// Guard: refuse unless this side is to move.
    pub color: Option<Side>,
    /// Guard: refuse unless the new move gets this number. It makes a retry safe.
    #[serde(default, deserialize_with = "within::<_, _, 0, ANY_COUNT>")]
    pub ply: Option<usize>,
}

impl MoveRequest {
    pub fn notes(&self) -> Notes {
        Notes::new(
            self.chat.as_deref(),
            self.tactical_reasoning.as_deref(),
            self.strategic_reasoning.as_deref(),
        )
    }

    pub fn guard(&self) -> Guard {
        Guard { color: self.color.map(Side::color), ply: self.ply }
    }
}

keywords! {
    #[derive(Default)]
    pub enum HintKind {
        /// Which move to play.
        #[default]
        Move = "move",
        /// Who is winning.
        Eval = "eval",
    }
}

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct HintRequest {
    /// Default `move`.
    pub kind: HintKind,
    /// 10 or 20; required for a `move` hint.
    #[serde(deserialize_with = "within::<_, _, 0, ANY_COUNT>")]
    pub level: Option<u32>,
    /// Who gives a `move` hint: `gnuchess` (the default) or `stockfish`.
    pub engine: Option<String>,
    /// Guard: refuse unless this side is to move.
    pub color: Option<Side>,
    /// Guard: refuse unless the next move gets this number.
    #[serde(deserialize_with = "within::<_, _, 0, ANY_COUNT>")]
    pub ply: Option<usize>,
}

impl HintRequest {
    /// The hint that is asked for. An evaluation ignores `level` and `engine`, whatever they hold.
    pub fn hint(&self) -> Result<Hint, ApiError> {
        if self.kind == HintKind::Eval {
            return Ok(Hint::Eval);
        }
        let tier = Tier::ALL.into_iter().find(|tier| self.level == Some(tier.level().get().into()));
        let tier = tier.ok_or_else(|| ApiError::field("level", "must be 10 or 20 for a move hint"))?;
        let engine = match &self.engine {
            Some(name) => name.parse::<Engine>().map_err(|error| ApiError::field("engine", error))?,
            None => Engine::default(),
        };
        Ok(Hint::Move(engine, tier))
    }

    pub fn guard(&self) -> Guard {
        Guard { color: self.color.map(Side::color), ply: self.ply }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PlayerRequest {
    /// The side that acts.
    pub player: Side,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct DrawRequest {
    /// The side that acts.
    pub player: Side,
    pub action: DrawAction,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct LevelRequest {
    /// The difficulty, 0 to 20.
    #[schema(value_type = u8)]
    pub level: Level,
    /// Leave out to set both sides.
    pub color: Option<Side>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct EngineRequest {
    pub engine: Engine,
    /// Leave out to set both sides.
    pub color: Option<Side>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct NameRequest {
    pub color: Side,
    /// The new name, cut to 40 characters. An empty one clears it.
    #[serde(default)]
    pub name: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct QualityRequest {
    pub quality: Quality,
}

#[derive(Debug, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Verbosity {
    /// `1` adds the board grid, the hint accounts and the fields that never change.
    verbose: Option<String>,
}

/// Reads a switch in a query.
pub fn is_on(switch: Option<&str>) -> bool {
    ["1", "true", "yes", "on"].contains(&switch.unwrap_or_default().trim().to_ascii_lowercase().as_str())
}

impl Verbosity {
    pub fn detail(&self, otherwise: Detail) -> Detail {
        if is_on(self.verbose.as_deref()) { Detail::Verbose } else { otherwise }
    }
}

#[derive(Debug, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AnalysisQuery {
    /// Whose point of view. Default: the side to move.
    #[param(inline)]
    pub color: Option<Side>,
}

keywords! {
    #[derive(Default)]
    pub enum MovesFormat {
        /// One string of UCI moves.
        #[default]
        Compact = "compact",
        /// An object for each move.
        Full = "full",
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct LegalMovesQuery {
    /// Only the moves that start on this square.
    from: Option<String>,
    /// Default `compact`.
    #[param(inline)]
    pub format: MovesFormat,
}

impl LegalMovesQuery {
    pub fn origin(&self) -> Result<Option<Square>, ApiError> {
        let read = |name: &str| {
            let square = name.trim().to_ascii_lowercase().parse();
            square.map_err(|_| {
                ApiError::field("from", format!("{:?} is not a square, such as e2", excerpt(name)))
            })
        };
        self.from.as_deref().map(read).transpose()
    }
}

#[derive(Debug, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WaitQuery {
    /// The side to wait for.
    #[param(inline)]
    pub color: Side,
}

/// How long a long poll may block.
#[derive(Debug, Clone, Copy, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct Patience {
    /// The most seconds to wait, up to 55. Default 25.
    #[serde(deserialize_with = "finite")]
    timeout: f64,
}

impl Default for Patience {
    fn default() -> Self {
        Self { timeout: 25.0 }
    }
}

impl Patience {
    pub const fn seconds(timeout: f64) -> Self {
        Self { timeout }
    }

    pub fn timeout(self) -> Duration {
        Duration::from_secs_f64(self.timeout.clamp(0.0, 55.0))
    }
}

#[derive(Debug, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MovesQuery {
    /// The first ply to list. Default 1.
    #[serde(default, deserialize_with = "within::<_, _, 0, ANY_COUNT>")]
    pub from: Option<usize>,
}

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct TranscriptQuery {
    /// `moves` leaves the comments out. Default `all`.
    #[param(inline)]
    pub include: Include,
    /// `standard` suits other chess tools. Default `readable`.
    #[param(inline)]
    pub format: Format,
    /// `1` adds Stockfish's review: a glyph, a reason and the better line for each marked move.
    pub review: Option<String>,
}

impl TranscriptQuery {
    pub fn answer(&self, game: &Game, review: Option<&crate::Review>) -> Result<String, ApiError> {
        let too_early =
            || ErrorCode::GameInProgress.saying("the game is in progress; its transcript comes when it ends");
        let finished = game.finished().ok_or_else(too_early)?;
        let Some(review) = review else {
            return Ok(super::transcript(finished, self.include, self.format, Vec::new()));
        };
        let mut tree = super::game_tree(finished, self.include, self.format)?;
        review.annotate(&mut tree);
        Ok(tree.write())
    }
}
