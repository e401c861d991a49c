//! A match: each opening with both colours, to the end of the schedule or of a sequential test.

use game::Rung;
use lab_wire::SprtTerms;

use super::{Format, Next, Results, Trial};

pub struct Pairs {
    pub sprt: Option<SprtTerms>,
}

impl Format for Pairs {
    fn next(&self, done: &Results, running: &[Trial]) -> Next {
        let is_decided = self.sprt.is_some_and(|sprt| done.tally.sprt(sprt).accepted.is_some());
        if is_decided || done.first_unscored().is_none() {
            return Next::Done;
        }
        done.first_unbegun(running)
            .map_or(Next::Wait, |round| Next::Play(Trial { round, rung: Rung::default() }))
    }
}

#[cfg(test)]
mod tests {
    use game::Round;

    use super::*;
    use crate::{
        Points,
        format::examples::{outcome, schedule},
    };

    #[test]
    fn it_fills_the_gaps_in_order_and_then_waits() {
        let (format, mut done) = (Pairs { sprt: None }, schedule(4));
        let [first, second, third, fourth] = [1, 2, 3, 4].map(Round::numbered);
        let trial = |round| Trial { round, rung: Rung::default() };
        let play = |round| Next::Play(trial(round));
        done.add(second, outcome(Points::Win, None));
        assert_eq!(format.next(&done, &[]), play(first));
        assert_eq!(format.next(&done, &[trial(first)]), play(third));
        assert_eq!(format.next(&done, &[first, third, fourth].map(trial)), Next::Wait);
        for round in [first, second, third, fourth, Round::numbered(5)] {
            done.add(round, outcome(Points::Loss, None));
        }
        assert_eq!((format.next(&done, &[]), done.tally.games()), (Next::Done, 4));
    }

    #[test]
    fn a_decided_test_ends_it_early() {
        let sprt = serde_json::from_str(r#"{"elo0": 0, "elo1": 100}"#).expect("terms");
        let (format, mut done) = (Pairs { sprt: Some(sprt) }, schedule(1000));
        while let Next::Play(Trial { round, .. }) = format.next(&done, &[]) {
            done.add(round, outcome(if round.number() % 5 == 0 { Points::Draw } else { Points::Win }, None));
        }
        assert_eq!(done.tally.sprt(sprt).accepted, Some("H1"));
        assert!(done.tally.games() < 100);
    }
}
