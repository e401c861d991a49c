//! A game that can be reviewed: one of our own, or one that came as PGN.

use std::sync::Arc;

use game::{Game, GameId, pgn};
use players::Resources;
use store::Reader;
use wire::{ApiError, Review};

use super::{marks, readings::GameReadings};
use crate::{openings::unplayed, report};

#[derive(Clone)]
pub struct Reviewable {
    pub id: GameId,
    pub game: Game,
    /// How many plies a run imposed as the opening.
    pub book_plies: usize,
}

impl Reviewable {
    pub fn own(id: GameId, game: Game) -> Self {
        let book_plies = if game.setup().pairing.is_some() { game.setup().opening.len() } else { 0 };
        Self { id, game, book_plies }
    }

    pub fn imported(id: GameId, sheet: &pgn::Imported) -> Self {
        Self { id, game: unplayed(sheet), book_plies: report::book_plies(sheet) }
    }

    pub(crate) fn kept_readings(&self, reader: &Reader) -> Result<Option<GameReadings>, store::Error> {
        Ok(reader.review(&self.id)?.and_then(|json| GameReadings::read(&json, self.game.log())))
    }

    pub fn kept_review(&self, reader: &Reader) -> Result<Option<Review>, store::Error> {
        Ok(self.kept_readings(reader)?.map(|readings| self.judge(&readings)))
    }

    /// A review that is not kept. `progress` hears how many positions have been searched.
    pub async fn review(
        &self,
        resources: &Arc<Resources>,
        progress: impl Fn(usize),
    ) -> Result<Review, ApiError> {
        Ok(self.judge(&GameReadings::take(resources, &self.game, progress).await?))
    }

    pub(crate) fn judge(&self, readings: &GameReadings) -> Review {
        marks::review(&self.game, readings, self.book_plies)
    }
}
