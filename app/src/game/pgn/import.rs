//! Reading one game as people save or paste it.

use shakmaty::{Chess, Move, Position};

use super::tokens::{Token, tokenize};
use crate::game::{
    FenError, Setup, excerpt,
    notation::{MoveError, read_move},
    read_fen,
};

/// The most bytes that a PGN may have.
pub const LONGEST: usize = 512 * 1024;

#[derive(Debug, Clone)]
pub struct Imported {
    pub start: Chess,
    pub moves: Vec<Move>,
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum PgnError {
    #[error("it is longer than {} KiB or {} plies", LONGEST / 1024, Setup::MOST_PLIES)]
    TooLong,
    #[error("it holds no game: no moves and no tags")]
    Empty,
    #[error("it holds several games; send one game at a time")]
    SeveralGames,
    #[error("it has a {0:?} without its partner")]
    Unbalanced(char),
    #[error("its Variant tag says {0:?}, and only standard chess is played here")]
    Variant(String),
    #[error("in its FEN tag, {0}")]
    Fen(#[from] FenError),
    #[error("at move {number}{dots} {error}")]
    Move { number: u32, dots: &'static str, error: MoveError },
}

pub fn read(text: &str) -> Result<Imported, PgnError> {
    if text.len() > LONGEST {
        return Err(PgnError::TooLong);
    }
    let tokens = tokenize(text)?;
    if tokens.is_empty() {
        return Err(PgnError::Empty);
    }
    let mut start = Chess::default();
    let mut position = start.clone();
    let mut moves = Vec::new();
    let mut ended = false;
    for token in tokens {
        match token {
            Token::Result => ended = true,
            _ if ended => return Err(PgnError::SeveralGames),
            Token::Tag { .. } if !moves.is_empty() => return Err(PgnError::SeveralGames),
            Token::Tag { name, value } if name.eq_ignore_ascii_case("FEN") => {
                start = read_fen(value)?;
                position = start.clone();
            }
            Token::Tag { name, value } if name.eq_ignore_ascii_case("Variant") && !is_standard(value) => {
                return Err(PgnError::Variant(excerpt(value)));
            }
            Token::MoveOne if moves.len() >= 2 => return Err(PgnError::SeveralGames),
            Token::Tag { .. } | Token::MoveOne => {}
            Token::Move(_) if moves.len() == Setup::MOST_PLIES => return Err(PgnError::TooLong),
            Token::Move(typed) => {
                let (number, dots) = (position.fullmoves().get(), position.turn().fold_wb(".", "..."));
                let played =
                    read_move(&position, typed).map_err(|error| PgnError::Move { number, dots, error })?;
                position.play_unchecked(played);
                moves.push(played);
            }
        }
    }
    Ok(Imported { start, moves })
}

fn is_standard(variant: &str) -> bool {
    ["", "?", "standard", "chess", "normal", "from position"].contains(&variant.to_lowercase().as_str())
}
