//! A match: each opening with both colours, to the end of the schedule or of a sequential test.

use game::Round;
use lab_wire::SprtTerms;

use super::{Format, Lineup, Next, Results, Rival, Trial, rounds_of};
use crate::RunConfig;

pub const USUAL_GAMES: u32 = 20;
const SPRT_GAMES: u32 = 20_000;

pub struct Pairs {
    games: u32,
    sprt: Option<SprtTerms>,
}

impl Pairs {
    pub fn of(config: &RunConfig) -> Self {
        let extent = &config.terms.extent;
        let usual = if extent.sprt.is_some() { SPRT_GAMES } else { USUAL_GAMES };
        Self { games: extent.games.unwrap_or(usual), sprt: extent.sprt }
    }
}

impl Format for Pairs {
    fn lineups(&self) -> Vec<Lineup> {
        vec![Lineup { player: 0, rival: Rival::Player(1) }]
    }

    fn rounds(&self) -> Vec<Round> {
        rounds_of(self.games)
    }

    fn next(&self, pairing: usize, done: &Results, running: &[Trial]) -> Next {
        let tally = &done.pairings[pairing].tally;
        let is_decided = self.sprt.is_some_and(|sprt| tally.sprt(sprt).accepted.is_some());
        if is_decided { Next::Done } else { done.next_in_order(pairing, running) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Points,
        format::{
            Fixture, Opponent,
            examples::{outcome, schedule},
        },
    };

    fn trial(number: u32) -> Trial {
        Trial {
            fixture: Fixture { pairing: 0, round: Round::numbered(number) },
            opponent: Opponent::Player(1),
        }
    }

    #[test]
    fn it_fills_the_gaps_in_order_and_then_waits() {
        let format = Pairs { games: 4, sprt: None };
        let mut done = schedule(&format);
        done.add(trial(2).fixture, outcome(Points::Win, None));
        assert_eq!(format.next(0, &done, &[]), Next::Play(trial(1)));
        assert_eq!(format.next(0, &done, &[trial(1)]), Next::Play(trial(3)));
        assert_eq!(format.next(0, &done, &[1, 3, 4].map(trial)), Next::Wait);
        for number in 1..=5 {
            done.add(trial(number).fixture, outcome(Points::Loss, None));
        }
        assert_eq!((format.next(0, &done, &[]), done.pairings[0].tally.games()), (Next::Done, 4));
    }

    #[test]
    fn a_decided_test_ends_it_early() {
        let sprt = "0,100".parse().expect("terms");
        let format = Pairs { games: 1000, sprt: Some(sprt) };
        let mut done = schedule(&format);
        while let Next::Play(Trial { fixture, .. }) = format.next(0, &done, &[]) {
            let points = if fixture.round.number() % 5 == 0 { Points::Draw } else { Points::Win };
            done.add(fixture, outcome(points, None));
        }
        assert_eq!(done.pairings[0].tally.sprt(sprt).accepted, Some("H1"));
        assert!(done.pairings[0].tally.games() < 100);
    }
}
