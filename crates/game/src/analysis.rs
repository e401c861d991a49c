//! Tactical facts that can be read off a position without searching.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square, attacks};

use crate::keywords;
pub use crate::value;

keywords! {
    pub enum Risk {
        Undefended = "undefended",
        CheaperAttacker = "attacked by a cheaper piece",
        Outnumbered = "more attackers than defenders",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hanging {
    pub square: Square,
    pub role: Role,
    pub attackers: Bitboard,
    pub defenders: Bitboard,
    pub risk: Risk,
}

/// The pieces of `color` that look loose, judging by direct attackers and defenders alone.
pub fn hanging(board: &Board, color: Color) -> impl Iterator<Item = Hanging> {
    board.by_color(color).into_iter().filter_map(move |square| {
        let role = board.role_at(square)?;
        let worth = value(role)?;
        let attackers = board.attacks_to(square, !color, board.occupied());
        let defenders = board.attacks_to(square, color, board.occupied());
        let cheapest = attackers.into_iter().filter_map(|attacker| value(board.role_at(attacker)?)).min();
        let risk = if attackers.is_empty() {
            return None;
        } else if defenders.is_empty() {
            Risk::Undefended
        } else if cheapest.is_some_and(|price| price < worth) {
            Risk::CheaperAttacker
        } else if attackers.count() > defenders.count() {
            Risk::Outnumbered
        } else {
            return None;
        };
        Some(Hanging { square, role, attackers, defenders, risk })
    })
}

/// The square of the piece that pins the one on `square` to its king.
pub fn pinner(board: &Board, square: Square) -> Option<Square> {
    let color = board.color_at(square)?;
    let king = board.king_of(color)?;
    let uncovered = board.attacks_to(king, !color, board.occupied().without(square));
    uncovered.into_iter().find(|&attacker| attacks::between(king, attacker).contains(square))
}

/// The pieces that give check to `color`.
pub fn checkers(position: &Chess, color: Color) -> Bitboard {
    if position.turn() == color { position.checkers() } else { Bitboard::EMPTY }
}

pub fn gives_check(position: &Chess, candidate: Move) -> bool {
    let mut after = position.clone();
    after.play_unchecked(candidate);
    after.is_check()
}

/// The captures with which `attacker` could take a hanging piece, were it that side's turn.
pub fn threats(position: &Chess, attacker: Color) -> Vec<Move> {
    let turned =
        if position.turn() == attacker { Some(position.clone()) } else { position.clone().swap_turn().ok() };
    let loose: Bitboard = hanging(position.board(), !attacker).map(|piece| piece.square).collect();
    let captures = turned.iter().flat_map(Chess::capture_moves);
    captures
        .filter(|capture| {
            loose.contains(capture.to()) && capture.promotion().is_none_or(|role| role == Role::Queen)
        })
        .collect()
}
