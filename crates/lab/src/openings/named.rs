//! Openings that people play. Once each has had its turn they come again, a move longer and never to the same position.

use std::{collections::HashSet, sync::LazyLock};

use game::notation::read_move;
use jev::play::seeded_rng;
use rand::seq::SliceRandom;
use shakmaty::{Chess, EnPassantMode, Move, Position, zobrist::Zobrist64};

use super::generated::{is_level, plausible_move};

const SLACK_CP: i32 = 30;
const CHECK_DEPTH: u8 = 4;
/// Two tries each at one to four more moves, before another line is tried.
const TRIES_FOR_A_LINE: usize = 8;
/// How often an extension is tried before a line is repeated. Only a cap on the game's length can leave so little
/// choice.
const MOST_TRIES: usize = 200;

/// Each named opening with its moves. A run's games depend on this list and its order, so a released list never
/// changes.
static LINES: LazyLock<Vec<(&str, Vec<Move>)>> = LazyLock::new(|| {
    let line = |line: &'static str| {
        let (name, moves) = line.split_once(": ")?;
        let mut position = Chess::default();
        let play = |san| read_move(&position, san).ok().inspect(|&played| position.play_unchecked(played));
        Some((name, moves.split(' ').map(play).collect::<Option<_>>()?))
    };
    include_str!("named.txt").lines().map(line).collect::<Option<_>>().expect("the build holds a sound list")
});

/// The name of the line that `moves` begin with.
pub fn name_of(moves: &[Move]) -> Option<&'static str> {
    LINES.iter().find(|(_, line)| moves.starts_with(line)).map(|&(name, _)| name)
}

/// A run's named openings, in order. Each opening depends on those before it, so every shard makes them all.
pub struct Sequence {
    seed: u64,
    most_plies: usize,
    made: Vec<Vec<Move>>,
    reached: HashSet<Zobrist64>,
}

impl Sequence {
    pub fn new(seed: u64, most_plies: usize) -> Self {
        let mut made: Vec<_> = LINES.iter().map(|(_, line)| line.clone()).collect();
        made.shuffle(&mut seeded_rng(&format!("named openings {seed}")));
        Self { seed, most_plies, reached: made.iter().map(|line| end_of(line)).collect(), made }
    }

    /// The moves of a pair's opening, or `None` if the search for it was cancelled.
    pub fn opening(&mut self, pair: u32, is_cancelled: &dyn Fn() -> bool) -> Option<Vec<Move>> {
        while self.made.len() < pair as usize && !is_cancelled() {
            let extended = self.extend(self.made.len());
            self.reached.insert(end_of(&extended));
            self.made.push(extended);
        }
        self.made.get(pair as usize - 1).cloned()
    }

    fn extend(&self, index: usize) -> Vec<Move> {
        let start = Chess::default();
        let line = |number: usize| &self.made[(index + number / TRIES_FOR_A_LINE) % LINES.len()];
        let mut rng = seeded_rng(&format!("extension {} {index}", self.seed));
        let attempt = |number: usize| {
            let mut moves = line(number).clone();
            let more = 2 + number % TRIES_FOR_A_LINE / 2 * 2;
            for _ in moves.len()..self.most_plies.min(moves.len() + more) {
                moves.extend(plausible_move(&start, &moves, SLACK_CP, &mut rng));
            }
            moves
        };
        let is_fit = |moves: &Vec<Move>| {
            !self.reached.contains(&end_of(moves)) && is_level(&start, moves, CHECK_DEPTH)
        };
        (0..MOST_TRIES).map(attempt).find(is_fit).unwrap_or_else(|| line(0).clone())
    }
}

fn end_of(moves: &[Move]) -> Zobrist64 {
    let mut position = Chess::default();
    for &played in moves {
        position.play_unchecked(played);
    }
    position.zobrist_hash(EnPassantMode::Legal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openings::PLIES;

    #[test]
    fn a_thousand_openings_are_named_and_none_repeats() {
        assert!(LINES.iter().all(|(_, line)| line.len() == PLIES));
        let mut sequence = Sequence::new(1, 299);
        let late = sequence.opening(1000, &|| false);
        assert_eq!(sequence.reached.len(), 1000);
        assert!(sequence.made.iter().all(|moves| name_of(moves).is_some()));
        assert_eq!(late.as_ref(), sequence.made.last());
    }

    #[test]
    fn an_extension_leaves_room_for_the_game() {
        assert_eq!(Sequence::new(1, PLIES).opening(150, &|| false).map(|moves| moves.len()), Some(PLIES));
    }
}
