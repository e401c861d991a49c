//! Level openings, made from a seed.

use game::pgn::Imported;
use jev::play::seeded_rng;
use rand::{Rng, seq::IteratorRandom};
use search::Request;
use shakmaty::{Chess, Move};

use super::PLIES;

/// Each move is drawn from this many of the best, unless they fall more than `SLACK_CP` behind.
const CHOICES: usize = 8;
const SLACK_CP: i32 = 40;
/// A line is kept only if a deeper search finds no larger lead at its end.
const LEVEL_CP: i32 = 40;
const CHECK_DEPTH: u8 = 6;

/// Generates a level opening for a pair. It depends on nothing but its arguments, so any shard can make any pair's
/// opening.
pub fn generate(start: Chess, seed: u64, pair: u32) -> Imported {
    let mut rng = seeded_rng(&format!("opening {seed} {pair}"));
    loop {
        let mut moves = Vec::new();
        for _ in 0..PLIES {
            if let Some(played) = plausible_move(&start, &moves, SLACK_CP, &mut rng) {
                moves.push(played);
            }
        }
        if is_level(&start, &moves, CHECK_DEPTH) {
            return Imported { start, moves, ..Imported::default() };
        }
    }
}

pub fn is_level(start: &Chess, moves: &[Move], depth: u8) -> bool {
    let verdict = Request { depth, ..Request::new(start, moves) }.run(&|| false);
    verdict.best.first().is_some_and(|best| best.score.centipawns().abs() <= LEVEL_CP)
}

/// A random move that a shallow search puts within `slack_cp` of its best.
pub fn plausible_move(start: &Chess, moves: &[Move], slack_cp: i32, rng: &mut impl Rng) -> Option<Move> {
    move_near_best(Request { depth: 2, ..Request::new(start, moves) }, slack_cp, rng)
}

pub fn move_near_best(search: Request, slack_cp: i32, rng: &mut impl Rng) -> Option<Move> {
    let leaders = Request { top: CHOICES, ..search }.run(&|| false).best;
    let floor = leaders.first()?.score.centipawns() - slack_cp;
    Some(leaders.iter().filter(|rated| rated.score.centipawns() >= floor).choose(rng)?.played)
}
