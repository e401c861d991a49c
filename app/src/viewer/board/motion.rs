//! Which piece slides where. Comparing two positions makes castling, undo and history jumps all one case.

use shakmaty::{Board, Piece, Role, Square};

#[derive(Debug, Clone, PartialEq)]
pub struct MotionFrame {
    board: Board,
    /// The frame's number, which tells one arrival on a square from the next.
    number: u32,
    /// The squares that each sliding piece goes from and to.
    slides: Vec<(Square, Square)>,
    /// Pieces that left the board.
    taken: Vec<(Square, Piece)>,
}

/// What one square holds, and how that came to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SquareOccupant {
    pub piece: Option<Piece>,
    pub came_from: Option<Square>,
    pub displaced: Option<Piece>,
    frame: u32,
}

impl MotionFrame {
    /// The frame that leads from `before` to `board`. The piece on `dropped` was put there by hand, and does not slide.
    pub fn after(before: Option<&Self>, board: Board, dropped: Option<Square>) -> Self {
        let Some(before) = before else {
            return Self { board, number: 0, slides: Vec::new(), taken: Vec::new() };
        };
        let missing = |here: &Board, there: &Board| -> Vec<_> {
            here.iter().filter(|&(square, piece)| there.piece_at(square) != Some(piece)).collect()
        };
        let mut departed = missing(&before.board, &board);
        let mut slides = Vec::new();
        let mut arrived = missing(&board, &before.board);

        // Match identical pieces first; what remains may be a promotion, or one taken back.
        for promoting in [false, true] {
            arrived.retain(|&(to, piece)| {
                let fits = |(from, left): (Square, Piece)| {
                    let changes_role =
                        from.distance(to) == 1 && [left.role, piece.role].contains(&Role::Pawn);
                    left == piece || (promoting && left.color == piece.color && changes_role)
                };
                let nearest = (0..departed.len())
                    .filter(|&i| fits(departed[i]))
                    .min_by_key(|&i| departed[i].0.distance(to));
                if let Some(index) = nearest {
                    let (from, _) = departed.swap_remove(index);
                    slides.push((from, to));
                }
                nearest.is_none()
            });
        }

        slides.retain(|&(_, to)| Some(to) != dropped);
        Self { board, number: before.number.wrapping_add(1), slides, taken: departed }
    }

    /// What `square` holds in this frame. A square whose piece is unchanged keeps its occupant, so that a slide
    /// under way is not cut short.
    pub fn occupant(&self, square: Square, before: Option<&SquareOccupant>) -> SquareOccupant {
        let piece = self.board.piece_at(square);
        before.copied().filter(|before| before.piece == piece).unwrap_or_else(|| SquareOccupant {
            piece,
            came_from: self.slides.iter().find(|slide| slide.1 == square).map(|slide| slide.0),
            displaced: self.taken.iter().find(|taken| taken.0 == square).map(|taken| taken.1),
            frame: self.number,
        })
    }
}
