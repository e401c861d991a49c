//! A game's events.

use std::{sync::Arc, time::Duration};

use app::game::{Adjustment, Ending, Event, Lapse, Moment, Notes, Score, Text, notation::uci};
use jev::{Amendment, DrawVerdict, Judgement, PerSignal, Preset};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color};

use super::{Fault, hint, hint_name, legal_move, level, millis, word};

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum StoredEvent {
    Moved {
        #[serde(flatten)]
        noted: NotedMove,
        #[serde(skip_serializing_if = "Option::is_none")]
        left_ms: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        judgement: Option<Arc<Judgement>>,
    },
    Suggested(NotedMove),
    HintSpent {
        hint: String,
    },
    HintWaived,
    Named {
        color: String,
        name: Option<String>,
    },
    LevelSet {
        color: String,
        level: u8,
    },
    EngineSet {
        color: String,
        engine: String,
    },
    StrategySet {
        color: String,
        preset: Option<Preset>,
        weights: Box<PerSignal>,
    },
    UndoRequested {
        color: String,
    },
    Undone {
        plies: usize,
    },
    DrawOffered {
        color: String,
    },
    DrawWeighed {
        color: String,
        verdict: DrawVerdict,
    },
    DrawDeclined,
    Paused,
    Resumed,
    StepOrdered,
    ClockStarted {
        at_ms: u64,
    },
    ClockStopped {
        at_ms: u64,
    },
    Evaluated {
        centipawns: i32,
    },
    MateSeen {
        winner: String,
        moves: u32,
    },
    EvalRead,
    HintSkipped,
    ReasoningSkipped,
    Stumbled {
        kind: String,
    },
    Lapsed {
        lapse: String,
    },
    Ended {
        status: String,
        winner: Option<String>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NotedMove {
    uci: String,
    at_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    chat: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tactical: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategic: Option<String>,
}

impl NotedMove {
    fn new(played: shakmaty::Move, notes: Notes, at: Moment) -> Self {
        Self {
            uci: uci(played),
            at_ms: at.0,
            chat: notes.chat.map(|text| text.to_string()),
            tactical: notes.tactical.map(|text| text.to_string()),
            strategic: notes.strategic.map(|text| text.to_string()),
        }
    }

    fn read(self, position: &Chess) -> Result<(shakmaty::Move, Notes, Moment), Fault> {
        let notes = Notes::new(self.chat.as_deref(), self.tactical.as_deref(), self.strategic.as_deref());
        Ok((legal_move(position, &self.uci)?, notes, Moment(self.at_ms)))
    }
}

impl From<&Event> for StoredEvent {
    fn from(event: &Event) -> Self {
        let side = |color: Color| color.to_string();
        match event.clone() {
            Event::Moved { played, notes, at, time_left, judgement } => Self::Moved {
                noted: NotedMove::new(played, notes, at),
                left_ms: time_left.map(millis),
                judgement,
            },
            Event::Suggested { suggested, notes, at } => {
                Self::Suggested(NotedMove::new(suggested, notes, at))
            }
            Event::HintSpent(hint) => Self::HintSpent { hint: hint_name(hint).into() },
            Event::HintWaived => Self::HintWaived,
            Event::Adjusted(color, Adjustment::Name(name)) => {
                Self::Named { color: side(color), name: name.map(|name| name.to_string()) }
            }
            Event::Adjusted(color, Adjustment::Level(level)) => {
                Self::LevelSet { color: side(color), level: level.get() }
            }
            Event::Adjusted(color, Adjustment::Engine(engine)) => {
                Self::EngineSet { color: side(color), engine: engine.to_string() }
            }
            Event::Adjusted(color, Adjustment::Strategy(change)) => Self::StrategySet {
                color: side(color),
                preset: change.preset,
                weights: change.weights.into(),
            },
            Event::UndoRequested(color) => Self::UndoRequested { color: side(color) },
            Event::Undone { plies } => Self::Undone { plies },
            Event::DrawOffered(color) => Self::DrawOffered { color: side(color) },
            Event::DrawWeighed(color, verdict) => Self::DrawWeighed { color: side(color), verdict },
            Event::DrawDeclined => Self::DrawDeclined,
            Event::Paused => Self::Paused,
            Event::Resumed => Self::Resumed,
            Event::StepOrdered => Self::StepOrdered,
            Event::ClockStarted(at) => Self::ClockStarted { at_ms: at.0 },
            Event::ClockStopped(at) => Self::ClockStopped { at_ms: at.0 },
            Event::Evaluated(Score::Centipawns(centipawns)) => Self::Evaluated { centipawns },
            Event::Evaluated(Score::Mate { winner, moves }) => Self::MateSeen { winner: side(winner), moves },
            Event::EvalRead => Self::EvalRead,
            Event::Lapsed(Lapse::NoHint) => Self::HintSkipped,
            Event::Lapsed(Lapse::NoReasoning) => Self::ReasoningSkipped,
            Event::Lapsed(lapse) => Self::Lapsed { lapse: lapse.to_string() },
            Event::Stumbled(kind) => Self::Stumbled { kind: kind.to_string() },
            Event::Ended(Ending { status, winner }) => {
                Self::Ended { status: status.to_string(), winner: winner.map(side) }
            }
        }
    }
}

impl StoredEvent {
    /// `position` is the one in which the event happened.
    pub fn into_event(self, position: &Chess) -> Result<Event, Fault> {
        Ok(match self {
            Self::Moved { noted, left_ms, judgement } => {
                let (played, notes, at) = noted.read(position)?;
                Event::Moved { played, notes, at, time_left: left_ms.map(Duration::from_millis), judgement }
            }
            Self::Suggested(noted) => {
                let (suggested, notes, at) = noted.read(position)?;
                Event::Suggested { suggested, notes, at }
            }
            Self::HintSpent { hint: name } => Event::HintSpent(hint(&name)?),
            Self::HintWaived => Event::HintWaived,
            Self::Named { color, name } => {
                Event::Adjusted(word(&color)?, Adjustment::Name(name.as_deref().and_then(Text::new)))
            }
            Self::LevelSet { color, level: number } => {
                Event::Adjusted(word(&color)?, Adjustment::Level(level(number)?))
            }
            Self::EngineSet { color, engine } => {
                Event::Adjusted(word(&color)?, Adjustment::Engine(word(&engine)?))
            }
            Self::StrategySet { color, preset, weights } => Event::Adjusted(
                word(&color)?,
                Adjustment::Strategy(Amendment { preset, weights: *weights }.into()),
            ),
            Self::UndoRequested { color } => Event::UndoRequested(word(&color)?),
            Self::Undone { plies } => Event::Undone { plies },
            Self::DrawOffered { color } => Event::DrawOffered(word(&color)?),
            Self::DrawWeighed { color, verdict } => Event::DrawWeighed(word(&color)?, verdict),
            Self::DrawDeclined => Event::DrawDeclined,
            Self::Paused => Event::Paused,
            Self::Resumed => Event::Resumed,
            Self::StepOrdered => Event::StepOrdered,
            Self::ClockStarted { at_ms } => Event::ClockStarted(Moment(at_ms)),
            Self::ClockStopped { at_ms } => Event::ClockStopped(Moment(at_ms)),
            Self::Evaluated { centipawns } => Event::Evaluated(Score::Centipawns(centipawns)),
            Self::MateSeen { winner, moves } => {
                Event::Evaluated(Score::Mate { winner: word(&winner)?, moves })
            }
            Self::EvalRead => Event::EvalRead,
            Self::HintSkipped => Event::Lapsed(Lapse::NoHint),
            Self::ReasoningSkipped => Event::Lapsed(Lapse::NoReasoning),
            Self::Lapsed { lapse } => Event::Lapsed(word(&lapse)?),
            Self::Stumbled { kind } => Event::Stumbled(word(&kind)?),
            Self::Ended { status, winner } => Event::Ended(Ending {
                status: word(&status)?,
                winner: winner.as_deref().map(word).transpose()?,
            }),
        })
    }
}
