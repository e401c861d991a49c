//! A rating of one player or several: pairs of games, each against the rung nearest to that player's estimate so far.

use game::{Round, Rung};
use stats::{Climb, FEWEST_NEAR_GAMES, WIDEST_MARGIN};

use super::{Fixture, Format, Lineup, Next, Opponent, Results, Rival, Trial, rounds_of};
use crate::RunConfig;

pub const USUAL_GAMES: u32 = 200;
const USUAL_MARGIN: u32 = 100;
const GAMES_FOR_100_ELO: f64 = 58.0;
/// While little is known, most games would be against the wrong rung. So few are played at first, and this many more
/// for each that has ended.
const FIRST_GAMES: f64 = 4.0;
const GROWTH: f64 = 0.7;

pub struct Rating {
    /// For each player, the rating near which it begins.
    starts: Vec<Option<u32>>,
    /// The most games that each player plays.
    games: u32,
    /// The margin in Elo at which a player's rating ends. Without one, each player plays its whole schedule.
    margin: Option<u32>,
    /// Whether a pair may begin before the last has ended.
    overlaps: bool,
    /// The rung that is being measured, if any. It meets only the rungs below it.
    below: Option<Rung>,
}

impl Format for Rating {
    fn lineups(&self) -> Vec<Lineup> {
        (0..self.starts.len()).map(|player| Lineup { player, rival: Rival::Ladder }).collect()
    }

    fn rounds(&self) -> Vec<Round> {
        rounds_of(self.games)
    }

    fn has_standings(&self) -> bool {
        self.starts.len() > 1
    }

    fn margin(&self) -> Option<u32> {
        self.margin
    }

    fn usual_games(&self) -> Option<f64> {
        self.margin.map(|margin| GAMES_FOR_100_ELO * (100.0 / f64::from(margin)).powi(2))
    }

    /// Extrapolates from the margin so far, which narrows by the square root of the games. The first few games say too
    /// little for that.
    fn likely_games(&self, pairing: usize, done: &Results) -> Option<f64> {
        let tally = &done.pairings[pairing].tally;
        let wanted = f64::from(self.margin?);
        let reached = tally.estimate().margin().filter(|_| tally.games() >= FEWEST_NEAR_GAMES);
        let extrapolated = reached.map(|reached| f64::from(tally.games()) * (reached / wanted).powi(2));
        extrapolated.or(self.usual_games())
    }

    /// Lets every running game end before the pairing does, or the long ones would be missing from the result.
    fn next(&self, pairing: usize, done: &Results, running: &[Trial]) -> Next {
        let series = &done.pairings[pairing];
        let running: Vec<_> =
            running.iter().copied().filter(|trial| trial.fixture.pairing == pairing).collect();
        let Some(fixture) = done.first_unbegun(pairing, &running) else {
            return if running.is_empty() { Next::Done } else { Next::Wait };
        };
        let against = |rung| Next::Play(Trial { fixture, opponent: Opponent::Rung(rung) });

        let partner = Round { is_return: !fixture.round.is_return, ..fixture.round };
        let in_play = running.iter().find(|trial| trial.fixture == Fixture { pairing, round: partner });
        let partners_rung = in_play.and_then(|trial| trial.opponent.rung());
        if let Some(rung) = partners_rung.or_else(|| series.outcomes.get(&partner)?.rung) {
            return against(rung);
        }

        let is_settled = self.margin.is_some_and(|margin| self.is_settled(pairing, done, margin.into()));
        if is_settled && running.is_empty() {
            Next::Done
        } else if !is_settled && (running.is_empty() || self.has_room(pairing, done, &running)) {
            against(self.next_rung(pairing, done))
        } else {
            Next::Wait
        }
    }
}

impl Rating {
    pub fn of(config: &RunConfig) -> Self {
        let extent = &config.terms.extent;
        let start = |player: usize| extent.start.or(*config.known_levels.get(player).unwrap_or(&None));
        Self {
            starts: (0..config.players.len()).map(start).collect(),
            games: extent.games.unwrap_or(USUAL_GAMES),
            margin: extent.margin.or(extent.games.is_none().then_some(USUAL_MARGIN)),
            overlaps: config.concurrency() > 2,
            below: config.players.first().filter(|_| config.calibrates).and_then(|spec| spec.rung()),
        }
    }

    fn climb<'a>(&self, pairing: usize, done: &'a Results) -> Climb<'a> {
        Climb {
            evidence: done.pairings[pairing].tally.rated(),
            ladder: &done.ladder,
            start: self.starts[pairing].map(f64::from),
        }
    }

    /// Whether the rating is precise enough to end. A wide margin is reached in few games, and the rating then goes on
    /// until the leaderboard would rank it.
    fn is_settled(&self, pairing: usize, done: &Results, margin: f64) -> bool {
        let climb = self.climb(pairing, done);
        let wants_a_rank = margin <= WIDEST_MARGIN && self.below.is_none();
        let lacks_near_games = || {
            let rating = climb.evidence.rating(0.0);
            rating.estimate.elo.is_some() && !rating.is_established
        };
        climb.is_settled(margin) && !(wants_a_rank && lacks_near_games())
    }

    /// The rung for the next pair. Measuring a rung takes hundreds of games, so that waits until the player is shown to
    /// be above the one before.
    fn next_rung(&self, pairing: usize, done: &Results) -> Rung {
        let floor = || done.pairings[pairing].tally.estimate().elo_low;
        let is_outgrown = |rung: usize| floor().is_some_and(|low| low > done.ladder[rung]);
        let measured =
            done.unmeasured.map(|first| first.index() + usize::from(is_outgrown(first.index() - 1)));
        let in_reach = self.below.map(Rung::index).or(measured).unwrap_or(Rung::COUNT);
        let wanted = self.climb(pairing, done).next_rung();
        Rung::all().nth(wanted.min(in_reach.saturating_sub(1))).unwrap_or_default()
    }

    fn has_room(&self, pairing: usize, done: &Results, running: &[Trial]) -> bool {
        let tally = &done.pairings[pairing].tally;
        let will_settle = |margin: u32| {
            let rungs = running.iter().filter_map(|trial| trial.opponent.rung());
            let opponents: Vec<_> = rungs.map(|rung| done.ladder[rung.index()]).collect();
            let likely = self.climb(pairing, done).margin_after(&opponents);
            likely.is_some_and(|likely| likely <= margin.into())
        };
        self.overlaps
            && (running.len() as f64) < FIRST_GAMES + GROWTH * f64::from(tally.games())
            && !self.margin.is_some_and(will_settle)
    }
}

#[cfg(test)]
mod tests {
    use jev::play::seeded_rng;
    use rand::Rng;

    use super::*;
    use crate::{
        Points,
        format::examples::{outcome, schedule},
        ladder::Course,
    };

    fn trial(next: Next) -> Trial {
        let Next::Play(trial) = next else { panic!("{next:?} is no game") };
        trial
    }

    fn rating(games: u32, margin: Option<u32>, overlaps: bool) -> (Rating, Results) {
        let format = Rating { starts: vec![None], games, margin, overlaps, below: None };
        let done = schedule(&format);
        (format, done)
    }

    fn rung(trial: Trial) -> Rung {
        trial.opponent.rung().expect("a rung")
    }

    fn score(done: &mut Results, trial: Trial, points: Points) {
        done.add(trial.fixture, outcome(points, Some(rung(trial))));
    }

    #[test]
    fn a_pair_shares_its_rung_and_the_next_waits_for_it() {
        let (format, mut done) = rating(8, None, false);
        let first = trial(format.next(0, &done, &[]));
        let second = trial(format.next(0, &done, &[first]));
        assert_eq!(format.next(0, &done, &[first, second]), Next::Wait);
        score(&mut done, second, Points::Win);
        assert_eq!((trial(format.next(0, &done, &[])), rung(first)), (first, rung(second)));
        score(&mut done, first, Points::Win);
        assert!(rung(trial(format.next(0, &done, &[]))) > rung(first));
    }

    #[test]
    fn it_stops_at_its_margin_with_whole_pairs() {
        let (format, mut done) = rating(200, Some(200), false);
        while let Next::Play(trial) = format.next(0, &done, &[]) {
            score(&mut done, trial, if rung(trial).get() <= 5 { Points::Win } else { Points::Loss });
        }
        let elo = done.pairings[0].tally.estimate().elo.expect("a rating");
        assert!((done.ladder[4]..done.ladder[7]).contains(&elo), "{elo}");
        assert!(done.pairings[0].tally.games() < 60 && done.pairings[0].tally.games() % 2 == 0);
    }

    /// The time in usual games, the games, and whether the interval holds the truth. Lopsided games are shorter.
    fn simulate(at_once: usize, rng: &mut impl Rng) -> [f64; 3] {
        let (format, mut done) = rating(200, Some(100), at_once > 2);
        let truth = rng.random_range(0.0..3000.0);
        let mut now = 0.0;
        let mut playing = Vec::<(f64, Trial)>::new();
        let lead = |trial: Trial| truth - Course::Named.rating(rung(trial));
        loop {
            let running: Vec<_> = playing.iter().map(|&(_, trial)| trial).collect();
            let next = if running.len() < at_once { format.next(0, &done, &running) } else { Next::Wait };
            if let Next::Play(trial) = next {
                let length = (0.4 + 1.8 * rng.random::<f64>().powi(2))
                    * (0.55 + 0.5 * (-lead(trial).abs() / 500.0).exp());
                playing.push((now + length, trial));
                playing.sort_by(|one, other| other.0.total_cmp(&one.0));
            } else if let Some((end, trial)) = playing.pop() {
                let points = if rng.random_bool(stats::expected_score(lead(trial))) {
                    Points::Win
                } else {
                    Points::Loss
                };
                score(&mut done, trial, points);
                now = end;
            } else {
                let stats::Estimate { elo_low, elo_high, .. } = done.pairings[0].tally.estimate();
                let covers =
                    elo_low.is_none_or(|low| low <= truth) && elo_high.is_none_or(|high| truth <= high);
                return [now, done.pairings[0].tally.games().into(), covers.into()];
            }
        }
    }

    #[test]
    fn many_games_at_once_are_much_quicker_and_cover_the_truth() {
        let means = |at_once, runs: u32| {
            let mut rng = seeded_rng("ratings");
            let all: Vec<_> = (0..runs).map(|_| simulate(at_once, &mut rng)).collect();
            [0, 1, 2].map(|figure| all.iter().map(|run| run[figure]).sum::<f64>() / f64::from(runs))
        };
        let [slow, fewest, _] = means(1, 100);
        let [quick, games, coverage] = means(32, 1000);
        println!(
            "{:.1} times as fast, {games:.1} games against {fewest:.1}, coverage {coverage}",
            slow / quick
        );
        assert!(slow / quick >= 8.0 && games <= 1.25 * fewest && coverage >= 0.935);
    }
}
