//! A rating: pairs of games, each against the rung nearest to the estimate so far.

use game::{Round, Rung};

use super::{Format, Next, Results, Trial};

const GAMES_FOR_100_ELO: f64 = 58.0;
/// While little is known, most games would be against the wrong rung. So few are played at first, and this many more
/// for each that has ended.
const FIRST_GAMES: f64 = 4.0;
const GROWTH: f64 = 0.7;

pub struct Rating {
    /// Without one, it plays its whole schedule.
    pub margin: Option<u32>,
    /// Whether a pair may begin before the last has ended.
    pub overlaps: bool,
    /// A rung that is being measured meets only those below it.
    pub below: Option<Rung>,
}

impl Format for Rating {
    fn likely_games(&self, _: &Results) -> Option<f64> {
        self.margin.map(|margin| GAMES_FOR_100_ELO * (100.0 / f64::from(margin)).powi(2))
    }

    /// No game is given up: the long ones would be missing from the result.
    fn next(&self, done: &Results, running: &[Trial]) -> Next {
        let rated = done.tally.rated();
        let Some(round) = done.first_unbegun(running) else {
            return if running.is_empty() { Next::Done } else { Next::Wait };
        };
        let partner = Round { is_return: !round.is_return, ..round };
        let in_play = running.iter().find(|trial| trial.round == partner).map(|trial| trial.rung);
        if let Some(rung) = in_play.or_else(|| done.outcomes.get(&partner)?.rung) {
            return Next::Play(Trial { round, rung });
        }
        let is_settled = self.margin.is_some_and(|margin| rated.is_settled(&done.ladder, margin.into()));
        match (is_settled, running.is_empty()) {
            (true, true) => Next::Done,
            (false, alone) if alone || self.has_room(done, running) => {
                Next::Play(Trial { round, rung: self.next_rung(done) })
            }
            _ => Next::Wait,
        }
    }
}

impl Rating {
    /// Measuring a rung takes hundreds of games, so that waits until the player is shown to be above the one before.
    fn next_rung(&self, done: &Results) -> Rung {
        let rated = done.tally.rated();
        let is_outgrown = |rung: usize| rated.estimate().elo_low.is_some_and(|low| low > done.ladder[rung]);
        let measured =
            done.unmeasured.map(|first| first.index() + usize::from(is_outgrown(first.index() - 1)));
        let in_reach = self.below.map(Rung::index).or(measured).unwrap_or(Rung::COUNT);
        Rung::all().nth(rated.next_rung(&done.ladder).min(in_reach - 1)).unwrap_or_default()
    }

    fn has_room(&self, done: &Results, running: &[Trial]) -> bool {
        let will_settle = |margin: u32| {
            let opponents: Vec<_> = running.iter().map(|trial| done.ladder[trial.rung.index()]).collect();
            let likely = done.tally.rated().margin_after(&done.ladder, &opponents);
            likely.is_some_and(|likely| likely <= margin.into())
        };
        self.overlaps
            && (running.len() as f64) < FIRST_GAMES + GROWTH * f64::from(done.tally.games())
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
        ladder,
    };

    fn trial(next: Next) -> Trial {
        let Next::Play(trial) = next else { panic!("{next:?} is no game") };
        trial
    }

    #[test]
    fn a_pair_shares_its_rung_and_the_next_waits_for_it() {
        let (format, mut done) = (Rating { margin: None, overlaps: false, below: None }, schedule(8));
        let first = trial(format.next(&done, &[]));
        let second = trial(format.next(&done, &[first]));
        assert_eq!(format.next(&done, &[first, second]), Next::Wait);
        done.add(second.round, outcome(Points::Win, Some(second.rung)));
        assert_eq!((trial(format.next(&done, &[])), first.rung), (first, second.rung));
        done.add(first.round, outcome(Points::Win, Some(first.rung)));
        assert!(trial(format.next(&done, &[])).rung > first.rung);
    }

    #[test]
    fn it_stops_at_its_margin_with_whole_pairs() {
        let (format, mut done) = (Rating { margin: Some(200), overlaps: false, below: None }, schedule(200));
        while let Next::Play(Trial { round, rung }) = format.next(&done, &[]) {
            done.add(round, outcome(if rung.get() <= 5 { Points::Win } else { Points::Loss }, Some(rung)));
        }
        let elo = done.tally.estimate().elo.expect("a rating");
        assert!((ladder::ratings()[4]..ladder::ratings()[7]).contains(&elo), "{elo}");
        assert!(done.tally.games() < 60 && done.tally.games() % 2 == 0);
    }

    /// The time in usual games, the games, and whether the interval holds the truth. Lopsided games are shorter.
    fn simulate(at_once: usize, rng: &mut impl Rng) -> [f64; 3] {
        let (format, mut done) =
            (Rating { margin: Some(100), overlaps: at_once > 2, below: None }, schedule(200));
        let (truth, mut now, mut playing) = (rng.random_range(0.0..3000.0), 0.0, Vec::<(f64, Trial)>::new());
        let lead = |trial: Trial| truth - ladder::ratings()[trial.rung.index()];
        loop {
            let running: Vec<_> = playing.iter().map(|&(_, trial)| trial).collect();
            let next = if running.len() < at_once { format.next(&done, &running) } else { Next::Wait };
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
                done.add(trial.round, outcome(points, Some(trial.rung)));
                now = end;
            } else {
                let stats::Estimate { elo_low, elo_high, .. } = done.tally.estimate();
                let covers =
                    elo_low.is_none_or(|low| low <= truth) && elo_high.is_none_or(|high| truth <= high);
                return [now, done.tally.games().into(), covers.into()];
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
        let ([slow, fewest, _], [quick, games, coverage]) = (means(1, 100), means(32, 1000));
        println!(
            "{:.1} times as fast, {games:.1} games against {fewest:.1}, coverage {coverage}",
            slow / quick
        );
        assert!(slow / quick >= 8.0 && games <= 1.25 * fewest && coverage >= 0.935);
    }
}
