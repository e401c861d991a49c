//! A round robin, or a gauntlet in which only the first player meets the others.

use game::Round;

use super::{Format, Lineup, Next, Results, Rival, Trial, pairs::USUAL_GAMES, rounds_of};
use crate::RunConfig;

pub struct Tournament {
    players: usize,
    is_gauntlet: bool,
    /// How many games each pairing plays.
    games: u32,
}

impl Tournament {
    pub fn of(RunConfig { players, terms, .. }: &RunConfig) -> Self {
        Self {
            players: players.len(),
            is_gauntlet: terms.schedule.gauntlet(),
            games: terms.extent.games.unwrap_or(USUAL_GAMES),
        }
    }
}

impl Format for Tournament {
    fn lineups(&self) -> Vec<Lineup> {
        let hosts = if self.is_gauntlet { 1 } else { self.players };
        let against_later_ones = |player: usize| {
            (player + 1..self.players).map(move |rival| Lineup { player, rival: Rival::Player(rival) })
        };
        (0..hosts).flat_map(against_later_ones).collect()
    }

    fn rounds(&self) -> Vec<Round> {
        rounds_of(self.games)
    }

    fn next(&self, pairing: usize, done: &Results, running: &[Trial]) -> Next {
        done.next_in_order(pairing, running)
    }

    fn has_standings(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meetings(players: usize, is_gauntlet: bool) -> Vec<Vec<usize>> {
        let lineups = Tournament { players, is_gauntlet, games: 2 }.lineups();
        lineups.into_iter().map(|lineup| lineup.players().collect()).collect()
    }

    #[test]
    fn each_two_meet_once_and_in_a_gauntlet_only_the_first_meets_all() {
        assert_eq!(meetings(3, false), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(meetings(4, true), [[0, 1], [0, 2], [0, 3]]);
    }
}
