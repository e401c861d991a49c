//! What the pieces reach: free squares, open files and the enemy king.

use shakmaty::{Bitboard, Board, Color, Role, attacks};

use super::{Tapered, pawns};

const BISHOP_PAIR: Tapered = Tapered(28, 48);
const HALF_OPEN_FILE: Tapered = Tapered(14, 6);
const HARRIED_BY_PAWN: Tapered = Tapered(-40, -30);
const GREATEST_ATTACK: i32 = 450;

struct Reach {
    per_square: Tapered,
    usual_squares: i32,
    /// What the piece adds to an attack for each square that it attacks around the enemy king.
    menace: i32,
}

const REACHES: [(Role, Reach); 4] = [
    (Role::Knight, Reach { per_square: Tapered(4, 4), usual_squares: 4, menace: 3 }),
    (Role::Bishop, Reach { per_square: Tapered(4, 4), usual_squares: 6, menace: 3 }),
    (Role::Rook, Reach { per_square: Tapered(2, 4), usual_squares: 6, menace: 3 }),
    (Role::Queen, Reach { per_square: Tapered(1, 2), usual_squares: 12, menace: 4 }),
];

#[inline(always)]
pub fn activity(board: &Board, color: Color) -> Tapered {
    let us = board.by_color(color);
    let count = |squares: Bitboard| squares.count() as i32;
    let our_pawns = board.pawns() & us;
    let their_pawns = board.pawns() & !us;
    let guarded = pawns::attacked(their_pawns, !color);
    let king_zone = board.king_of(!color).map_or(Bitboard::EMPTY, attacks::king_attacks);

    let mut total = Tapered::ZERO;
    let mut menace = 0;
    let mut attackers = 0;
    for (role, reach) in &REACHES {
        for square in board.by_role(*role) & us {
            let seen = match role {
                Role::Knight => attacks::knight_attacks(square),
                Role::Bishop => attacks::bishop_attacks(square, board.occupied()),
                Role::Rook => attacks::rook_attacks(square, board.occupied()),
                _ => attacks::queen_attacks(square, board.occupied()),
            };
            total += reach.per_square * (count(seen & !us & !guarded) - reach.usual_squares);
            menace += reach.menace * count(seen & king_zone);
            attackers += i32::from(seen.intersects(king_zone));
        }
    }

    // One piece alone threatens little, and several without the queen not much more.
    let divisor = if us.intersects(board.queens()) { 1 } else { 3 };
    let attack = (menace * attackers * attackers).min(GREATEST_ATTACK) / divisor;

    let unblocked = board.rooks() & us & !pawns::files(our_pawns);
    total
        + Tapered(attack, attack / 8)
        + HALF_OPEN_FILE * (count(unblocked) + count(unblocked & !pawns::files(their_pawns)))
        + HARRIED_BY_PAWN * i32::from(guarded.intersects(us & !our_pawns))
        + BISHOP_PAIR * i32::from((board.bishops() & us).more_than_one())
}
