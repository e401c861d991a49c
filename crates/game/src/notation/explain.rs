//! Saying why a move is not legal, in words that let its sender find a better one.

use shakmaty::{Bitboard, CastlingSide, Chess, File, Position, Rank, Role, Square, attacks};

use super::{
    pattern::{Pattern, StepPattern},
    role_name, san,
};
use crate::{analysis::pinner, keywords};

keywords! {
    /// What makes a move illegal.
    pub enum Flaw {
        NoSuchPiece = "no_such_piece",
        /// The piece does not move in that way.
        OutOfReach = "out_of_reach",
        BlockedPath = "blocked_path",
        TakesOwnPiece = "takes_own_piece",
        Pinned = "pinned",
        IgnoresCheck = "ignores_check",
        IntoCheck = "into_check",
        Castling = "castling",
        Promotion = "promotion",
    }
}

pub fn why_illegal(position: &Chess, pattern: Pattern) -> (Flaw, String) {
    match pattern {
        Pattern::Castle(side) => (Flaw::Castling, why_no_castling(position, side)),
        Pattern::Step(step) => match castling_meant(position, step) {
            Some(side) => (Flaw::Castling, why_no_castling(position, side)),
            None => {
                let (flaw, why) = why_no_step(position, step);
                (flaw, why + &alternatives(position, step.pieces(position)))
            }
        },
    }
}

fn castling_meant(position: &Chess, step: StepPattern) -> Option<CastlingSide> {
    let home = Square::from_coords(File::E, position.turn().backrank());
    let king_at_home = step.from == home.into() && position.our(Role::King).contains(home);
    if !king_at_home || step.promotion.is_some() {
        return None;
    }
    CastlingSide::ALL.into_iter().find(|side| side.king_to(position.turn()) == step.to)
}

fn why_no_castling(position: &Chess, side: CastlingSide) -> String {
    let turn = position.turn();
    if !position.castles().has(turn, side) {
        return format!("{turn} no longer has the right to castle on that side");
    }
    let in_the_way = position.castles().path(turn, side) & position.board().occupied();
    if in_the_way.any() {
        format!("castling is blocked by {}", describe(position, in_the_way))
    } else if position.is_check() {
        format!("a king cannot castle while in check, here from {}", describe(position, position.checkers()))
    } else {
        "the king would cross or land on an attacked square".into()
    }
}

fn why_no_step(position: &Chess, step: StepPattern) -> (Flaw, String) {
    let Some(mover) = Pattern::Step(step).movers(position).first() else {
        return why_no_mover(position, step);
    };
    let board = position.board();
    let turn = position.turn();
    let unpromoted = Pattern::Step(StepPattern { promotion: None, ..step });
    if position.legal_moves().iter().any(|&candidate| unpromoted.matches(candidate)) {
        (
            Flaw::Promotion,
            "only a pawn that reaches the last rank promotes, to a queen, rook, bishop or knight".into(),
        )
    } else if board.kings().contains(mover) {
        let guards = board.attacks_to(step.to, !turn, board.occupied().without(mover));
        (Flaw::IntoCheck, format!("the king would be in check from {}", describe(position, guards)))
    } else if position.is_check() {
        let checkers = describe(position, position.checkers());
        (Flaw::IgnoresCheck, format!("{turn} is in check from {checkers}, and would stay in check"))
    } else if let Some(pinner) = pinner(board, mover) {
        let pinned = describe(position, mover.into());
        (Flaw::Pinned, format!("{pinned} is pinned to its king by {}", describe(position, pinner.into())))
    } else {
        (Flaw::Pinned, "it would leave the king in check".into())
    }
}

/// Explains a move that no piece could make, even if its king's safety did not matter.
fn why_no_mover(position: &Chess, step: StepPattern) -> (Flaw, String) {
    let StepPattern { to, .. } = step;
    let turn = position.turn();
    let pieces = step.pieces(position);
    let wanted = step.role.map_or("piece", role_name);
    let flaw = if pieces.is_empty() {
        Flaw::NoSuchPiece
    } else if position.us().contains(to) {
        Flaw::TakesOwnPiece
    } else if pieces.into_iter().any(|from| reach_on_an_empty_board(position, from).contains(to)) {
        Flaw::BlockedPath
    } else {
        Flaw::OutOfReach
    };

    let why = match (flaw, step.from.single_square()) {
        (Flaw::NoSuchPiece, Some(from)) if position.them().contains(from) => {
            format!("{} is {}'s, and it is {turn}'s turn", describe(position, step.from), !turn)
        }
        (Flaw::NoSuchPiece, Some(from)) => format!("{turn} has no {wanted} on {from}"),
        (Flaw::TakesOwnPiece, _) => format!("{} is {turn}'s own", describe(position, to.into())),
        _ if pieces.count() == 1 => format!("{} cannot reach {to}", describe(position, pieces)),
        _ => format!("no {turn} {wanted} can reach {to}"),
    };
    (flaw, why)
}

fn reach_on_an_empty_board(position: &Chess, from: Square) -> Bitboard {
    let turn = position.turn();
    match position.board().piece_at(from) {
        Some(piece) if piece.role != Role::Pawn => attacks::attacks(from, piece, Bitboard::EMPTY),
        _ => {
            let advance = |squares: Bitboard| squares.shift(turn.fold_wb(8, -8));
            let one_step = advance(from.into());
            one_step | advance(one_step & turn.relative_rank(Rank::Third))
        }
    }
}

/// A sentence that lists legal moves: the ways out of check, or else what the named pieces can do.
fn alternatives(position: &Chess, pieces: Bitboard) -> String {
    let mut moves = position.legal_moves();
    moves.retain(|legal| position.is_check() || legal.from().is_some_and(|from| pieces.contains(from)));
    let list = moves.iter().map(|&legal| san(position, legal)).collect::<Vec<_>>().join(", ");
    if list.is_empty() { list } else { format!(". Legal moves include: {list}") }
}

/// Names the pieces on `squares`, as in "the rook on e8 and the knight on f3".
fn describe(position: &Chess, squares: Bitboard) -> String {
    let name = |square| Some(format!("the {} on {square}", role_name(position.board().role_at(square)?)));
    squares.into_iter().filter_map(name).collect::<Vec<_>>().join(" and ")
}
