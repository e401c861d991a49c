//! Mates in which every move is a check. They take far less finding than a search.

use shakmaty::{Chess, Move, Position};

fn after(position: &Chess, played: Move) -> Chess {
    let mut after = position.clone();
    after.play_unchecked(played);
    after
}

/// Whether the side to move mates within so many moves, all of them checks.
pub fn mates_by_checks(position: &Chess, moves: u32) -> bool {
    let cannot_escape = |checked: Chess| {
        checked.is_check()
            && checked
                .legal_moves()
                .into_iter()
                .all(|reply| moves > 1 && mates_by_checks(&after(&checked, reply), moves - 1))
    };
    moves > 0 && position.legal_moves().into_iter().any(|played| cannot_escape(after(position, played)))
}
