//! What the analysis board asks the server, and is told.

use game::{PlayerSpec, Usage, Variant, notation::legal_line, pgn::Imported, read_fen_as};
use jev::Judgement;
use serde::{Deserialize, Serialize};

use crate::{ApiError, ErrorCode, ReviewedPly, Try};

/// A position, given as a start and the moves that lead from there.
#[derive(Debug, Clone, Deserialize)]
pub struct StudyLine {
    pub fen: String,
    #[serde(default)]
    pub variant: Variant,
    /// The moves from `fen`, in UCI.
    #[serde(default)]
    pub moves: String,
}

impl StudyLine {
    pub fn read(&self) -> Result<Imported, ApiError> {
        let start =
            read_fen_as(&self.fen, self.variant).map_err(|error| ErrorCode::InvalidFen.saying(error))?;
        let moves = legal_line(&start, self.moves.split_whitespace().map_while(|uci| uci.parse().ok()));
        if moves.len() < self.moves.split_whitespace().count() {
            return Err(
                ErrorCode::IllegalMove.saying(format!("move {} of the line is not legal", moves.len() + 1))
            );
        }
        Ok(Imported { start, moves, ..Imported::default() })
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Consulted {
    /// The player to ask for a move. Without one, Stockfish judges the line's last move.
    pub player: Option<PlayerSpec>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct EngineNews {
    pub depth: u8,
    /// The engine's lines, best first.
    pub lines: Vec<EngineLine>,
    pub is_last: bool,
    pub refusal: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EngineLine {
    /// The score for White, as `+0.34` or `#-2`.
    pub score: String,
    /// The line's moves, as `21. Nf3 Nc6 22. d4`.
    pub text: String,
    pub uci: String,
}

/// A move that people would play, as Maia predicts it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HumanMove {
    pub san: String,
    pub uci: String,
    pub percent: u8,
}

/// A player's answer for one position.
#[derive(Debug, Clone, Default)]
pub struct Opinion {
    pub player: String,
    /// The player's move, in SAN and in UCI.
    pub played: Option<(String, String)>,
    /// Why there is no move, or no verdict.
    pub fault: Option<String>,
    /// The player's own score for White, and the depth of its search.
    pub search: Option<(String, u8)>,
    pub tries: Vec<Try>,
    pub judgement: Option<Judgement>,
    pub usage: Usage,
    pub verdict: Option<ReviewedPly>,
}

/// An opinion, or the verdict on a person's try, as the server has written it for the page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Consultation {
    pub html: String,
    /// The player's move.
    pub uci: Option<String>,
    pub is_good: bool,
}
