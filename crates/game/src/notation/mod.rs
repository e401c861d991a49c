//! Reading moves as people and models type them: generously, but never by guessing.

mod continuation;
mod explain;
mod mentions;
mod pattern;
mod reply;
pub(crate) mod write;

pub use continuation::FirstMove;
pub use explain::Flaw;
use pattern::{MoveReadings, Pattern};
pub use reply::read_reply;
use shakmaty::{Chess, Move, Position, Role, Square};
pub use write::{endpoints, legal_line, move_number, numbered_line, role_name, san, uci};

use super::excerpt;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("{0:?} is not a move; send one move in UCI (e2e4, e7e8q) or SAN (e4, Nf3, O-O)")]
    Unreadable(String),
    #[error("{typed} is not legal: {why}")]
    Illegal { typed: String, flaw: Flaw, why: String },
    #[error("{typed} is ambiguous: it could be {}", candidates.join(" or "))]
    Ambiguous { typed: String, candidates: Vec<String> },
    #[error("{typed} promotes a pawn: name the new piece, as in {example} (q, r, b or n)")]
    PromotionRequired { typed: String, example: String },
}

impl MoveError {
    pub fn flaw(&self) -> Option<Flaw> {
        if let Self::Illegal { flaw, .. } = self { Some(*flaw) } else { None }
    }

    /// The fault, in words that tell nothing of the position or of its legal moves.
    pub fn without_help(&self) -> String {
        match self {
            Self::Unreadable(_) => self.to_string(),
            Self::Illegal { typed, .. } => format!("{typed} is not legal in this position"),
            Self::Ambiguous { typed, .. } => {
                format!("{typed} is ambiguous: name the square that the piece starts from")
            }
            Self::PromotionRequired { typed, .. } => format!("{typed} promotes a pawn: name the new piece"),
        }
    }
}

/// The one legal move that `text` names.
///
/// ```
/// use game::notation::{read_move, uci};
///
/// let position = shakmaty::Chess::default();
/// assert_eq!(read_move(&position, "1. nf3!").map(|played| uci(&position, played)), Ok("g1f3".into()));
/// assert!(read_move(&position, "e4 or d4").is_err());
/// ```
pub fn read_move(position: &Chess, text: &str) -> Result<Move, MoveError> {
    let typed = excerpt(text);
    let patterns = match MoveReadings::of(text).ok_or_else(|| MoveError::Unreadable(typed.clone()))? {
        MoveReadings::Plain(pattern) => vec![pattern],
        MoveReadings::Either(first, second) => vec![first, second],
        MoveReadings::Preferably(first, second) => {
            let only_second_fits = first.movers(position).is_empty() && second.movers(position).any();
            vec![if only_second_fits { second } else { first }]
        }
    };

    let mut found = position.legal_moves();
    found.retain(|&mut candidate| patterns.iter().any(|pattern| pattern.matches(candidate)));
    let mut routes = found.clone();
    routes.retain(|route| route.promotion().is_none_or(|role| role == Role::Queen));

    match (found.as_slice(), routes.as_slice()) {
        ([only], _) => Ok(*only),
        ([], _) => {
            let (flaw, why) = explain::why_illegal(position, patterns[0]);
            Err(MoveError::Illegal { typed, flaw, why })
        }
        (_, [queening]) => Err(MoveError::PromotionRequired { typed, example: uci(position, *queening) }),
        (several, _) => {
            let name =
                |&candidate: &Move| format!("{} ({})", san(position, candidate), uci(position, candidate));
            Err(MoveError::Ambiguous { typed, candidates: several.iter().map(name).collect() })
        }
    }
}

/// The legal moves that carrying a piece from `from` to `to` can mean: four for a promotion.
pub fn moves_between(position: &Chess, from: Square, to: Square) -> Vec<Move> {
    let pattern = Pattern::between(from, to);
    position.legal_moves().into_iter().filter(|&candidate| pattern.matches(candidate)).collect()
}
