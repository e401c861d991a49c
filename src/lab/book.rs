//! The `--book` flag.

use std::path::{Path, PathBuf};

use lab::{Book, RunConfig};
use wire::lab::BuiltInBook;

use super::input;
use crate::output::say;

const NAMED_SKIPS: usize = 20;

#[derive(Clone, clap::Args)]
#[group(id = "openings")]
pub struct Flags {
    /// The openings: named, generated, start, or a PGN or EPD file, in its order [default: named]
    #[arg(long, value_name = "BOOK")]
    book: Option<PathBuf>,
    #[command(flatten)]
    input: input::Flags,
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
            _ => read_book(path, self.input).map(Choice::File),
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

fn read_book(path: &Path, input: input::Flags) -> anyhow::Result<Book> {
    let mut skipped = 0;
    let note = |fault| {
        skipped += 1;
        if skipped <= NAMED_SKIPS {
            say(format!("Left out of the book {}, {fault}", path.display()));
        }
    };
    let book = input.read(path, |text| Ok(Book::read(text, note)?));
    if skipped > NAMED_SKIPS {
        say(format!("In all, {skipped} entries were left out."));
    }
    book
}
