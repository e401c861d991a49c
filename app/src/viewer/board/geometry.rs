//! Where squares are on the screen, in units of one square from the top left corner.

use shakmaty::{Bitboard, Color, File, Piece, Rank, Role, Square, attacks};

/// The squares in reading order, with White at the bottom.
pub const ROWS: [[Square; 8]; 8] = {
    let mut rows = [[Square::A1; 8]; 8];
    let mut index = 0;
    while index < 64 {
        rows[7 - index / 8][index % 8] = Square::ALL[index];
        index += 1;
    }
    rows
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn centre_of(square: Square, bottom: Color) -> Self {
        let seen = bottom.fold_wb(square, square.rotate_180());
        Self { x: f64::from(seen.file().to_u32()) + 0.5, y: 7.5 - f64::from(seen.rank().to_u32()) }
    }

    /// The square under this point, or `None` off the board.
    pub fn square(self, bottom: Color) -> Option<Square> {
        let line = |offset: f64| (0.0..8.0).contains(&offset).then_some(offset as u32);
        let seen = Square::from_coords(File::new(line(self.x)?), Rank::new(7 - line(self.y)?));
        Some(bottom.fold_wb(seen, seen.rotate_180()))
    }

    pub fn distance(self, other: Self) -> f64 {
        // `hypot` would need glibc 2.35, which RHEL 9 lacks.
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }
}

/// The square nearest to `point` that is `from`, or a queen's or knight's move away from it.
pub fn snap(from: Square, point: Point, bottom: Color) -> Square {
    let reach = attacks::queen_attacks(from, Bitboard::EMPTY) | attacks::knight_attacks(from) | from;
    let distance = |square: &Square| Point::centre_of(*square, bottom).distance(point);
    reach.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(from)
}

/// Where a piece might go after the opponent's move: its pattern, whatever is in the way now.
pub fn premove_targets(piece: Piece, from: Square, castling_rooks: Bitboard) -> Bitboard {
    let pattern = attacks::attacks(from, piece, Bitboard::EMPTY);
    match piece.role {
        Role::Pawn => {
            let forward = piece.color.fold_wb(8, -8);
            let one_step = Bitboard::from(from).shift(forward);
            pattern | one_step | (one_step & piece.color.relative_rank(Rank::Third)).shift(forward)
        }
        Role::King => {
            let rooks = castling_rooks & piece.color.backrank();
            let landings = rooks.into_iter().filter_map(|rook| from.offset(if rook > from { 2 } else { -2 }));
            pattern | rooks | landings.collect::<Bitboard>()
        }
        _ => pattern,
    }
}
