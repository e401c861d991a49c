//! What a run plays next. A format is a pure function of the results, so resuming is only reading them back.

mod pairs;
mod rating;
pub mod tournament;

use std::collections::{BTreeMap, BTreeSet};

use game::{Round, Rung};

use crate::{Outcome, RunConfig, ladder, report::Tally};

pub trait Format: Send + Sync {
    fn next(&self, done: &Results, running: &[Trial]) -> Next;

    /// For a format that is likely to end before its schedule does.
    fn likely_games(&self, _done: &Results) -> Option<f64> {
        None
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Play(Trial),
    /// For a game that is running.
    Wait,
    /// Games that are still running no longer matter.
    Done,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trial {
    pub round: Round,
    /// Where the ladder stands, in a rating.
    pub rung: Rung,
}

pub fn of(config: &RunConfig) -> Box<dyn Format> {
    if config.is_rating() {
        Box::new(rating::Rating {
            margin: config.margin,
            overlaps: config.concurrency > 2,
            below: config.measures,
        })
    } else {
        Box::new(pairs::Pairs { sprt: config.sprt })
    }
}

/// The games of a schedule that have been scored, and those that have not.
pub struct Results {
    pub outcomes: BTreeMap<Round, Outcome>,
    pub tally: Tally,
    /// What a rating takes the rungs to be worth.
    ladder: [f64; Rung::COUNT],
    /// From this rung on, those are only guesses.
    unmeasured: Option<Rung>,
    unscored: BTreeSet<Round>,
}

impl Results {
    pub fn new(schedule: impl Iterator<Item = Round>) -> Self {
        Self {
            outcomes: BTreeMap::new(),
            tally: Tally::default(),
            ladder: *ladder::ratings(),
            unmeasured: None,
            unscored: schedule.collect(),
        }
    }

    pub fn use_scale(&mut self, scale: &ladder::Scale) {
        (self.ladder, self.unmeasured) = (scale.likely_ratings(), scale.first_unmeasured());
    }

    /// A game that is not in the schedule, or has been counted, is passed over.
    pub fn add(&mut self, round: Round, outcome: Outcome) {
        if self.unscored.remove(&round) {
            self.tally.add(round.pair, &outcome);
            self.outcomes.insert(round, outcome);
        }
    }

    fn first_unscored(&self) -> Option<Round> {
        self.unscored.first().copied()
    }

    fn first_unbegun(&self, running: &[Trial]) -> Option<Round> {
        self.unscored.iter().copied().find(|round| running.iter().all(|trial| trial.round != *round))
    }
}

#[cfg(test)]
pub mod examples {
    use super::*;
    use crate::Points;

    pub fn schedule(games: u32) -> Results {
        Results::new((1..=games).map(Round::numbered))
    }

    pub fn outcome(points: Points, rung: Option<Rung>) -> Outcome {
        Outcome {
            points,
            ending: "checkmate".into(),
            counts: Default::default(),
            rung,
            measured_rung: None,
            puzzle: None,
            incident: None,
        }
    }
}
