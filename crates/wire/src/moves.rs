//! Moves: played, suggested and legal.

use std::{collections::BTreeMap, fmt};

use game::{
    Finished, Game, Ply, Proposal, SeatKind,
    notation::{endpoints, san, uci},
};
use jev::Judgement;
use serde::{Deserialize, Serialize};
use shakmaty::{Color, Move, Square};
use utoipa::ToSchema;

use super::{MovesFormat, Side, Try, judgement};

pub(super) fn owned(text: Option<&str>) -> Option<String> {
    text.map(str::to_owned)
}

/// A played move, as everyone may see it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LogEntry {
    pub ply: usize,
    pub color: Side,
    pub uci: String,
    pub san: String,
    #[schema(value_type = String)]
    pub by: SeatKind,
    /// The mover's name at the time.
    pub name: Option<String>,
    /// When the move was made, in seconds since the Unix epoch.
    pub ts: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat: Option<String>,
    /// What a centaur's agent said with this move, if `chat` is its person's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_chat: Option<String>,
    /// A mock stood in for Jev's judge or planner.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mock: bool,
}

impl From<&Ply> for LogEntry {
    fn from(ply: &Ply) -> Self {
        Self {
            ply: ply.number,
            color: ply.color.into(),
            uci: ply.uci.to_string(),
            san: ply.san.to_string(),
            by: ply.by,
            name: owned(ply.name.as_deref()),
            ts: ply.at.epoch_seconds(),
            chat: ply.chat().map(ToString::to_string),
            agent_chat: owned(ply.agent_chat.as_deref()),
            mock: ply.is_mock(),
        }
    }
}

/// Writes the move as `white e4 (e2e4) by Ada  "Good luck"`.
impl fmt::Display for LogEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { color, san, uci, name, by, chat, mock, .. } = self;
        write!(f, "{color} {san} ({uci}) by {}", name.as_deref().unwrap_or(by.as_str()))?;
        if *mock {
            f.write_str(" (mock)")?;
        }
        if let Some(chat) = chat {
            write!(f, "  \"{chat}\"")?;
        }
        Ok(())
    }
}

/// A played move and, once the game is over, what was kept back about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Recorded {
    #[serde(flatten)]
    pub entry: LogEntry,
    #[serde(flatten)]
    pub hindsight: Hindsight,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Hindsight {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tactical_reasoning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategic_reasoning: Option<String>,
    /// The eval bar's reading after the move, as `+0.34` or `#-2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    /// The suggestion that a centaur's person passed over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Suggestion>,
}

impl Hindsight {
    fn of(finished: Finished, ply: &Ply) -> Self {
        let notes = finished.notes(ply);
        Self {
            tactical_reasoning: owned(notes.tactical.as_deref()),
            strategic_reasoning: owned(notes.strategic.as_deref()),
            score: finished.eval(ply).map(|score| score.to_string()),
            overridden: finished.overridden(ply).map(Suggestion::from),
        }
    }
}

impl Recorded {
    fn of(game: &Game, ply: &Ply) -> Self {
        let hindsight = game.finished().map(|finished| Hindsight::of(finished, ply));
        Self { entry: ply.into(), hindsight: hindsight.unwrap_or_default() }
    }

    /// The log without its first `skipped` plies.
    pub(super) fn after(game: &Game, skipped: usize) -> Vec<Self> {
        game.log().after(skipped).map(|ply| Self::of(game, ply)).collect()
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct MoveList {
    pub moves: Vec<Explained>,
    /// A model's tries that led to no move of the log: those of this turn, of a forfeit, or of a move taken back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_tries: Vec<Try>,
}

/// A move with its judgement and tries. A judgement is too large for every state, so only the list of moves has it.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Explained {
    #[serde(flatten)]
    pub recorded: Recorded,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judgement: Option<Judgement>,
    /// A model's tries, the last of which gave the move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tries: Vec<Try>,
}

impl MoveList {
    /// The log without its first `skipped` plies.
    pub fn after(game: &Game, skipped: usize) -> Self {
        let mut turns = BTreeMap::<_, Vec<_>>::new();
        for asked in game.asked().filter(|asked| asked.exchange.ply > skipped) {
            turns.entry((asked.exchange.ply, asked.exchange.turn)).or_default().push(Try::of(game, asked));
        }

        let explain = |ply: &Ply| {
            let last_turn = turns.range(..(ply.number + 1, 0)).next_back().map(|(&turn, _)| turn);
            let tries =
                last_turn.filter(|&(number, _)| number == ply.number).and_then(|turn| turns.remove(&turn));
            Explained {
                recorded: Recorded::of(game, ply),
                judgement: judgement(game, ply),
                tries: tries.unwrap_or_default(),
            }
        };
        Self {
            moves: game.log().after(skipped).map(explain).collect(),
            other_tries: turns.into_values().flatten().collect(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Suggestion {
    pub uci: String,
    pub san: String,
    #[schema(value_type = String)]
    pub by: SeatKind,
    pub name: Option<String>,
    pub ts: f64,
    pub tactical_reasoning: Option<String>,
    pub strategic_reasoning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat: Option<String>,
}

impl From<&Proposal> for Suggestion {
    fn from(proposal: &Proposal) -> Self {
        Self {
            uci: proposal.uci.to_string(),
            san: proposal.san.to_string(),
            by: SeatKind::Centaur,
            name: owned(proposal.name.as_deref()),
            ts: proposal.at.epoch_seconds(),
            tactical_reasoning: owned(proposal.notes.tactical.as_deref()),
            strategic_reasoning: owned(proposal.notes.strategic.as_deref()),
            chat: owned(proposal.notes.chat.as_deref()),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SuggestionFate {
    pub san: String,
    pub accepted: bool,
    /// The move that the person made.
    pub played: String,
}

impl SuggestionFate {
    pub(super) fn of(game: &Game, color: Color) -> Option<Self> {
        let ply = game.log().last_by(color)?;
        let suggested = ply.suggestion()?;
        Some(Self { san: suggested.to_string(), accepted: suggested == ply.san, played: ply.san.to_string() })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LegalMoves {
    moves: Listing,
    count: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
enum Listing {
    Compact(String),
    Full(Vec<LegalMove>),
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
struct LegalMove {
    uci: String,
    san: String,
    from: String,
    to: String,
    promotion: Option<char>,
}

impl LegalMoves {
    pub fn of(game: &Game, origin: Option<Square>, format: MovesFormat) -> Self {
        let mut legal = game.legal_moves();
        legal.retain(|candidate| origin.is_none() || candidate.from() == origin);
        let in_full = |candidate: Move| {
            let (from, to) = endpoints(candidate);
            let to = if game.variant().is_standard() { to } else { candidate.to() };
            LegalMove {
                uci: uci(game.position(), candidate),
                san: san(game.position(), candidate),
                from: from.to_string(),
                to: to.to_string(),
                promotion: candidate.promotion().map(|role| role.char()),
            }
        };
        let count = legal.len();
        let moves = match format {
            MovesFormat::Compact => Listing::Compact(
                legal.into_iter().map(|legal| uci(game.position(), legal)).collect::<Vec<_>>().join(" "),
            ),
            MovesFormat::Full => Listing::Full(legal.into_iter().map(in_full).collect()),
        };
        Self { moves, count }
    }
}
