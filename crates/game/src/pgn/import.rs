//! Reading games as people save or paste them.

use shakmaty::{ByColor, Chess, Move, Position};

use super::{Reader, Sheet, Tree};
use crate::{
    FenError, Name, Setup, Variant, color_name, excerpt,
    notation::{MoveError, read_move},
    read_fen_as,
};

/// The most bytes that a PGN may have.
pub const LONGEST: usize = 512 * 1024;

#[derive(Debug, Clone, Default)]
pub struct Imported {
    pub start: Chess,
    pub moves: Vec<Move>,
    /// The comment on each move. Most are empty.
    pub comments: Vec<String>,
    pub players: ByColor<Option<Name>>,
    /// The tags, as names and values.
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
    #[error("a variation follows no move, or lies within more than {} others", super::tree::DEEPEST)]
    Variation,
    #[error("its Variant tag says {0:?}, and only standard chess and Chess960 are played here")]
    Variant(String),
    #[error("in its FEN tag, {0}")]
    Fen(#[from] FenError),
    #[error("at move {number}{dots} {error}")]
    Move { number: u32, dots: &'static str, error: MoveError },
    #[error("at move {number}{dots} {typed:?} is not a move: it is a null move, and no side may pass")]
    NullMove { number: u32, dots: &'static str, typed: String },
}

/// Reads `text`, which must hold exactly one game.
pub fn read(text: &str) -> Result<Imported, PgnError> {
    read_as(text, Variant::Standard)
}

/// Like [`read`], but the game is Chess960 if either `variant` or its own tag says so.
pub fn read_as(text: &str, variant: Variant) -> Result<Imported, PgnError> {
    if text.len() > LONGEST {
        return Err(PgnError::TooLong);
    }

    // Text of this length in memory can fail in no other way.
    let mut sheets = Reader::new(text.as_bytes()).map_while(Result::ok).map(|entry| entry.sheet);
    let first = sheets.next().ok_or(PgnError::Empty)??;
    if sheets.next().is_some() { Err(PgnError::SeveralGames) } else { first.play_as(variant) }
}

impl Sheet {
    pub fn play(&self) -> Result<Imported, PgnError> {
        self.play_as(Variant::Standard)
    }

    /// The starting position. It is of Chess960 if `variant` or the Variant tag says so, or if nothing else fits
    /// its FEN.
    pub fn start(&self, variant: Variant) -> Result<Chess, PgnError> {
        let tagged = self.tag("Variant").unwrap_or_default();
        let variant = match tagged.to_lowercase().replace([' ', '-', '_'], "").as_str() {
            "" | "?" | "standard" | "chess" | "normal" | "fromposition" => variant,
            "chess960" | "960" | "frc" | "fischerandom" | "fischerrandom" => Variant::Chess960,
            _ => return Err(PgnError::Variant(excerpt(tagged))),
        };

        let Some(fen) = self.tag("FEN") else { return Ok(variant.usual_start()) };
        match read_fen_as(fen, variant) {
            // Many programs leave the tag out, and let the castling rights speak.
            Err(FenError::Chess960) if tagged.is_empty() => Ok(read_fen_as(fen, Variant::Chess960)?),
            start => Ok(start?),
        }
    }

    pub fn play_as(&self, variant: Variant) -> Result<Imported, PgnError> {
        let (game, fault) = self.play_leading(variant)?;
        match fault {
            Some(fault) => Err(fault),
            None => Ok(game),
        }
    }

    /// The game up to the first move that cannot be played, and what is wrong with that move.
    pub fn play_leading(&self, variant: Variant) -> Result<(Imported, Option<PgnError>), PgnError> {
        let start = self.start(variant)?;
        let players = ByColor::new_with(|color| Name::new(self.tag(color_name(color))?));
        let mut position = start.clone();
        let mut game = Imported { start, players, tags: self.tags.clone(), ..Imported::default() };
        for (typed, comment) in self.moves() {
            if game.moves.len() == Setup::MOST_PLIES {
                return Err(PgnError::TooLong);
            }
            let played = match read_written_move(&position, typed) {
                Ok(played) => played,
                Err(fault) => return Ok((game, Some(fault))),
            };
            position.play_unchecked(played);
            game.moves.push(played);
            game.comments.push(comment.into());
        }
        Ok((game, None))
    }
}

impl Imported {
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Sets a tag. One that is there already keeps its place, and a new one comes last.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().rfind(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.into(),
            None => self.tags.push((name.into(), value.into())),
        }
    }

    /// Writes the game as PGN, with the result that its tag gives.
    pub fn write(&self) -> String {
        Tree::of_line(self).write()
    }
}

pub(super) fn read_written_move(position: &Chess, typed: &str) -> Result<Move, PgnError> {
    let number = position.fullmoves().get();
    let dots = position.turn().fold_wb(".", "...");
    if ["--", "0000", "Z0"].contains(&typed) {
        return Err(PgnError::NullMove { number, dots, typed: typed.into() });
    }
    read_move(position, typed).map_err(|error| PgnError::Move { number, dots, error })
}
