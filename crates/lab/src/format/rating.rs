//! A rating: one pair after another, each against the rung nearest to the estimate so far.

use game::{Round, Rung};

use super::{Format, Next, Results, Trial};
use crate::ladder;

const GAMES_FOR_100_ELO: f64 = 58.0;

pub struct Rating {
    /// Without one, it plays its whole schedule.
    pub margin: Option<u32>,
}

impl Format for Rating {
    fn likely_games(&self, _: &Results) -> Option<f64> {
        self.margin.map(|margin| GAMES_FOR_100_ELO * (100.0 / f64::from(margin)).powi(2))
    }

    fn next(&self, done: &Results, running: &[Round]) -> Next {
        let rated = done.tally.rated();
        let is_settled =
            |margin: u32| !done.tally.has_open_pair() && rated.is_settled(ladder::ratings(), margin.into());
        let Some(first) = done.first_unscored().filter(|_| !self.margin.is_some_and(is_settled)) else {
            return Next::Done;
        };
        let Some(round) = done.first_unbegun(running).filter(|round| round.pair == first.pair) else {
            return Next::Wait;
        };
        let partner = done.outcomes.get(&Round { is_return: !round.is_return, ..round });
        let nearest = || Rung::all().nth(rated.next_rung(ladder::ratings()));
        Next::Play(Trial {
            round,
            rung: partner.and_then(|outcome| outcome.rung).or_else(nearest).unwrap_or_default(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Points,
        format::examples::{outcome, schedule},
    };

    fn trial(next: Next) -> Trial {
        let Next::Play(trial) = next else { panic!("{next:?} is no game") };
        trial
    }

    #[test]
    fn a_pair_shares_its_rung_and_the_next_waits_for_it() {
        let (format, mut done) = (Rating { margin: None }, schedule(8));
        let first = trial(format.next(&done, &[]));
        let second = trial(format.next(&done, &[first.round]));
        assert_eq!(format.next(&done, &[first.round, second.round]), Next::Wait);
        done.add(second.round, outcome(Points::Win, Some(second.rung)));
        assert_eq!((trial(format.next(&done, &[])), first.rung), (first, second.rung));
        done.add(first.round, outcome(Points::Win, Some(first.rung)));
        assert!(trial(format.next(&done, &[])).rung > first.rung);
    }

    #[test]
    fn it_stops_at_its_margin_with_whole_pairs() {
        let (format, mut done) = (Rating { margin: Some(200) }, schedule(200));
        while let Next::Play(Trial { round, rung }) = format.next(&done, &[]) {
            done.add(round, outcome(if rung.get() <= 5 { Points::Win } else { Points::Loss }, Some(rung)));
        }
        let elo = done.tally.estimate().elo.expect("a rating");
        assert!((ladder::ratings()[4]..ladder::ratings()[7]).contains(&elo), "{elo}");
        assert!(done.tally.games() < 60 && done.tally.games() % 2 == 0);
    }
}
