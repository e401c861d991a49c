//! Adding up games as they come, in any order.

use std::collections::{BTreeMap, HashMap};

use game::Rung;
use lab_wire::{Basis, Both, EngineFault, Entrant, Report, RungScore, Score, Skill, SprtStanding, SprtTerms};
use stats::{Anchor, Difference, Estimate, Evidence, Hypothesis, Lapses, Rating, Results};

use super::{PuzzleTally, conduct::conduct};
use crate::{
    Outcome,
    ladder::Course,
    outcome::{Count, Counts, Points},
};

const LISTED_INCIDENTS: u32 = 3;

/// What a pair needs of its first game.
#[derive(Debug, Clone, Copy)]
pub(super) struct HalfPair {
    points: Points,
    is_forfeit: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub(super) course: Course,
    all: Scores,
    /// The scores without the forfeits, and the pairs that hold one.
    played_out: Scores,
    waiting: HashMap<u32, HalfPair>,
    endings: BTreeMap<String, u32>,
    counts: Both<Counts>,
    lapses: Both<Lapses>,
    forfeits: Both<BTreeMap<String, u32>>,
    rungs: BTreeMap<Rung, RungScore>,
    puzzles: Option<PuzzleTally>,
    /// The engine failures to list, each with the side that lost by it. Their `player` is filled in by the report.
    incidents: Vec<(Entrant, EngineFault)>,
}

#[derive(Debug, Clone, Default)]
struct Scores {
    games: Score,
    pentanomial: [u32; 5],
    rated: Evidence,
    /// The margins of the rungs' ratings, summed over the games.
    rung_margins: f64,
}

impl Scores {
    fn add(&mut self, outcome: &Outcome, course: Course) {
        self.games += outcome.points.score();
        if let Some(Anchor { elo, margin }) = outcome.rung_rating(course) {
            self.rated.add(elo, outcome.points.halves() as f64 / 2.0);
            self.rated.lapses += outcome.lapses(Entrant::A);
            self.rung_margins += margin;
        }
    }

    fn rung_margin(&self) -> f64 {
        self.rung_margins / f64::from(self.games.games)
    }

    fn rating(&self) -> Rating {
        self.rated.rating(self.rung_margin())
    }

    fn paired_games(&self) -> u32 {
        2 * self.pentanomial.iter().sum::<u32>()
    }

    fn difference(&self, basis: Basis) -> Difference {
        let Score { wins, draws, losses, .. } = self.games;
        let unpaired = |estimate, los| Difference { estimate, normalised: Estimate::default(), los };
        match basis {
            Basis::Pairs => Difference::of(&self.pentanomial),
            Basis::Games => {
                let Difference { estimate, los, .. } = Difference::of(&[losses, draws, wins]);
                unpaired(estimate, los)
            }
            Basis::Puzzles => unpaired(Estimate::default(), None),
            Basis::Ladder => unpaired(self.rating().estimate, None),
        }
    }
}

impl Tally {
    pub fn on(course: Course) -> Self {
        Self { course, ..Self::default() }
    }

    /// Notes how many games were begun and have not ended. In a rating they widen the interval.
    pub fn with_unfinished(mut self, games: u32) -> Self {
        self.all.rated.unfinished = games;
        self
    }

    pub fn of_puzzles() -> Self {
        Self { puzzles: Some(PuzzleTally::default()), ..Self::default() }
    }

    /// Adds a game of one of our own runs, in which it belongs to pair number `pair`.
    pub fn add(&mut self, pair: u32, outcome: &Outcome) {
        let half = self.add_game(outcome);
        match self.waiting.remove(&pair) {
            Some(first) => self.add_pair(first, half),
            None => drop(self.waiting.insert(pair, half)),
        }
    }

    pub(super) fn add_game(&mut self, outcome: &Outcome) -> HalfPair {
        self.all.add(outcome, self.course);
        if let Some((puzzles, facts)) = self.puzzles.as_mut().zip(outcome.puzzle.as_ref()) {
            puzzles.add(facts, outcome.points == Points::Win);
        }
        match outcome.forfeiter() {
            Some(loser) => self.add_forfeit(loser, outcome),
            None => self.played_out.add(outcome, self.course),
        }

        *self.endings.entry(outcome.ending.clone()).or_default() += 1;
        for side in Entrant::BOTH {
            self.counts[side].absorb(&outcome.counts[side]);
            self.lapses[side] += outcome.lapses(side);
        }
        if let Some((rung, Anchor { elo, .. })) = outcome.rung.zip(outcome.rung_rating(self.course)) {
            let against = RungScore { rung: rung.get(), elo, score: Score::default() };
            self.rungs.entry(rung).or_insert(against).score += outcome.points.score();
        }
        HalfPair { points: outcome.points, is_forfeit: outcome.forfeiter().is_some() }
    }

    fn add_forfeit(&mut self, loser: Entrant, Outcome { ending, incident, .. }: &Outcome) {
        let count = self.forfeits[loser].entry(ending.clone()).or_default();
        *count += 1;
        if *count <= LISTED_INCIDENTS
            && let Some((round, incident)) = incident.as_deref().cloned()
        {
            let fault = EngineFault { round, player: String::new(), reason: ending.clone(), incident };
            self.incidents.push((loser, fault));
        }
    }

    pub(super) fn add_pair(&mut self, first: HalfPair, second: HalfPair) {
        let halves = first.points.halves() + second.points.halves();
        self.all.pentanomial[halves] += 1;
        self.played_out.pentanomial[halves] += u32::from(!first.is_forfeit && !second.is_forfeit);
    }

    pub fn games(&self) -> u32 {
        self.all.games.games
    }

    pub fn score(&self) -> Score {
        self.all.games
    }

    pub fn counts(&self) -> &Both<Counts> {
        &self.counts
    }

    pub fn lapses(&self) -> Both<Lapses> {
        self.lapses
    }

    pub fn estimate(&self) -> Estimate {
        self.all.difference(self.basis()).estimate
    }

    /// The games against the ladder.
    pub fn rated(&self) -> &Evidence {
        &self.all.rated
    }

    /// The rating of a rung, by the plain curve as in the ladder's table. A sweep is credited with one draw, to make it finite.
    pub fn as_anchor(&self) -> Option<Anchor> {
        let mut results = Results::default();
        for RungScore { elo, score, .. } in self.rungs.values() {
            for _ in 0..score.games {
                results.add(*elo, score.points() / f64::from(score.games));
            }
        }
        if results.estimate().elo.is_none() {
            results.add(self.rungs.values().last()?.elo, 0.5);
        }
        let estimate = results.estimate().widened(self.all.rung_margin());
        Some(Anchor { elo: estimate.elo?.round(), margin: estimate.margin()?.round() })
    }

    pub fn sprt(&self, terms: SprtTerms) -> SprtStanding {
        let test = terms.test();
        let llr = test.llr(self.all.pentanomial);
        let (lower, upper) = test.bounds();
        let accepted =
            test.accepted(llr).map(|accepted| if accepted == Hypothesis::H0 { "H0" } else { "H1" });
        SprtStanding {
            terms,
            llr,
            lower,
            upper,
            accepted,
            normalized_per_elo: stats::normalised_per_elo(self.all.pentanomial),
        }
    }

    fn basis(&self) -> Basis {
        if self.puzzles.is_some() {
            Basis::Puzzles
        } else if !self.rungs.is_empty() {
            Basis::Ladder
        } else if 2 * self.all.paired_games() >= self.games() {
            Basis::Pairs
        } else {
            Basis::Games
        }
    }

    pub fn report(&self, players: Both<String>, sprt: Option<SprtTerms>) -> Report {
        let basis = self.basis();
        let clean = &self.played_out;
        let Difference { estimate, normalised, los } = self.all.difference(basis);
        let rating = (basis == Basis::Ladder).then(|| self.all.rating());
        let named = |(loser, fault): &(Entrant, EngineFault)| EngineFault {
            player: players[*loser].clone(),
            ..fault.clone()
        };
        Report {
            incidents: self.incidents.iter().map(named).collect(),
            players,
            identities: None,
            aids: None,
            score: self.all.games,
            puzzles: self.puzzles.as_ref().map(PuzzleTally::report),
            pentanomial: self.all.pentanomial,
            basis,
            estimate,
            provisional: rating.map(|rating| !rating.is_established),
            los,
            normalized_elo: normalised.elo,
            endings: self.endings.clone(),
            without_forfeits: (clean.games.games < self.games() && basis != Basis::Puzzles).then(|| Skill {
                games: if basis == Basis::Pairs { clean.paired_games() } else { clean.games.games },
                estimate: clean.difference(basis).estimate,
            }),
            conduct: Both::new_with(|entrant| conduct(&self.counts[entrant], self.forfeits[entrant].clone())),
            sprt: sprt.map(|terms| self.sprt(terms)),
            rungs: self.rungs.values().cloned().collect(),
            landmarks: rating.and_then(|rating| self.course.place_in_words(rating.estimate)),
            human: rating.and_then(|rating| self.course.human_rating(rating.estimate)),
            ladder_error: rating.and_then(|rating| self.course.error_at(rating.estimate)),
            mock: self.counts.iter().any(|counts| counts.get(Count::MockMoves) > 0),
        }
    }
}
