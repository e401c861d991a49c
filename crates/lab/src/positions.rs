//! Finding tactics in games made from a seed, for fresh puzzles and for the experiments.

use std::{iter, ops::Range};

use rand::Rng;
use search::{Rated, Request};
use shakmaty::{Chess, Move, Position};

use crate::openings::move_near_best;

pub const LABEL_DEPTH: u8 = 3;
pub const WINNING_LEAD_CP: i32 = 200;
/// The largest lead in a position that counts as undecided. With a larger lead, one move is much like another.
pub const UNDECIDED_CP: i32 = 300;
/// How far a move may fall behind the best. Play this loose leaves pieces and kings open.
const SLACK_CP: i32 = 150;
const PLIES: Range<usize> = 12..120;

/// The positions of one game, played by a search of this depth, from some point after its opening.
pub fn loose_game(depth: u8, rng: &mut impl Rng) -> impl Iterator<Item = Chess> {
    let mut position = Chess::default();
    let from = rng.random_range(PLIES.start..PLIES.end / 2);
    let later = iter::from_fn(move || {
        let played = move_near_best(Request { depth, ..Request::new(&position, &[]) }, SLACK_CP, rng)?;
        position.play_unchecked(played);
        Some(position.clone())
    });
    later.take(PLIES.end - 1).skip(from - 1)
}

pub fn ranked(position: &Chess, top: usize, depth: u8) -> Vec<Rated> {
    Request { top, depth, ..Request::new(position, &[]) }.run(&|| false).best
}

pub fn is_undecided(position: &Chess) -> bool {
    search::glance(position).centipawns().abs() <= UNDECIDED_CP
}

/// Whether the best of these moves is far ahead of the next.
pub fn has_one_best(moves: &[Rated]) -> bool {
    matches!(moves, [best, second, ..] if best.score.centipawns() - second.score.centipawns() >= WINNING_LEAD_CP)
}

pub fn after(position: &Chess, played: Move) -> Chess {
    let mut after = position.clone();
    after.play_unchecked(played);
    after
}
