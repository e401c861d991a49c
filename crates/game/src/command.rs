//! What can be asked of a game.

use shakmaty::{Color, Move};

use super::{
    Adjustment, BadMove, DrawVerdict, ForfeitReason, Hint, Incident, Moment, MoveReport, Notes, Score,
};
use crate::keywords;

#[derive(Debug, Clone)]
pub enum Command {
    /// A move as a person or an agent typed it.
    Play {
        text: String,
        notes: Notes,
        guard: Guard,
        door: Door,
    },
    /// The move that the machine on move has found, and its account of it.
    Reply(Move, MoveReport),
    /// The machine on move has answered, but with no legal move.
    SpendTry(BadMove),
    /// Does nothing, but is refused once the game has moved on.
    Check(Guard),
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
    /// Aborts a game of a run that has stopped, and keeps its secrets, since it may go on.
    Adjourn,
    /// Lets an aborted game of a run go on from the same move.
    Reopen,
    /// A match's referee finds against the side to move, unless it has moved since.
    Forfeit(ForfeitReason, Guard),
    /// Records what is known of an engine that is about to lose by its own fault.
    Explain(Box<Incident>),
    /// A match's referee names the winner, or none.
    Adjudicate(Option<Color>),
    Undo(Color),
    Draw(Color, DrawAction),
    /// Records the grounds on which a machine is about to answer a draw offer.
    WeighDraw(Color, DrawVerdict),
    Pause,
    Resume,
    /// Pauses two machines after one more move.
    Step,
    /// The side to move can begin: a machine is not charged for waiting on a process.
    StartClock,
    /// The side to move is held up through no fault of its own, and is charged no further than `until`.
    StopClock {
        until: Moment,
    },
    /// Ends the game if the side to move is out of time.
    CallFlag,
    /// The eval bar's reading of the current position.
    RecordEval(Score),
    /// A client other than a browser looked at the eval bar.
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
    /// The ply number that the new move would get.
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
