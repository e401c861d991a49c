//! What has happened in a game.

use std::{sync::Arc, time::Duration};

use shakmaty::{Color, Move, san::SanPlus, uci::UciMove};

use super::{
    Adjustment, BadMove, Chat, Dialogue, DrawVerdict, Ending, Exchange, ForfeitReason, Hint, Incident,
    Moment, MoveReport, Name, Reasoning, Score, Usage,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// A move was played. `time_left` is the mover's remaining time, increment included.
    Moved {
        played: Move,
        notes: Notes,
        at: Moment,
        time_left: Option<Duration>,
        thought: Option<Duration>,
        report: Option<MoveReport>,
    },
    Suggested {
        suggested: Move,
        notes: Notes,
        at: Moment,
    },
    HintSpent(Hint),
    HintWaived,
    Adjusted(Color, Adjustment),
    UndoRequested(Color),
    /// The log was cut back to this length.
    Undone {
        plies: usize,
    },
    DrawOffered(Color),
    DrawWeighed(Color, DrawVerdict),
    /// A model has answered a request of this seat's. It may come at any time, even after the end.
    Spent(Color, Usage),
    /// The model that plays this seat has answered. Like `Spent`, this may come at any time.
    Asked(Color, Exchange, Arc<Dialogue>),
    DrawDeclined,
    Paused,
    Resumed,
    StepOrdered,
    ClockStarted(Moment),
    ClockStopped(Moment),
    Evaluated(Score),
    EvalRead,
    TrySpent(BadMove, Option<crate::notation::Flaw>),
    Explained(Arc<Incident>),
    Forfeited(ForfeitReason),
    Ended(Ending),
    /// Follows `Ended` if the game may be reopened.
    Adjourned,
    Reopened,
}

impl Event {
    /// The side that has paid and what it used, if this event records a request to a model.
    pub fn spending(&self) -> Option<(Color, Usage)> {
        match self {
            Self::Spent(color, usage) | Self::Asked(color, Exchange { usage, .. }, _) => {
                Some((*color, *usage))
            }
            _ => None,
        }
    }

    /// The version of the seat's model that answered.
    pub fn model(&self) -> Option<&str> {
        let Self::Asked(_, exchange, _) = self else { return None };
        Some(exchange.model.as_str()).filter(|model| !model.is_empty())
    }

    /// Writes the date into a move or a suggestion, and the thinking time into a move. The rules go by a clock that
    /// never jumps, so only whoever keeps the game knows these.
    pub fn stamp(&mut self, date: Moment, turn_took: Duration) {
        match self {
            Self::Moved { at, thought, .. } => {
                *at = date;
                *thought = Some(turn_took);
            }
            Self::Suggested { at, .. } => *at = date,
            _ => {}
        }
    }
}

/// The words that come with a move. Chat is public; the reasoning is secret until the game ends.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Notes {
    pub chat: Option<Chat>,
    pub tactical: Option<Reasoning>,
    pub strategic: Option<Reasoning>,
}

impl Notes {
    pub fn new(chat: Option<&str>, tactical: Option<&str>, strategic: Option<&str>) -> Self {
        Self {
            chat: chat.and_then(Chat::new),
            tactical: tactical.and_then(Reasoning::new),
            strategic: strategic.and_then(Reasoning::new),
        }
    }

    pub(super) fn has_reasoning(&self) -> bool {
        self.tactical.is_some() && self.strategic.is_some()
    }

    /// These notes, with their gaps filled from `other`.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            chat: self.chat.or(other.chat),
            tactical: self.tactical.or(other.tactical),
            strategic: self.strategic.or(other.strategic),
        }
    }
}

/// A move that a centaur's agent has suggested.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Proposal {
    pub suggested: Move,
    pub san: SanPlus,
    pub uci: UciMove,
    pub name: Option<Name>,
    pub notes: Notes,
    pub at: Moment,
}
