//! The flags that say where a run's games begin.

use std::{num::NonZeroUsize, path::Path};

use anyhow::ensure;
use lab::{Book, BookTerms};
use lab_wire::{BuiltInBook, Terms};
use wire::chosen_variant;

use super::{host::Wish, input, terms::USUAL_SEED};
use crate::output::say;

#[derive(Clone, clap::Args)]
#[group(id = "openings")]
pub struct Flags {
    /// The order of a book file's openings; the seed fixes a random one [default: sequential]
    #[arg(long, value_name = "ORDER")]
    book_order: Option<BookOrder>,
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
enum BookOrder {
    Sequential,
    Random,
}

impl Flags {
    pub fn open(&self, file: Option<&Path>, terms: &Terms) -> anyhow::Result<Option<Book>> {
        if let Some(path) = file {
            let terms = self.terms(terms)?;
            return self.input.read_entries(path, |text, skipped| Book::read(text, terms, skipped)).map(Some);
        }
        ensure!(
            self.book_order.is_none() && self.book_plies.is_none() && self.book_start.is_none(),
            "--book-order, --book-plies and --book-start go with --book FILE; the seed orders the built-in openings"
        );
        Ok(None)
    }

    fn terms(&self, Terms { game, schedule, .. }: &Terms) -> anyhow::Result<BookTerms> {
        Ok(BookTerms {
            variant: chosen_variant(game.variant, game.position)?,
            shuffled_by: (self.book_order == Some(BookOrder::Random))
                .then(|| schedule.seed.unwrap_or(USUAL_SEED)),
            plies: self.book_plies,
            skipped: self.book_start.map_or(0, |start| start.get() - 1),
        })
    }
}

pub fn warn_of_repeats(Wish { config, book, .. }: &Wish) {
    let size = match book {
        Some(book) => book.size(),
        None if config.terms.game.book() == BuiltInBook::Start => 1,
        None => return,
    };
    if config.games_of_a_pairing() > 2 * size {
        say(format!(
            "The book has only {size} opening{}, so the games will repeat if the players are deterministic.",
            if size == 1 { "" } else { "s" }
        ));
    }
}
