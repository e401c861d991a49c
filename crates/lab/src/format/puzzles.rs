//! A set of puzzles, each of which is a short game.

use game::Round;
use lab_wire::USUAL_PUZZLES;

use super::{Format, Lineup, Next, Results, Rival, Trial};
use crate::{RunConfig, puzzles::PuzzleSet};

pub struct Puzzles {
    set: PuzzleSet,
    count: u32,
}

impl Puzzles {
    pub fn of(config: &RunConfig) -> Self {
        let set = config.puzzles.clone().unwrap_or(PuzzleSet::Fresh);
        let count = match &set {
            PuzzleSet::Fresh => config.terms.extent.count.unwrap_or(USUAL_PUZZLES),
            PuzzleSet::Given(puzzles) => puzzles.len() as u32,
        };
        Self { set, count }
    }
}

impl Format for Puzzles {
    fn lineups(&self) -> Vec<Lineup> {
        vec![Lineup { player: 0, rival: Rival::Puzzles }]
    }

    /// One round for each puzzle. A puzzle is half of a pair: the half in which the player has the solver's colour.
    fn rounds(&self) -> Vec<Round> {
        (1..=self.count)
            .map(|number| Round { pair: number, is_return: self.set.solver(number).is_black() })
            .collect()
    }

    fn next(&self, pairing: usize, done: &Results, running: &[Trial]) -> Next {
        done.next_in_order(pairing, running)
    }
}
