//! The runs that a player's games come from, and the commands that repeat or extend them.

use std::sync::Arc;

use game::{MatchId, MatchStatus, Moment};
use lab_wire::{CountedRun, RunKind};

use super::day_of;
use crate::{RunConfig, config::Typist};

const MARGIN_FOR_A_RANK: u32 = 200;

/// A run, as one of its players had a part in it.
#[derive(Debug, Clone)]
pub struct SourceRun {
    pub id: MatchId,
    pub created: Moment,
    pub status: MatchStatus,
    pub config: Arc<RunConfig>,
    /// The player's place in the run.
    pub player: usize,
    /// The player costs money, and its price is known.
    pub takes_a_budget: bool,
    /// A model of the run has since been replaced by another version, so the run cannot go on.
    pub has_new_version: bool,
    /// How many of the player's games that count are of this run.
    pub games: usize,
}

impl SourceRun {
    pub fn is_rating(&self) -> bool {
        self.config.kind == RunKind::Rating
    }

    pub fn run(&self) -> CountedRun {
        let mut public = RunConfig::clone(&self.config);
        public.terms.schedule.seed = self.config.shown_seed(self.status);
        public.terms.extent.budget = None;
        CountedRun {
            id: self.id.clone(),
            date: day_of(self.created),
            command: public.command(Typist::Reader),
        }
    }

    /// The command that gives the player more games near its level.
    pub fn next_command(&self) -> String {
        let budget = if self.takes_a_budget { " --budget DOLLARS" } else { "" };
        if !self.is_rating() && self.config.is_nameless_agent(self.player) {
            return "computer-chess rate agent,name=NAME".into();
        }
        if !self.is_rating() || self.has_new_version {
            return self.config.rating_of(self.player).command(Typist::Operator) + budget;
        }
        if self.config.has_function() {
            let mut longer = RunConfig::clone(&self.config);
            longer.terms.extent.games = None;
            longer.terms.extent.margin = Some(MARGIN_FOR_A_RANK);
            return longer.command_with(Typist::Operator, &["resume"]);
        }
        let extent = &self.config.terms.extent;
        if self.status != MatchStatus::Finished && extent.games.is_none() {
            return format!("computer-chess runs resume {}{budget}", self.id);
        }
        // A rating goes on until it is established, so a narrower margin would only cost more.
        let margin = extent.margin.unwrap_or(MARGIN_FOR_A_RANK).min(MARGIN_FOR_A_RANK);
        format!("computer-chess runs resume {} --margin {margin}{budget}", self.id)
    }
}
