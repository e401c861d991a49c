//! Pawn structure, and the king's cover.

use shakmaty::{Bitboard, Board, Color, File, Square, attacks};

use super::Tapered;

const DOUBLED: Tapered = Tapered(-10, -20);
const ISOLATED: Tapered = Tapered(-10, -12);
const DEFENDED: Tapered = Tapered(6, 6);
const SHIELD: Tapered = Tapered(12, 0);
/// The bonus of a passed pawn, by the rank that it has reached, counted from its own side.
const PASSED: [Tapered; 8] = [
    Tapered::ZERO,
    Tapered(0, 8),
    Tapered(2, 12),
    Tapered(8, 26),
    Tapered(22, 50),
    Tapered(48, 90),
    Tapered(80, 140),
    Tapered::ZERO,
];

#[inline(always)]
pub fn structure(board: &Board, color: Color) -> Tapered {
    let ours = board.pawns() & board.by_color(color);
    let theirs = board.pawns() & board.by_color(!color);
    let count = |pawns: Bitboard| pawns.count() as i32;
    let behind_ours = ahead(ours, !color);
    let before_theirs = ahead(theirs, !color);

    let mut total = DOUBLED * count(ours & behind_ours)
        + ISOLATED * count(ours & !beside(files(ours)))
        + DEFENDED * count(ours & attacked(ours, color));
    let Some((king, their_king)) = board.king_of(color).zip(board.king_of(!color)) else { return total };

    let near_king = attacks::king_attacks(king);
    total += SHIELD * count(ours & (near_king | step(near_king, color)) & !behind_ours).min(3);
    for pawn in ours & !(behind_ours | before_theirs | beside(before_theirs)) {
        total += passer(board, color, pawn, king, their_king);
    }
    total
}

fn passer(board: &Board, color: Color, pawn: Square, king: Square, their_king: Square) -> Tapered {
    let rank = usize::from(color.relative_rank(pawn.rank()));
    let Some(stop) = step(pawn.into(), color).first() else { return Tapered::ZERO };
    let Tapered(middle, end) = PASSED[rank];
    let escort = (2 * their_king.distance(stop) as i32 - king.distance(stop) as i32 - 3) * end / 20;
    let end = if board.occupied().contains(stop) { end * 2 / 3 } else { end };
    Tapered(middle, end + escort)
}

pub fn attacked(pawns: Bitboard, color: Color) -> Bitboard {
    beside(step(pawns, color))
}

/// The whole files of these squares.
pub fn files(squares: Bitboard) -> Bitboard {
    squares | ahead(squares, Color::White) | ahead(squares, Color::Black)
}

fn step(squares: Bitboard, color: Color) -> Bitboard {
    squares.shift(color.fold_wb(8, -8))
}

/// Every square in front of these, as `color` moves.
fn ahead(squares: Bitboard, color: Color) -> Bitboard {
    let mut span = step(squares, color);
    for jump in [8, 16, 32] {
        span |= span.shift(color.fold_wb(jump, -jump));
    }
    span
}

fn beside(squares: Bitboard) -> Bitboard {
    squares.without(File::A).shift(-1) | squares.without(File::H).shift(1)
}
