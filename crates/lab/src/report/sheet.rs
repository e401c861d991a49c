//! Reading the tags and results of a PGN file, a game at a time.

use std::{
    collections::HashMap,
    io::{self, Read},
    ops::ControlFlow,
};

use game::{Text, color_name, excerpt};
use pgn_reader::{RawTag, Reader, Visitor};
use serde::Serialize;
use shakmaty::Color;

use super::{line_ends::LineFeeds, pgn_scorer::ENDING};

const LISTED_SKIPS: usize = 100;
const LONGEST_TAG_OR_COMMENT: usize = 1 << 16;

pub trait Scorer {
    /// Fails with the reason why the game does not count.
    fn count(&mut self, sheet: &Sheet) -> Result<(), String>;

    /// Of the sharded matches that some of these games belong to.
    fn missing_games(&self) -> u32;
}

#[derive(Debug, Clone, Serialize)]
pub struct Skip {
    pub file: String,
    /// From 1, within its file.
    pub game: usize,
    pub reason: String,
}

#[derive(Default, Serialize)]
pub struct Skips {
    pub skipped_games: usize,
    /// The first of them.
    pub skipped: Vec<Skip>,
}

impl Skips {
    /// Has `scorer` count each game of a file, and notes those that it does not.
    pub fn read(&mut self, file: &str, source: impl Read, scorer: &mut impl Scorer) -> io::Result<()> {
        let mut reader = Reader::build(LineFeeds::new(source))
            .set_supported_tag_line_length(LONGEST_TAG_OR_COMMENT)
            .set_supported_comment_length(LONGEST_TAG_OR_COMMENT)
            .finish();
        for game in 1.. {
            let counted = match reader.read_game(&mut TagReader) {
                Ok(None) => break,
                Ok(Some(sheet)) => scorer.count(&sheet),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    Err(format!("it cannot be read: {error}"))
                }
                Err(error) => return Err(error),
            };
            if let Err(reason) = counted {
                self.skipped_games += 1;
                self.skipped.extend((self.skipped_games <= LISTED_SKIPS).then(|| Skip {
                    file: file.into(),
                    game,
                    reason,
                }));
            }
        }
        Ok(())
    }
}

/// A game's tags, and the result that closes its moves.
#[derive(Default)]
pub struct Sheet {
    tags: HashMap<String, Text<1000>>,
    closing: Option<String>,
    ends_in_mate: bool,
}

impl Sheet {
    pub(super) fn tag(&self, name: &str) -> Option<&str> {
        // To other tools "?" means unknown. In our own games it can only be someone's name.
        let is_unknown = |value: &str| value == "?" && !self.tags.contains_key(ENDING);
        self.tags.get(name).map(|value| &**value).filter(|value| !is_unknown(value))
    }

    /// White's and Black's.
    pub(super) fn names(&self) -> Result<(&str, &str), String> {
        let name = |color| self.tag(color_name(color)).ok_or("it does not name both players");
        Ok((name(Color::White)?, name(Color::Black)?))
    }

    pub(super) fn winner(&self) -> Result<Option<Color>, String> {
        let result = match (self.tag("Result"), self.closing.as_deref()) {
            (Some(tagged), Some(closing)) if tagged != closing && tagged != "½-½" => {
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
            Some("1/2-1/2" | "½-½") => Ok(None),
            Some("*") => Err("it is unfinished".into()),
            _ => Err("it has no result".into()),
        }
    }

    pub(super) fn ending(&self) -> String {
        let mate = self.ends_in_mate.then_some("checkmate");
        excerpt(&self.tag(ENDING).or(mate).or(self.tag("Termination")).unwrap_or("unstated").to_lowercase())
    }
}

struct TagReader;

impl Visitor for TagReader {
    type Tags = Sheet;
    type Movetext = Sheet;
    type Output = Sheet;

    fn begin_tags(&mut self) -> ControlFlow<Sheet, Sheet> {
        ControlFlow::Continue(Sheet::default())
    }

    fn tag(&mut self, sheet: &mut Sheet, name: &[u8], value: RawTag<'_>) -> ControlFlow<Sheet> {
        sheet.tags.extend(
            Text::new(&value.decode_utf8_lossy()).map(|value| (String::from_utf8_lossy(name).into(), value)),
        );
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, sheet: Sheet) -> ControlFlow<Sheet, Sheet> {
        ControlFlow::Continue(sheet)
    }

    fn san(&mut self, sheet: &mut Sheet, san: pgn_reader::SanPlus) -> ControlFlow<Sheet> {
        sheet.ends_in_mate = san.suffix.is_some_and(|suffix| suffix.char() == '#');
        ControlFlow::Continue(())
    }

    fn outcome(&mut self, sheet: &mut Sheet, outcome: pgn_reader::Outcome) -> ControlFlow<Sheet> {
        sheet.closing = Some(outcome.to_string());
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, sheet: Sheet) -> Sheet {
        sheet
    }
}
