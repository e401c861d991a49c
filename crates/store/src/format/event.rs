//! A game's events.

use std::time::Duration;

use game::{
    Adjustment, Amendment, DrawVerdict, Ending, Event, ForfeitReason, Incident, Moment, MoveReport, Notes,
    Score, Text, Usage,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use shakmaty::{Chess, Color, Position};

use super::{
    DatabaseError, exchange::StoredExchange, hint, hint_name, legal_move, level, millis, move_text, older,
    word,
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum StoredEvent {
    Moved {
        #[serde(flatten)]
        noted: NotedMove,
        #[serde(skip_serializing_if = "Option::is_none")]
        left_ms: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        think_ms: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        report: Option<StoredReport>,
        /// Jev's judgement, as formats 2 to 5 stored it.
        #[serde(skip_serializing)]
        judgement: Option<Value>,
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
    /// A change of Jev's strategy, as formats 2 to 5 stored it.
    StrategySet {
        color: String,
        preset: Option<String>,
        weights: Map<String, Value>,
    },
    PlayerAmended {
        color: String,
        argument: Option<String>,
        dropped: Vec<String>,
        options: Vec<(String, String)>,
    },
    Spent {
        color: String,
        usage: Usage,
    },
    Asked(StoredExchange),
    UndoRequested {
        color: String,
    },
    Undone {
        plies: usize,
    },
    DrawOffered {
        color: String,
    },
    DrawJudged {
        color: String,
        verdict: DrawVerdict,
    },
    /// A verdict on a draw offer in formats 2 to 5, where nothing else records what the verdict cost.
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
        #[serde(skip_serializing_if = "Option::is_none")]
        flaw: Option<String>,
    },
    Explained(Incident),
    Lapsed {
        lapse: String,
    },
    Ended {
        status: String,
        winner: Option<String>,
    },
    Adjourned,
    Reopened,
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

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredReport {
    /// The score in centipawns, for White.
    #[serde(skip_serializing_if = "Option::is_none")]
    cp: Option<i32>,
    /// The winner, and the moves that it needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    mate: Option<(String, u32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u8>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    mock: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<Value>,
}

impl StoredReport {
    fn new(MoveReport { score, depth, mock, detail }: MoveReport) -> Self {
        let mate = match score {
            Some(Score::Mate { winner, moves }) => Some((winner.to_string(), moves)),
            _ => None,
        };
        let detail = detail.and_then(|json| serde_json::from_str(&json).ok());
        Self { cp: score.and_then(Score::centipawns), mate, depth, mock, detail }
    }

    fn read(self) -> Result<MoveReport, DatabaseError> {
        let score = match self.mate {
            Some((winner, moves)) => Some(Score::Mate { winner: word(&winner)?, moves }),
            None => self.cp.map(Score::Centipawns),
        };
        let detail = self.detail.map(|detail| detail.to_string().into());
        Ok(MoveReport { score, depth: self.depth, mock: self.mock, detail })
    }
}

impl NotedMove {
    fn new(played: shakmaty::Move, notes: Notes, at: Moment) -> Self {
        Self {
            uci: move_text(played),
            at_ms: at.0,
            chat: notes.chat.map(|text| text.to_string()),
            tactical: notes.tactical.map(|text| text.to_string()),
            strategic: notes.strategic.map(|text| text.to_string()),
        }
    }

    fn read(self, position: &Chess) -> Result<(shakmaty::Move, Notes, Moment), DatabaseError> {
        let notes = Notes::new(self.chat.as_deref(), self.tactical.as_deref(), self.strategic.as_deref());
        Ok((legal_move(position, &self.uci)?, notes, Moment(self.at_ms)))
    }
}

impl From<&Event> for StoredEvent {
    fn from(event: &Event) -> Self {
        let side = |color: Color| color.to_string();
        match event.clone() {
            Event::Moved { played, notes, at, time_left, thought, report } => Self::Moved {
                noted: NotedMove::new(played, notes, at),
                left_ms: time_left.map(millis),
                think_ms: thought.map(millis),
                report: report.map(StoredReport::new),
                judgement: None,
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
            Event::Adjusted(color, Adjustment::Machine(Amendment { argument, dropped, options })) => {
                Self::PlayerAmended { color: side(color), argument, dropped, options }
            }
            Event::Spent(color, usage) => Self::Spent { color: side(color), usage },
            Event::Asked(color, exchange, dialogue) => {
                Self::Asked(StoredExchange::new(color, exchange, &dialogue))
            }
            Event::UndoRequested(color) => Self::UndoRequested { color: side(color) },
            Event::Undone { plies } => Self::Undone { plies },
            Event::DrawOffered(color) => Self::DrawOffered { color: side(color) },
            Event::DrawWeighed(color, verdict) => Self::DrawJudged { color: side(color), verdict },
            Event::DrawDeclined => Self::DrawDeclined,
            Event::Paused => Self::Paused,
            Event::Resumed => Self::Resumed,
            Event::StepOrdered => Self::StepOrdered,
            Event::ClockStarted(at) => Self::ClockStarted { at_ms: at.0 },
            Event::ClockStopped(at) => Self::ClockStopped { at_ms: at.0 },
            Event::Evaluated(Score::Centipawns(centipawns)) => Self::Evaluated { centipawns },
            Event::Evaluated(Score::Mate { winner, moves }) => Self::MateSeen { winner: side(winner), moves },
            Event::Adjourned => Self::Adjourned,
            Event::Reopened => Self::Reopened,
            Event::EvalRead => Self::EvalRead,
            Event::Forfeited(ForfeitReason::NoHint) => Self::HintSkipped,
            Event::Forfeited(ForfeitReason::NoReasoning) => Self::ReasoningSkipped,
            Event::Forfeited(lapse) => Self::Lapsed { lapse: lapse.to_string() },
            Event::Explained(incident) => Self::Explained(Incident::clone(&incident)),
            Event::TrySpent(kind, flaw) => {
                Self::Stumbled { kind: kind.to_string(), flaw: flaw.map(|flaw| flaw.to_string()) }
            }
            Event::Ended(Ending { status, winner }) => {
                Self::Ended { status: status.to_string(), winner: winner.map(side) }
            }
        }
    }
}

impl StoredEvent {
    /// The game's events that this stands for: an event of an older format may stand for two. `position` is the
    /// one in which the event happened.
    pub fn into_events(
        mut self,
        position: &Chess,
    ) -> Result<impl Iterator<Item = Event> + use<>, DatabaseError> {
        let spent = match &mut self {
            Self::Moved { judgement: judgement @ Some(_), report, .. } => {
                let (usage, mock) = older::spending(judgement.as_ref().unwrap_or_default())?;
                *report =
                    Some(StoredReport { cp: None, mate: None, depth: None, mock, detail: judgement.take() });
                Some(Event::Spent(position.turn(), usage))
            }
            Self::DrawWeighed { color, verdict } => Some(Event::Spent(word(color)?, verdict.usage)),
            _ => None,
        };
        Ok(spent.into_iter().chain([self.into_event(position)?]))
    }

    fn into_event(self, position: &Chess) -> Result<Event, DatabaseError> {
        Ok(match self {
            Self::Moved { noted, left_ms, think_ms, report, .. } => {
                let (played, notes, at) = noted.read(position)?;
                Event::Moved {
                    played,
                    notes,
                    at,
                    time_left: left_ms.map(Duration::from_millis),
                    thought: think_ms.map(Duration::from_millis),
                    report: report.map(StoredReport::read).transpose()?,
                }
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
            Self::StrategySet { color, preset, weights } => {
                Event::Adjusted(word(&color)?, Adjustment::Machine(older::amendment(preset, &weights)))
            }
            Self::PlayerAmended { color, argument, dropped, options } => {
                Event::Adjusted(word(&color)?, Adjustment::Machine(Amendment { argument, dropped, options }))
            }
            Self::Spent { color, usage } => Event::Spent(word(&color)?, usage),
            Self::Asked(exchange) => exchange.read()?,
            Self::UndoRequested { color } => Event::UndoRequested(word(&color)?),
            Self::Undone { plies } => Event::Undone { plies },
            Self::DrawOffered { color } => Event::DrawOffered(word(&color)?),
            Self::DrawJudged { color, verdict } | Self::DrawWeighed { color, verdict } => {
                Event::DrawWeighed(word(&color)?, verdict)
            }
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
            Self::Adjourned => Event::Adjourned,
            Self::Reopened => Event::Reopened,
            Self::EvalRead => Event::EvalRead,
            Self::HintSkipped => Event::Forfeited(ForfeitReason::NoHint),
            Self::ReasoningSkipped => Event::Forfeited(ForfeitReason::NoReasoning),
            Self::Explained(incident) => Event::Explained(incident.into()),
            Self::Lapsed { lapse } => Event::Forfeited(word(&lapse)?),
            Self::Stumbled { kind, flaw } => {
                Event::TrySpent(word(&kind)?, flaw.as_deref().map(word).transpose()?)
            }
            Self::Ended { status, winner } => Event::Ended(Ending {
                status: word(&status)?,
                winner: winner.as_deref().map(word).transpose()?,
            }),
        })
    }
}
