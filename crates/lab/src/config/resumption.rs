//! What may change when a run goes on, and which run a repeated command means.

use lab_wire::{BuiltInBook, ExtentTerms, RunKind, Terms};
use players::{Registry, shown};
use serde_json::json;
use wire::ApiError;

use super::RunConfig;
use crate::{format, puzzles::PuzzleSet};

/// The terms that a command left to their defaults, among those that only choose the openings.
#[derive(Debug, Clone, Copy)]
pub struct Unstated {
    pub seed: bool,
    pub book: bool,
}

impl RunConfig {
    /// This run with another extent. It never drops any of the `begun` pairs or puzzles.
    pub(crate) fn extended(
        &self,
        asked: ExtentTerms,
        begun: u32,
        registry: &Registry,
    ) -> Result<Self, ApiError> {
        self.check_takes(&asked)?;
        let mut extent = asked.clone().or(self.terms.extent.clone());
        // As in a new rating, these two say together when it ends.
        if asked.games.is_some() || asked.margin.is_some() {
            extent.margin = asked.margin;
            extent.games =
                asked.games.or(Some(2 * begun + format::RATING_GAMES).map(|games| games.min(100_000)));
        }
        extent.games = extent.games.map(|games| games.max(2 * begun));
        extent.count = extent.count.map(|count| count.max(begun));

        let config = Self { terms: Terms { extent, ..self.terms.clone() }, ..self.clone() };
        config.check_extent(registry)?;
        Ok(config)
    }

    fn check_takes(&self, asked: &ExtentTerms) -> Result<(), ApiError> {
        let taken = Terms::declared(self.kind);
        let given = json!(asked);
        let mut names = given.as_object().into_iter().flat_map(|fields| fields.keys());
        match names.find(|name| taken.iter().all(|term| term.name != *name)) {
            Some(name) if self.kind == RunKind::Puzzles => {
                Err(ApiError::field(name, "a run of puzzles has none"))
            }
            Some(name) => Err(ApiError::field(name, format!("a {} has none", self.kind))),
            None => Ok(()),
        }
    }

    /// Whether a run can be given more games than it has.
    pub fn can_grow(&self) -> bool {
        !matches!(self.puzzles, Some(PuzzleSet::Given(_)))
    }

    /// Whether both configs play the same games, however many.
    pub(crate) fn is_same_run(&self, other: &Self) -> bool {
        self.kind == other.kind && self.shard == other.shard && self.fingerprint() == other.fingerprint()
    }

    /// This config with the openings of an `earlier` run, where the command has not chosen its own. A server's runs
    /// have random seeds, which nobody types.
    pub(crate) fn with_openings_of(&self, earlier: &Self, unstated: Unstated) -> Self {
        let mut config = self.clone();
        if unstated.seed {
            config.terms.schedule.seed = earlier.terms.schedule.seed;
        }
        if unstated.book && earlier.terms.game.book != Some(BuiltInBook::Start) {
            config.terms.game.book = earlier.terms.game.book;
        }
        config
    }

    /// Whether a player of this run that costs money also plays in `other`.
    pub(crate) fn shares_a_paid_player(&self, other: &Self, registry: &Registry) -> bool {
        // A program is shown by its file's name, so it is found however its path was typed.
        let mut paid = self.players.iter().filter(|spec| registry.cost(spec).is_paid());
        paid.any(|spec| other.players.iter().any(|theirs| shown(theirs) == shown(spec)))
    }
}
