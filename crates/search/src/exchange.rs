//! Static exchange evaluation.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square};

/// A piece's worth in centipawns. The figures are round, so that bishop for knight is an even trade.
pub(crate) fn worth(role: Role) -> i32 {
    match role {
        Role::Pawn => 100,
        Role::Knight | Role::Bishop => 300,
        Role::Rook => 500,
        Role::Queen => 900,
        Role::King => 10_000,
    }
}

/// What a move wins at once, in centipawns.
pub(crate) fn booty(played: Move) -> i32 {
    played.capture().map_or(0, worth) + played.promotion().map_or(0, |role| worth(role) - worth(Role::Pawn))
}

/// What `played` wins, in centipawns, once both sides have captured on its square for as long as it pays. Pins are
/// not seen.
pub fn exchange(position: &Chess, played: Move) -> i32 {
    if played.is_castle() {
        return 0;
    }
    let Some(from) = played.from() else { return 0 };
    let board = position.board();
    let standing = played.promotion().unwrap_or(played.role());
    booty(played) - recapture(board, played.to(), standing, !position.turn(), board.occupied().without(from))
}

fn recapture(board: &Board, square: Square, victim: Role, side: Color, occupied: Bitboard) -> i32 {
    let attackers = board.attacks_to(square, side, occupied) & occupied;
    let cheapest =
        Role::ALL.into_iter().find_map(|role| Some((role, (attackers & board.by_role(role)).first()?)));
    let Some((role, from)) = cheapest else { return 0 };
    (worth(victim) - recapture(board, square, role, !side, occupied.without(from))).max(0)
}
