//! Saying why a move is not legal, in words that let its sender find a better one.

use shakmaty::{Bitboard, CastlingSide, Chess, File, Position, Role, Square};

use super::{
    pattern::{Pattern, Step},
    role_name, san,
};
use crate::analysis::pinner;

pub fn why_illegal(position: &Chess, pattern: Pattern) -> String {
    match pattern {
        Pattern::Castle(side) => why_no_castling(position, side),
        Pattern::Step(step) => match castling_meant(position, step) {
            Some(side) => why_no_castling(position, side),
            None => why_no_step(position, step) + &alternatives(position, step.pieces(position)),
        },
    }
}

fn castling_meant(position: &Chess, step: Step) -> Option<CastlingSide> {
    let home = Square::from_coords(File::E, position.turn().backrank());
    let king_at_home = step.from == home.into() && position.our(Role::King).contains(home);
    let side = CastlingSide::ALL.into_iter().find(|side| side.king_to(position.turn()) == step.to);
    side.filter(|_| king_at_home && step.promotion.is_none())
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

fn why_no_step(position: &Chess, step: Step) -> String {
    let (board, turn, to) = (position.board(), position.turn(), step.to);
    let pieces = step.pieces(position);
    let wanted = step.role.map_or("piece", role_name);
    let Some(mover) = Pattern::Step(step).movers(position).first() else {
        return match (pieces.is_empty(), step.from.single_square()) {
            (true, Some(from)) if position.them().contains(from) => {
                format!("{} is {}'s, and it is {turn}'s turn", describe(position, step.from), !turn)
            }
            (true, Some(from)) => format!("{turn} has no {wanted} on {from}"),
            (false, _) if position.us().contains(to) => {
                format!("{} is {turn}'s own", describe(position, to.into()))
            }
            _ if pieces.count() == 1 => format!("{} cannot reach {to}", describe(position, pieces)),
            _ => format!("no {turn} {wanted} can reach {to}"),
        };
    };
    let unpromoted = Pattern::Step(Step { promotion: None, ..step });
    if position.legal_moves().iter().any(|&candidate| unpromoted.matches(candidate)) {
        "only a pawn that reaches the last rank promotes, to a queen, rook, bishop or knight".into()
    } else if board.kings().contains(mover) {
        let guards = board.attacks_to(to, !turn, board.occupied().without(mover));
        format!("the king would be in check from {}", describe(position, guards))
    } else if position.is_check() {
        format!(
            "{turn} is in check from {}, and would stay in check",
            describe(position, position.checkers())
        )
    } else if let Some(pinner) = pinner(board, mover) {
        let (pinned, pinner) = (describe(position, mover.into()), describe(position, pinner.into()));
        format!("{pinned} is pinned to its king by {pinner}")
    } else {
        "it would leave the king in check".into()
    }
}

/// The ways out of check, or else what the named pieces can do.
fn alternatives(position: &Chess, pieces: Bitboard) -> String {
    let mut moves = position.legal_moves();
    moves.retain(|legal| position.is_check() || legal.from().is_some_and(|from| pieces.contains(from)));
    let list = moves.iter().map(|&legal| san(position, legal)).collect::<Vec<_>>().join(", ");
    if list.is_empty() { list } else { format!(". Legal moves include: {list}") }
}

/// "the rook on e8 and the knight on f3"
fn describe(position: &Chess, squares: Bitboard) -> String {
    let name = |square| Some(format!("the {} on {square}", role_name(position.board().role_at(square)?)));
    squares.into_iter().filter_map(name).collect::<Vec<_>>().join(" and ")
}
