//! The flags that say where a run's games begin.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::ensure;
use game::Variant;
use lab::{Book, BookTerms, RunConfig};
use lab_wire::BuiltInBook;

use super::input;
use crate::output::say;

#[derive(Clone, clap::Args)]
#[group(id = "openings")]
pub struct Flags {
    /// The openings: named, generated, start, or a PGN or EPD file [default: named]
    #[arg(long, value_name = "BOOK")]
    book: Option<PathBuf>,
    /// Of a file's openings; random is fixed by the seed [default: sequential]
    #[arg(long, value_name = "ORDER")]
    book_order: Option<Order>,
    /// Cut a file's openings to this length
    #[arg(long, value_name = "N")]
    book_plies: Option<usize>,
    /// Begin with this opening of a file, counting from 1
    #[arg(long, value_name = "N")]
    book_start: Option<NonZeroUsize>,
    /// standard or chess960, in which each pair has another start [default: standard]
    #[arg(long, value_name = "VARIANT")]
    pub variant: Option<Variant>,
    #[command(flatten)]
    input: input::Flags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Order {
    Sequential,
    Random,
}

#[derive(Clone)]
pub enum Choice {
    /// A run that is resumed keeps the openings that it began with.
    Unstated,
    BuiltIn(BuiltInBook),
    File(Book),
}

impl Flags {
    pub fn open(&self, seed: u64) -> anyhow::Result<Choice> {
        let built_in = match &self.book {
            None => Choice::Unstated,
            Some(path) => match path.to_string_lossy().parse() {
                Ok(built_in) if !path.is_file() => Choice::BuiltIn(built_in),
                _ => {
                    return self
                        .input
                        .read_entries(path, |text, skipped| Book::read(text, self.terms(seed), skipped))
                        .map(Choice::File);
                }
            },
        };
        ensure!(
            self.book_order.is_none() && self.book_plies.is_none() && self.book_start.is_none(),
            "--book-order, --book-plies and --book-start go with --book FILE; the seed orders the built-in openings"
        );
        Ok(built_in)
    }

    fn terms(&self, seed: u64) -> BookTerms {
        BookTerms {
            variant: self.variant.unwrap_or_default(),
            shuffled_by: (self.book_order == Some(Order::Random)).then_some(seed),
            plies: self.book_plies,
            skipped: self.book_start.map_or(0, |start| start.get() - 1),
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
                "The book has only {size} opening{}, so the games will repeat if the players are deterministic.",
                if size == 1 { "" } else { "s" }
            ));
        }
    }
}
