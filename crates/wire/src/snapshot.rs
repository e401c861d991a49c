//! A game at one instant, from which every view of it is built.

use game::{Game, Moment};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{EvalSource, GameId, Quality, Role, Side};

#[derive(Debug, Clone)]
pub struct Snapshot {
    pub id: GameId,
    pub game: Game,
    /// How many events the game has had.
    pub revision: u64,
    /// When the machine on move began, or will begin, to think.
    pub thinking_since: Option<Moment>,
    /// Why the machine on move has not moved.
    pub engine_error: Option<String>,
    /// Asking the machine on move again is unlikely to help.
    pub is_stuck: bool,
    pub quality: Quality,
    pub eval_error: Option<String>,
    pub eval_source: Option<EvalSource>,
    pub rematch: Option<Rematch>,
}

// This JSON is stored with its game, so a released name never changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rematch {
    /// One of two people has offered a rematch, and waits for the other.
    OfferedBy(Side),
    /// The rematch has begun, with the colours swapped. Each token of a private game keeps its holder's seat there.
    Game(GameId),
    /// This game is the rematch of that one.
    Of(GameId),
}

/// Who looks at a game, and when.
#[derive(Debug, Clone, Copy)]
pub struct Audience {
    /// What the viewer's token stands for, in a private game.
    pub role: Option<Role>,
    /// The present time by the clock that the game goes by, which never jumps.
    pub now: Moment,
    pub date: Moment,
}
