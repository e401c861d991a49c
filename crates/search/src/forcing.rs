//! Captures and checks, found without generating or playing every move.

use shakmaty::{Bitboard, ByRole, Chess, Move, Position, Rank, Role, attacks};

use crate::eval::pawn_attacks;

/// The captures and queen promotions of a side that is not in check. Some may fail [`leaves_king_safe`].
pub fn captures(position: &Chess, mut access: impl FnMut(Move)) {
    let board = position.board();
    let us = position.turn();
    let ours = position.us();
    let theirs = position.them();
    let occupied = board.occupied();
    let mut take = |role, from, targets: Bitboard| {
        for to in targets {
            let promotion = (role == Role::Pawn && Bitboard::BACKRANKS.contains(to)).then_some(Role::Queen);
            access(Move::Normal { role, from, capture: board.role_at(to), to, promotion });
        }
    };

    for from in board.pawns() & ours & pawn_attacks(theirs, !us) {
        take(Role::Pawn, from, attacks::pawn_attacks(us, from) & theirs);
    }
    for from in board.pawns() & ours & us.relative_rank(Rank::Seventh) {
        take(Role::Pawn, from, Bitboard::from(from).shift(us.fold_wb(8, -8)) & !occupied);
    }
    (board.knights() & ours)
        .for_each(|from| take(Role::Knight, from, attacks::knight_attacks(from) & theirs));
    (board.bishops() & ours)
        .for_each(|from| take(Role::Bishop, from, attacks::bishop_attacks(from, occupied) & theirs));
    (board.rooks() & ours)
        .for_each(|from| take(Role::Rook, from, attacks::rook_attacks(from, occupied) & theirs));
    (board.queens() & ours)
        .for_each(|from| take(Role::Queen, from, attacks::queen_attacks(from, occupied) & theirs));
    (board.kings() & ours).for_each(|from| take(Role::King, from, attacks::king_attacks(from) & theirs));
    if position.maybe_ep_square().is_some() {
        position.en_passant_moves().into_iter().for_each(access);
    }
}

pub fn leaves_king_safe(position: &Chess, played: Move) -> bool {
    let (Move::Normal { role, from, to, .. }, Some(king)) =
        (played, position.board().king_of(position.turn()))
    else {
        return true;
    };
    let king = if role == Role::King { to } else { king };
    let occupied = position.board().occupied().without(from).with(to);
    position.board().attacks_to(king, !position.turn(), occupied).without(to).is_empty()
}

/// Tells which quiet moves may give check.
pub struct Checks {
    /// Where each piece would attack the king.
    squares: ByRole<Bitboard>,
    /// The pieces that alone stand between the king and one of our sliders.
    screens: Bitboard,
}

impl Checks {
    pub fn of(position: &Chess) -> Option<Self> {
        let board = position.board();
        let them = !position.turn();
        let king = board.king_of(them)?;
        let occupied = board.occupied();
        let bishop = attacks::bishop_attacks(king, occupied);
        let rook = attacks::rook_attacks(king, occupied);
        let pawn = attacks::pawn_attacks(them, king);
        let knight = attacks::knight_attacks(king);

        let aimed = board.attacks_to(king, !them, Bitboard::EMPTY).into_iter();
        let screens =
            aimed.filter_map(|slider| (attacks::between(king, slider) & occupied).single_square()).collect();
        Some(Self {
            squares: ByRole { pawn, knight, bishop, rook, queen: bishop | rook, king: Bitboard::EMPTY },
            screens,
        })
    }

    pub fn may_follow(&self, played: Move) -> bool {
        let Move::Normal { role, from, to, .. } = played else { return true };
        self.squares.get(role).contains(to) || self.screens.contains(from)
    }
}
