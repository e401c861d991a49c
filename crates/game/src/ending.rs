//! The ways in which a game ends.

use shakmaty::Color;

use crate::keywords;

keywords! {
    pub enum Status {
        NotStarted = "not_started",
        InProgress = "in_progress",
        Checkmate = "checkmate",
        Stalemate = "stalemate",
        InsufficientMaterial = "draw_insufficient_material",
        FiftyMoves = "draw_claimable_50_moves",
        Repetition = "draw_claimable_threefold_repetition",
        DrawAgreed = "draw_agreed",
        Adjudicated = "adjudicated",
        Resigned = "resigned",
        Forfeited = "forfeited",
        Timeout = "timeout",
        Aborted = "aborted",
        /// Only a puzzle ends in these two ways.
        Solved = "solved",
        Missed = "missed",
    }
}

impl Status {
    pub fn is_over(self) -> bool {
        !matches!(self, Self::NotStarted | Self::InProgress)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    pub status: Status,
    pub winner: Option<Color>,
}

impl Ending {
    pub(super) fn won(status: Status, winner: Color) -> Self {
        Self { status, winner: Some(winner) }
    }

    pub(super) fn level(status: Status) -> Self {
        Self { status, winner: None }
    }

    /// The result as PGN writes it.
    pub fn result(self) -> &'static str {
        match self.winner {
            Some(winner) => winner.fold_wb("1-0", "0-1"),
            None if self.status == Status::Aborted => "*",
            None => "1/2-1/2",
        }
    }
}

keywords! {
    /// Why a side forfeited: a trainee's skipped duty, or a failure in a match.
    pub enum ForfeitReason {
        NoHint = "no_hint",
        NoReasoning = "no_reasoning",
        OutOfTries = "out_of_tries",
        Deadline = "missed_deadline",
        Crash = "crash",
        Stall = "stall",
        IllegalMove = "illegal_move",
    }
}

impl ForfeitReason {
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoHint => "no phone-a-friend call before this move, despite having queries left",
            Self::NoReasoning => "tactical_reasoning and strategic_reasoning are both required",
            Self::OutOfTries => "no legal move within the tries",
            Self::Deadline => "no move by the deadline",
            Self::Crash => "the engine crashed",
            Self::Stall => "the engine stopped answering",
            Self::IllegalMove => "the engine played an illegal move",
        }
    }
}
