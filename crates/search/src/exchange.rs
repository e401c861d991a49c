//! Static exchange evaluation.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square};

/// Round figures, so that bishop for knight is an even trade.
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
    let Some(from) = played.from().filter(|_| !played.is_castle()) else { return 0 };
    let (board, standing) = (position.board(), played.promotion().unwrap_or(played.role()));
    booty(played) - recapture(board, played.to(), standing, !position.turn(), board.occupied().without(from))
}

fn recapture(board: &Board, square: Square, victim: Role, side: Color, occupied: Bitboard) -> i32 {
    let attackers = board.attacks_to(square, side, occupied) & occupied;
    let cheapest =
        Role::ALL.into_iter().find_map(|role| Some((role, (attackers & board.by_role(role)).first()?)));
    cheapest.map_or(0, |(role, from)| {
        (worth(victim) - recapture(board, square, role, !side, occupied.without(from))).max(0)
    })
}
