//! Positions and moves as the network sees them: from the mover's side, with the ranks mirrored for Black.

use shakmaty::{Bitboard, CastlingSide, Chess, Color, Move, Position, Role, Square};

use crate::layers::{Planes, SQUARES};

pub const INPUT_PLANES: usize = 112;
pub const POLICY_PLANES: usize = 80;
const REMEMBERED_POSITIONS: usize = 8;

/// The directions of sliding moves, as steps in files and ranks, in the order of their planes.
const DIRECTIONS: [(i32, i32); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
const LEAPS: [(i32, i32); 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
/// The promotions that have planes of their own. A promotion to a knight counts as a plain step.
const PROMOTIONS: [Role; 3] = [Role::Rook, Role::Bishop, Role::Queen];
const FIRST_LEAP_PLANE: usize = 56;
const FIRST_PROMOTION_PLANE: usize = 64;

/// Every position of a game so far. It is never empty.
pub struct History(Vec<Chess>);

impl History {
    pub fn new(start: &Chess, moves: &[Move]) -> Self {
        let mut positions = vec![start.clone()];
        let mut position = start.clone();
        for &played in moves {
            position.play_unchecked(played);
            positions.push(position.clone());
        }
        Self(positions)
    }

    pub fn present(&self) -> &Chess {
        &self.0[self.0.len() - 1]
    }

    pub fn planes(&self) -> Planes {
        let present = self.present();
        let us = present.turn();
        let everywhere_if = |is_so: bool| (Bitboard::FULL, f32::from(is_so));

        let mut planes: Vec<(Bitboard, f32)> = Vec::with_capacity(INPUT_PLANES);
        for plies_ago in 0..REMEMBERED_POSITIONS {
            let index = self.index_of(plies_ago);
            for piece in [us, !us].into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color))) {
                let squares = index.map_or(Bitboard::EMPTY, |index| self.0[index].board().by_piece(piece));
                planes.push((squares, 1.0));
            }
            let is_repeated = index.is_some_and(|index| self.0[..index].contains(&self.0[index]));
            planes.push(everywhere_if(is_repeated));
        }
        for color in [us, !us] {
            for side in [CastlingSide::QueenSide, CastlingSide::KingSide] {
                planes.push(everywhere_if(present.castles().has(color, side)));
            }
        }
        planes.push(everywhere_if(us.is_black()));
        planes.push((Bitboard::FULL, present.halfmoves() as f32));
        planes.push(everywhere_if(false));
        planes.push(everywhere_if(true));

        let mut input = Planes::zeros((INPUT_PLANES, SQUARES));
        for (plane, (squares, value)) in planes.into_iter().enumerate() {
            for square in squares {
                input[(plane, seen_by(us, square).into())] = value;
            }
        }
        input
    }

    /// Where the position of `plies_ago` is in the history. Nothing came before the standard start. Any other start
    /// stands in for the positions that led to it.
    fn index_of(&self, plies_ago: usize) -> Option<usize> {
        let index = (self.0.len() - 1).checked_sub(plies_ago);
        index.or_else(|| (self.0[0] != Chess::default()).then_some(0))
    }
}

fn seen_by(mover: Color, square: Square) -> Square {
    mover.fold_wb(square, square.flip_vertical())
}

/// The plane and the square of a move's logit. Castling is the king's move onto its rook, as it is for shakmaty.
pub fn entry(played: Move, mover: Color) -> (usize, usize) {
    let to = seen_by(mover, played.to());
    let from = played.from().map_or(to, |from| seen_by(mover, from));
    let files = to.file() - from.file();
    let ranks = to.rank() - from.rank();

    let promotion = PROMOTIONS.iter().position(|&role| played.promotion() == Some(role));
    let leap = LEAPS.iter().position(|&leap| leap == (files, ranks));
    let plane = match (promotion, leap) {
        (Some(promotion), _) => FIRST_PROMOTION_PLANE + 3 * (files + 1) as usize + promotion,
        (None, Some(leap)) => FIRST_LEAP_PLANE + leap,
        (None, None) => {
            let direction = DIRECTIONS.iter().position(|&step| step == (files.signum(), ranks.signum()));
            7 * direction.unwrap_or(0) + from.distance(to) as usize - 1
        }
    };
    (plane, from.into())
}
