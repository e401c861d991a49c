//! The `--book` flag.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use lab::{Book, RunConfig};
use wire::lab::BuiltInBook;

use super::read_text;
use crate::output::say;

#[derive(Clone, clap::Args)]
#[group(id = "openings")]
pub struct Flags {
    /// The openings: named, generated, start, or a file in its order, PGN if it ends in .pgn, else EPD [default: named]
    #[arg(long, value_name = "BOOK")]
    book: Option<PathBuf>,
}

#[derive(Clone)]
pub enum Choice {
    /// A run that is resumed keeps the openings that it began with.
    Unstated,
    BuiltIn(BuiltInBook),
    File(Book),
}

impl Flags {
    pub fn open(&self) -> anyhow::Result<Choice> {
        let Some(path) = &self.book else { return Ok(Choice::Unstated) };
        match path.to_string_lossy().parse() {
            Ok(built_in) if !path.is_file() => Ok(Choice::BuiltIn(built_in)),
            _ => read_book(path).map(Choice::File),
        }
    }
}

impl Choice {
    pub fn apply(&self, config: RunConfig) -> RunConfig {
        match self {
            Self::Unstated => config,
            &Self::BuiltIn(openings) => RunConfig { openings, ..config },
            Self::File(book) => RunConfig { book: Some(book.digest()), ..config },
        }
    }

    pub fn file(&self) -> Option<Book> {
        if let Self::File(book) = self { Some(book.clone()) } else { None }
    }

    pub fn warn_of_repeats(&self, games: u32) {
        let size = match self {
            Self::File(book) => book.size(),
            Self::BuiltIn(BuiltInBook::Start) => 1,
            _ => return,
        };
        if games as usize > 2 * size {
            say(format!(
                "The book has only {size} openings, so they will repeat; deterministic players then repeat their games."
            ));
        }
    }
}

fn read_book(path: &Path) -> anyhow::Result<Book> {
    let is_pgn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
    let book = if is_pgn { Book::from_pgn } else { Book::from_epd }(&read_text(path)?);
    book.map_err(|fault| anyhow!("the book {} cannot be used: {fault}", path.display()))
}
