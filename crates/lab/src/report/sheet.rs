//! Reading the tags and results of a PGN file, a game at a time.

use std::io::{self, Read};

use game::{
    Text, color_name, excerpt,
    pgn::{self, Entry, Reader},
};
use players::quick_hash;
use serde::Serialize;
use shakmaty::Color;

/// The tag for how a game ended. Only our own PGN has it.
pub(super) const ENDING: &str = "Ending";
const LISTED_SKIPS: usize = 100;

pub trait Scorer {
    /// Counts one game, or fails with the reason why the game does not count.
    fn count(&mut self, sheet: &ScoreSheet) -> Result<(), String>;

    /// How many games are missing from the sharded matches that some of these games belong to.
    fn missing_games(&self) -> u32 {
        0
    }

    /// Once this is true, the rest of a file is not read.
    fn has_given_up(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Skip {
    pub file: String,
    /// The game's number within its file, from 1.
    pub game: usize,
    pub line: usize,
    pub reason: String,
}

#[derive(Default, Serialize)]
pub struct Skips {
    pub skipped_games: usize,
    /// The first skipped games, up to `LISTED_SKIPS`.
    pub skipped: Vec<Skip>,
}

impl Skips {
    /// Has `scorer` count each game of a file, and notes those that it does not.
    pub fn read(&mut self, file: &str, source: impl Read, scorer: &mut impl Scorer) -> io::Result<()> {
        for entry in Reader::new(source) {
            let Entry { number: game, line, sheet } = entry?;
            let counted = sheet
                .map_err(|error| format!("it cannot be read: {error}"))
                .and_then(|sheet| scorer.count(&ScoreSheet::new(sheet)));
            if let Err(reason) = counted {
                self.skipped_games += 1;
                if self.skipped_games <= LISTED_SKIPS {
                    self.skipped.push(Skip { file: file.into(), game, line, reason });
                }
            }
            if scorer.has_given_up() {
                break;
            }
        }
        Ok(())
    }
}

/// What a score needs of a game.
pub struct ScoreSheet(pub(crate) pgn::Sheet);

impl ScoreSheet {
    fn new(mut sheet: pgn::Sheet) -> Self {
        // A name or an ending goes to the terminal.
        for (name, value) in &mut sheet.tags {
            if ["White", "Black", "Termination", ENDING].contains(&name.as_str()) {
                *value = Text::<1000>::new(value).as_deref().unwrap_or_default().into();
            }
        }
        Self(sheet)
    }

    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        // To other tools "?" means unknown. In our own games it can only be someone's name.
        self.0.tag(name).filter(|&value| !value.is_empty() && (value != "?" || self.0.tag(ENDING).is_some()))
    }

    /// A hash of the game's opening, and whether the file states that by a FEN or by `{book}`. If not, its first move
    /// stands in.
    pub(super) fn opening(&self) -> (u64, bool) {
        let is_book = |(_, comment): &(&str, &str)| comment.trim_start().starts_with("book");
        let fen = self.tag("FEN");
        let book = self.0.moves().take_while(is_book).count();
        let is_stated = fen.is_some() || book > 0;
        let moves: Vec<_> =
            self.0.moves().take(if is_stated { book } else { 2 }).map(|(typed, _)| typed).collect();
        (quick_hash((fen, moves)), is_stated)
    }

    /// The names of White and Black.
    pub(crate) fn names(&self) -> Result<(&str, &str), String> {
        let name = |color| self.tag(color_name(color)).ok_or("it does not name both players");
        Ok((name(Color::White)?, name(Color::Black)?))
    }

    pub(crate) fn winner(&self) -> Result<Option<Color>, String> {
        let tagged = self.tag("Result").map(|tagged| pgn::result(tagged).unwrap_or(tagged));
        let result = match (tagged, self.0.result) {
            (Some(tagged), Some(closing)) if tagged != closing => {
                return Err(format!(
                    "its Result tag says {} and its moves end in {closing}",
                    excerpt(tagged)
                ));
            }
            (tagged, closing) => tagged.or(closing),
        };
        match result {
            Some("1-0") => Ok(Some(Color::White)),
            Some("0-1") => Ok(Some(Color::Black)),
            Some("1/2-1/2") => Ok(None),
            Some("*") => Err("it is unfinished".into()),
            _ => Err("it has no result".into()),
        }
    }

    pub(crate) fn ending(&self) -> String {
        let mate = self.0.moves().next_back().filter(|(typed, _)| typed.contains('#')).map(|_| "checkmate");
        excerpt(&self.tag(ENDING).or(mate).or(self.tag("Termination")).unwrap_or("unstated").to_lowercase())
    }
}
