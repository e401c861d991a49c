//! The games of a run that have been scored, and those that have not.

use std::collections::{BTreeMap, BTreeSet};

use game::{Round, Rung};

use super::{Fixture, Format, Lineup, Next, Rival, Trial};
use crate::{
    Outcome, Shard,
    ladder::{Course, Scales},
    report::Tally,
};

pub struct Results {
    pub pairings: Vec<PairingResults>,
    /// What a rating takes the rungs to be worth.
    pub(super) ladder: Vec<f64>,
    course: Course,
    /// The first rung that has not been measured. From this rung on, `ladder` has only guesses.
    pub(super) unmeasured: Option<Rung>,
}

/// The games of one pairing.
pub struct PairingResults {
    pub lineup: Lineup,
    pub outcomes: BTreeMap<Round, Outcome>,
    pub tally: Tally,
    unscored: BTreeSet<Round>,
}

impl Results {
    pub fn new(format: &dyn Format, shard: Shard, course: Course) -> Self {
        let rounds = format.rounds();
        let series = |(pairing, lineup): (usize, Lineup)| PairingResults {
            lineup,
            outcomes: BTreeMap::new(),
            tally: if lineup.rival == Rival::Puzzles { Tally::of_puzzles() } else { Tally::on(course) },
            unscored: rounds.iter().copied().filter(|&round| shard.has(pairing, round)).collect(),
        };
        let pairings = format.lineups().into_iter().enumerate().map(series).collect();
        let ladder = Rung::all().map(|rung| course.rating(rung)).collect();
        Self { pairings, ladder, course, unmeasured: None }
    }

    pub fn use_scale(&mut self, scales: &Scales, stockfish: Option<&str>) {
        let scale = scales.of(stockfish, self.course);
        self.ladder = scale.likely_ratings();
        self.unmeasured = scale.first_unmeasured();
    }

    /// How many of a pairing's games have been scored.
    pub fn games_in(&self, pairing: usize) -> u32 {
        self.pairings[pairing].tally.games()
    }

    /// Scores a game. One that is not in the schedule, or has been counted, is passed over.
    pub fn add(&mut self, Fixture { pairing, round }: Fixture, outcome: Outcome) {
        let series = &mut self.pairings[pairing];
        if series.unscored.remove(&round) {
            series.tally.add(round.pair, &outcome);
            series.outcomes.insert(round, outcome);
        }
    }

    /// Whether the game is in the schedule, and has yet to be scored.
    pub fn awaits(&self, Fixture { pairing, round }: Fixture) -> bool {
        self.pairings[pairing].unscored.contains(&round)
    }

    /// The next game of a pairing that plays its whole schedule in order.
    pub(super) fn next_in_order(&self, pairing: usize, running: &[Trial]) -> Next {
        let series = &self.pairings[pairing];
        match self.first_unbegun(pairing, running) {
            Some(fixture) => Next::Play(Trial { fixture, opponent: series.lineup.rival.opponent(None) }),
            None if series.unscored.is_empty() => Next::Done,
            None => Next::Wait,
        }
    }

    pub(super) fn first_unbegun(&self, pairing: usize, running: &[Trial]) -> Option<Fixture> {
        let mut unscored = self.pairings[pairing].unscored.iter().map(|&round| Fixture { pairing, round });
        unscored.find(|&fixture| running.iter().all(|trial| trial.fixture != fixture))
    }
}

impl PairingResults {
    pub fn planned_games(&self) -> usize {
        self.outcomes.len() + self.unscored.len()
    }

    /// Every round that is planned, in order.
    pub fn schedule(&self) -> BTreeSet<Round> {
        self.outcomes.keys().chain(&self.unscored).copied().collect()
    }
}
