//! A run's scored games, as PGN or as a row for each move.

use std::sync::Arc;

use game::{
    Entrant, GameId,
    pgn::{Format, Include},
};
use games::storage_error;
use lab_wire::{BuiltInBook, MoveRow};
use wire::ApiError;

use super::{Run, RunPart};
use crate::{
    Lab, Shard,
    format::Fixture,
    openings,
    report::{self, GameFacts},
};

impl RunPart {
    /// Every game that is planned, pairing by pairing.
    pub fn schedule(&self) -> Vec<Fixture> {
        let results = &self.run.standing.borrow().results;
        let of_pairing = |pairing: usize| {
            results.pairings[pairing].schedule().into_iter().map(move |round| Fixture { pairing, round })
        };
        self.pairings().flat_map(of_pairing).collect()
    }
}

impl Run {
    /// The id of a fixture's game, or `None` until the game has been scored.
    pub fn scored_game(&self, fixture: Fixture) -> Option<GameId> {
        let standing = self.standing.borrow();
        standing.results.pairings[fixture.pairing].outcomes.get(&fixture.round)?;
        standing.games.get(&fixture).cloned()
    }

    /// A game's PGN, or `None` until the game has been scored. The game is read from the store, and gets no table.
    pub async fn pgn(&self, lab: &Lab, fixture: Fixture, format: Format) -> Result<Option<String>, ApiError> {
        let Some(id) = self.scored_game(fixture) else { return Ok(None) };
        let record = lab.games.store().load(id).await.map_err(storage_error)?;
        let Some(finished) = record.as_ref().and_then(|record| record.game.finished()) else {
            return Ok(None);
        };

        let mut tags = self.tags(fixture);
        let is_named = self.config.book.is_none() && self.config.terms.game.book() == BuiltInBook::Named;
        if is_named && let Some(name) = openings::name_of(&finished.game().setup().opening) {
            tags.push(("Opening".into(), name.into()));
        }
        Ok(Some(wire::transcript(finished, Include::All, format, tags) + "\n"))
    }

    fn tags(&self, Fixture { pairing, round }: Fixture) -> Vec<(String, String)> {
        let standing = self.standing.borrow();
        let Some(outcome) = standing.results.pairings[pairing].outcomes.get(&round) else {
            return Vec::new();
        };
        let players = Entrant::BOTH.into_iter().zip(self.pairings[pairing].lineup.players());
        let fingerprint = self.fingerprint.get_or_init(|| self.config.fingerprint()).clone();
        report::tags(&GameFacts {
            pairing: if self.pairings.len() > 1 {
                format!("{fingerprint}-{}", pairing + 1)
            } else {
                fingerprint
            },
            games_of_all_shards: (self.config.shard != Shard::WHOLE).then(|| self.format.rounds().len()),
            course: self.config.course(),
            round,
            outcome,
            identities: self.identities_in(&standing.versions, pairing),
            players: players
                .map(|(side, player)| (side, self.identity(&standing.versions, player)))
                .collect(),
        })
    }

    /// A row for each move of a game. There are no rows until the game has been scored.
    pub async fn rows(
        &self,
        lab: &Arc<Lab>,
        fixture: Fixture,
        with_review: bool,
    ) -> Result<Vec<MoveRow>, ApiError> {
        let Some(id) = self.scored_game(fixture) else { return Ok(Vec::new()) };
        let review = match with_review {
            true => Some(lab.await_review(lab.games.cache.find(&id).await?.snapshot()).await?),
            false => None,
        };
        let record = lab.games.store().load(id.clone()).await.map_err(storage_error)?;
        let finished = record.as_ref().and_then(|record| record.game.finished());
        Ok(finished.map(|finished| MoveRow::all(&id, finished, review.as_ref())).unwrap_or_default())
    }
}
