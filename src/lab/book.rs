//! The flags that say where a run's games begin.

use std::{num::NonZeroUsize, path::Path};

use anyhow::ensure;
use lab::{Book, BookTerms, RunConfig};
use lab_wire::{BuiltInBook, Terms};
use wire::chosen_variant;

use super::{input, terms::USUAL_SEED};
use crate::output::say;

#[derive(Clone, clap::Args)]
#[group(id = "openings")]
pub struct Flags {
    /// Of a file's openings; random is fixed by the seed [default: sequential]
    #[arg(long, value_name = "ORDER")]
    book_order: Option<Order>,
    /// Cut a file's openings to this length
    #[arg(long, value_name = "N")]
    book_plies: Option<usize>,
    /// Begin with this opening of a file, counting from 1
    #[arg(long, value_name = "N")]
    book_start: Option<NonZeroUsize>,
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
    pub fn open(&self, file: Option<&Path>, terms: &Terms) -> anyhow::Result<Choice> {
        if let Some(path) = file {
            let terms = self.terms(terms)?;
            return self
                .input
                .read_entries(path, |text, skipped| Book::read(text, terms, skipped))
                .map(Choice::File);
        }
        let built_in = terms.game.book.map_or(Choice::Unstated, Choice::BuiltIn);
        ensure!(
            self.book_order.is_none() && self.book_plies.is_none() && self.book_start.is_none(),
            "--book-order, --book-plies and --book-start go with --book FILE; the seed orders the built-in openings"
        );
        Ok(built_in)
    }

    fn terms(&self, Terms { game, schedule, .. }: &Terms) -> anyhow::Result<BookTerms> {
        Ok(BookTerms {
            variant: chosen_variant(game.variant, game.position)?,
            shuffled_by: (self.book_order == Some(Order::Random))
                .then(|| schedule.seed.unwrap_or(USUAL_SEED)),
            plies: self.book_plies,
            skipped: self.book_start.map_or(0, |start| start.get() - 1),
        })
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
