//! What a piece is worth on a square.

use shakmaty::{Piece, Role, Square};

use super::Tapered;

/// The worth of a piece by role and square, from White's side.
static TABLE: [[Tapered; 64]; 6] = {
    let mut table = [[Tapered::ZERO; 64]; 6];
    let mut cell = 0;
    while cell < 6 * 64 {
        table[cell / 64][cell % 64] = worth(Role::ALL[cell / 64], cell % 64);
        cell += 1;
    }
    table
};

/// The worth of a piece on a square for White, so negative for a black piece.
pub fn placement(piece: Piece, square: Square) -> Tapered {
    let seen_by_owner = piece.color.fold_wb(square, square.flip_vertical());
    TABLE[usize::from(piece.role) - 1][usize::from(seen_by_owner)] * piece.color.fold_wb(1, -1)
}

/// How far a square is from the centre: from 0 on the four central squares to 6 in a corner.
pub const fn remoteness(square: usize) -> i32 {
    const FROM_MIDDLE: [i32; 8] = [3, 2, 1, 0, 0, 1, 2, 3];
    FROM_MIDDLE[square % 8] + FROM_MIDDLE[square / 8]
}

const fn worth(role: Role, square: usize) -> Tapered {
    let file = square % 8;
    let rank = square / 8;
    let central = 3 - remoteness(square);
    match role {
        Role::Pawn => {
            let centre = [-1, 0, 2, 5, 5, 1, 0, -1][file] * [0, -1, 2, 5, 5, 4, 3, 0][rank];
            Tapered(85 + centre + [0, 0, 0, 0, 4, 14, 30, 0][rank], 105 + [0, 0, 0, 3, 10, 22, 40, 0][rank])
        }
        Role::Knight => Tapered(325 + 8 * central + [-8, -2, 0, 3, 10, 14, 4, -10][rank], 315 + 8 * central),
        Role::Bishop => Tapered(335 + 3 * central + [-10, 4, 4, 2, 2, 4, 0, -6][rank], 330 + 4 * central),
        Role::Rook => {
            let seventh = if rank == 6 { 18 } else { 0 };
            Tapered(470 + [-4, -3, 2, 7, 7, 4, -3, -4][file] + seventh, 545 + seventh)
        }
        Role::Queen => Tapered(980 + central, 1000 + 6 * central),
        Role::King => {
            let shelter =
                [22, 32, 14, -12, -4, -8, 34, 22][file] + [0, -18, -45, -65, -80, -90, -90, -90][rank];
            Tapered(shelter, 12 * central)
        }
    }
}
