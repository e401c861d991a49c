//! What can be asked of a game.

use std::sync::Arc;

use jev::{DrawVerdict, Judgement};
use shakmaty::{Color, Move};
use vocabulary::keywords;

use super::{Adjustment, Hint, Lapse, Moment, Notes, Score};

#[derive(Debug, Clone)]
pub enum Command {
    /// A move as a person or an agent typed it.
    Play {
        text: String,
        notes: Notes,
        guard: Guard,
        door: Door,
    },
    /// The move that the machine on move has found, and Jev's account of it.
    Reply(Move, Option<Arc<Judgement>>),
    Suggest {
        text: String,
        notes: Notes,
        guard: Guard,
    },
    /// Charges a hint that an engine has answered.
    SpendHint {
        hint: Hint,
        guard: Guard,
    },
    /// Records that a hint could not be given, which frees a trainee from asking.
    WaiveHint {
        guard: Guard,
    },
    Adjust(Color, Adjustment),
    Resign(Color),
    Abort,
    /// A match's referee finds against the side to move, unless it has moved since.
    Forfeit(Lapse, Guard),
    /// A match's referee names the winner, or none.
    Adjudicate(Option<Color>),
    Undo(Color),
    Draw(Color, DrawAction),
    /// Records the grounds on which Jev is about to answer a draw offer.
    WeighDraw(Color, DrawVerdict),
    Pause,
    Resume,
    /// Pauses two machines after one more move.
    Step,
    /// A machine has begun to search: it is not charged for waiting on a process.
    StartClock,
    /// A machine cannot search.
    StopClock,
    /// The server is back. The time since it was last known to be up is charged to no one.
    Recover {
        last_alive: Moment,
    },
    /// Ends the game if the side to move is out of time.
    CallFlag,
    /// The eval bar's reading of the current position.
    RecordEval(Score),
    /// A client that is no browser looked at the eval bar.
    NoteEvalRead,
}

/// Where a move came in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Door {
    Api,
    Board,
}

/// What the caller believes about the game, so that a late or repeated request does no harm.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Guard {
    pub color: Option<Color>,
    /// The number that the new move would get.
    pub ply: Option<usize>,
}

keywords! {
    pub enum DrawAction {
        Offer = "offer",
        Accept = "accept",
        Decline = "decline",
    }
}

keywords! {
    /// What one side can ask the other to agree to.
    pub enum Offer {
        Draw = "draw",
        Undo = "undo",
    }
}
