//! The evaluation: each term has a middlegame and an endgame value, blended by the material that is left.
//!
//! It is mostly counting bits, for which plain x86-64 has no instruction. So its two entries are compiled a second
//! time for processors that have one, and all that they call is inlined into them.

mod activity;
mod pawns;
mod placement;
mod tapered;

use multiversion::multiversion;
pub use pawns::attacked as pawn_attacks;
pub use placement::placement;
use shakmaty::{Board, Color, Position};
pub use tapered::Tapered;

use crate::node::Node;

const TEMPO: i32 = 10;

/// Pawn structure and activity seldom add up to more centipawns than this.
const LARGEST_NUANCE: i32 = 160;

/// Like [`evaluate`], but by material and squares alone if those put it far outside the window.
#[multiversion(targets("x86_64+popcnt+bmi1+bmi2"))]
pub fn evaluate_within(node: &Node, alpha: i32, beta: i32) -> i32 {
    let rough = for_mover(node, node.placement);
    if rough + LARGEST_NUANCE <= alpha || rough - LARGEST_NUANCE >= beta { rough } else { evaluate(node) }
}

/// The static evaluation for the side to move, in centipawns.
#[multiversion(targets("x86_64+popcnt+bmi1+bmi2"))]
pub fn evaluate(node: &Node) -> i32 {
    let board = node.position.board();
    for_mover(node, node.placement + nuances(board, Color::White) - nuances(board, Color::Black))
}

#[inline(always)]
fn nuances(board: &Board, color: Color) -> Tapered {
    pawns::structure(board, color) + activity::activity(board, color)
}

#[inline(always)]
fn for_mover(node: &Node, for_white: Tapered) -> i32 {
    let board = node.position.board();
    let for_white = for_white.blend(board);
    let leader = Color::from_white(for_white > 0);
    let lead = winnable(board, leader, for_white.abs());
    TEMPO + if leader == node.position.turn() { lead } else { -lead }
}

/// Corrects a lead for what the endgame allows.
#[inline(always)]
fn winnable(board: &Board, leader: Color, lead: i32) -> i32 {
    let pawns_of = |color| board.pawns() & board.by_color(color);
    if pawns_of(leader).is_empty() && force(board, leader) - force(board, !leader) < 4 {
        // A minor piece more does not win without pawns.
        return lead / 8;
    }

    let is_mop_up = pawns_of(!leader).is_empty() && force(board, !leader) <= 3 && force(board, leader) >= 5;
    if is_mop_up && let Some((ours, theirs)) = board.king_of(leader).zip(board.king_of(!leader)) {
        // The mate lies beyond a shallow search, so reward the way there: drive their king out, and follow it.
        return lead + 20 * placement::remoteness(theirs as usize) - 20 * ours.distance(theirs) as i32 + 140;
    }
    lead
}

/// The worth of a side's pieces other than pawns, counted in pawns.
#[inline(always)]
fn force(board: &Board, color: Color) -> i32 {
    let count = |pieces: shakmaty::Bitboard| (pieces & board.by_color(color)).count() as i32;
    3 * count(board.knights() | board.bishops()) + 5 * count(board.rooks()) + 9 * count(board.queens())
}
