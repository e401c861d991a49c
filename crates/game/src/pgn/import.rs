//! Reading games as people save or paste them.

use shakmaty::{ByColor, Chess, Color, Move, Position};

use super::tokens::{Token, tokenize};
use crate::{
    FenError, Name, Setup, color_name, excerpt,
    notation::{MoveError, read_move},
    read_fen,
};

/// The most bytes that a PGN may have.
pub const LONGEST: usize = 512 * 1024;

#[derive(Debug, Clone, Default)]
pub struct Imported {
    pub start: Chess,
    pub moves: Vec<Move>,
    /// One for each move, most of them empty.
    pub comments: Vec<String>,
    pub players: ByColor<Option<Name>>,
    /// Names and values.
    pub tags: Vec<(String, String)>,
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

/// The one game of `text`.
pub fn read(text: &str) -> Result<Imported, PgnError> {
    if text.len() > LONGEST {
        return Err(PgnError::TooLong);
    }
    match split(tokenize(text)?).as_slice() {
        [] => Err(PgnError::Empty),
        [only] => assemble(only),
        _ => Err(PgnError::SeveralGames),
    }
}

/// Each game of a file, or what is wrong with that game.
pub fn read_all(text: &str) -> Result<impl Iterator<Item = Result<Imported, PgnError>>, PgnError> {
    let games = Some(split(tokenize(text)?)).filter(|games| !games.is_empty()).ok_or(PgnError::Empty)?;
    Ok(games.into_iter().map(|tokens| assemble(&tokens)))
}

/// A game ends at its result or, where that is left out, when tags or move numbers begin again.
fn split(tokens: Vec<Token>) -> Vec<Vec<Token>> {
    let (mut games, mut moves, mut ended) = (Vec::<Vec<_>>::new(), 0, false);
    for token in tokens {
        let begins = match token {
            Token::Comment(_) => false,
            _ if games.is_empty() => true,
            Token::Result => false,
            Token::Tag { .. } => ended || moves > 0,
            Token::MoveOne => ended || moves >= 2,
            Token::Move(_) => ended,
        };
        if begins {
            games.push(Vec::new());
            (moves, ended) = (0, false);
        }
        moves += usize::from(matches!(token, Token::Move(_)));
        ended |= matches!(token, Token::Result);
        if let Some(game) = games.last_mut() {
            game.push(token);
        }
    }
    games
}

fn assemble(tokens: &[Token]) -> Result<Imported, PgnError> {
    let (mut game, mut position) = (Imported::default(), Chess::default());
    for token in tokens {
        match *token {
            Token::Tag { name, value } if name.eq_ignore_ascii_case("FEN") => {
                game.start = read_fen(value)?;
                position = game.start.clone();
            }
            Token::Tag { name, value } if name.eq_ignore_ascii_case("Variant") && !is_standard(value) => {
                return Err(PgnError::Variant(excerpt(value)));
            }
            Token::Tag { name, value } => {
                game.tags.push((name.into(), unescape(value)));
                if let Some(color) = Color::ALL.into_iter().find(|&color| color_name(color) == name) {
                    game.players[color] = Name::new(&unescape(value));
                }
            }
            Token::MoveOne | Token::Result => {}
            Token::Comment(text) => {
                game.comments.last_mut().into_iter().for_each(|comment| comment.extend([text, " "]))
            }
            Token::Move(_) if game.moves.len() == Setup::MOST_PLIES => return Err(PgnError::TooLong),
            Token::Move(typed) => {
                let (number, dots) = (position.fullmoves().get(), position.turn().fold_wb(".", "..."));
                let played =
                    read_move(&position, typed).map_err(|error| PgnError::Move { number, dots, error })?;
                position.play_unchecked(played);
                game.moves.push(played);
                game.comments.push(String::new());
            }
        }
    }
    Ok(game)
}

fn is_standard(variant: &str) -> bool {
    ["", "?", "standard", "chess", "normal", "from position"].contains(&variant.to_lowercase().as_str())
}

fn unescape(value: &str) -> String {
    value.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join(r"\")
}
