//! A game at one instant, from which every view of it is built.

use game::{Game, Moment};

use super::{EvalSource, GameId, Quality, Role};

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
    /// Trying again is unlikely to help.
    pub is_stuck: bool,
    pub quality: Quality,
    pub eval_error: Option<String>,
    pub eval_source: Option<EvalSource>,
}

/// Who looks at a game, and when.
#[derive(Debug, Clone, Copy)]
pub struct Audience {
    /// What the viewer's token stands for, in a private game.
    pub role: Option<Role>,
    /// By the clock that the game goes by, which never jumps.
    pub now: Moment,
    pub date: Moment,
}
