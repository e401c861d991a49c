//! A position, with what is cheaper to update than to compute.

use shakmaty::{Chess, EnPassantMode, Move, Position, Role, Square, zobrist::Zobrist64};

use crate::eval::{Tapered, placement};

#[derive(Clone)]
pub struct Node {
    pub position: Chess,
    pub key: Zobrist64,
    /// The worth of the pieces on their squares, for White.
    pub placement: Tapered,
}

impl Node {
    pub fn new(position: Chess) -> Self {
        let placement = position.board().iter().map(|(square, piece)| placement(piece, square)).sum();
        Self { key: key(&position), placement, position }
    }

    pub fn after(&self, played: Move) -> Self {
        let updated = self.position.update_zobrist_hash(self.key, played, EnPassantMode::Legal);
        let mut position = self.position.clone();
        position.play_unchecked(played);
        let placement = self.placement + self.shift(played);
        Self { key: updated.unwrap_or_else(|| key(&position)), placement, position }
    }

    /// The same position with the other side to move.
    pub fn passed(&self) -> Option<Self> {
        let position = self.position.clone().swap_turn().ok()?;
        Some(Self { key: key(&position), placement: self.placement, position })
    }

    fn shift(&self, played: Move) -> Tapered {
        let us = self.position.turn();
        let ours = |role: Role, square| placement(role.of(us), square);
        let theirs = |role: Role, square| placement(role.of(!us), square);
        match played {
            Move::Normal { role, from, capture, to, promotion } => {
                let taken = capture.map_or(Tapered::ZERO, |victim| theirs(victim, to));
                ours(promotion.unwrap_or(role), to) - ours(role, from) - taken
            }
            Move::EnPassant { from, to } => {
                let passed = Square::from_coords(to.file(), from.rank());
                ours(Role::Pawn, to) - ours(Role::Pawn, from) - theirs(Role::Pawn, passed)
            }
            Move::Castle { king, rook } => {
                let side = shakmaty::CastlingSide::from_king_side(king < rook);
                ours(Role::King, side.king_to(us)) + ours(Role::Rook, side.rook_to(us))
                    - ours(Role::King, king)
                    - ours(Role::Rook, rook)
            }
            Move::Put { role, to } => ours(role, to),
        }
    }
}

fn key(position: &Chess) -> Zobrist64 {
    position.zobrist_hash(EnPassantMode::Legal)
}
