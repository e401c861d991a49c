//! Reading the text with which a model continues a game's PGN.

use shakmaty::Move;

use super::{MoveError, numbered_line, read_move, reply::without_thinking};
use crate::{Log, excerpt};

/// The first move of a continuation, as it was written.
pub struct FirstMove {
    word: String,
    /// Whether more text follows the move, so that a limit on the length has not cut it short.
    pub is_whole: bool,
}

impl FirstMove {
    /// Finds the first move of `continuation`. Move numbers, comments and marks before it are passed over, and so
    /// is a repetition of the game so far.
    pub fn of(log: &Log, continuation: &str) -> Self {
        let text = without_thinking(continuation);
        let so_far = numbered_line(log.start(), log.after(0).map(|ply| ply.played));
        let mut rest = match text.split_once(&so_far) {
            Some((_, after)) if !log.is_empty() => after,
            _ => text.as_str(),
        };
        while let Some(shorter) = without_filler(rest) {
            rest = shorter;
        }

        let ends_move = |symbol: char| symbol.is_whitespace() || "{(;$,`".contains(symbol);
        match rest.split_once(ends_move) {
            Some((word, _)) => Self { word: word.into(), is_whole: true },
            None => Self { word: rest.into(), is_whole: false },
        }
    }

    pub fn read(&self, log: &Log) -> Result<Move, MoveError> {
        if crate::pgn::result(&self.word).is_some() {
            return Err(MoveError::Unreadable(excerpt(&self.word)));
        }
        read_move(log.position(), &self.word)
    }
}

/// Strips from the start of `text` one thing that may stand between two moves, such as a comment or a move number.
/// `None` if it begins with no such thing.
fn without_filler(text: &str) -> Option<&str> {
    let after_digits = |text| str::trim_start_matches(text, |symbol: char| symbol.is_ascii_digit());
    match text.chars().next()? {
        '{' => Some(text.split_once('}')?.1),
        '[' => Some(text.split_once(']')?.1),
        '$' => Some(after_digits(&text[1..])),
        '`' => Some(text[1..].trim_start_matches("pgn")),
        '0'..='9' => after_digits(text).strip_prefix(['.', '…']),
        _ => text.strip_prefix(|symbol: char| symbol.is_whitespace() || ".…!?".contains(symbol)),
    }
}
