//! The tactic with which a line begins. It counts only if the line's next move cashes it in.

use game::notation::{role_name, san};
use shakmaty::{Board, Chess, Move, Position, Role, Square, attacks};

use super::gain::{Gain, worth};
use crate::positions::after;

#[derive(Debug, Clone, Copy)]
pub enum Motif {
    Fork([Square; 2]),
    /// The piece in front, and the one behind it.
    Pin([Square; 2]),
    Skewer([Square; 2]),
    /// The piece that is uncovered, and its target.
    DiscoveredAttack([Square; 2]),
}

impl Motif {
    pub fn of(gain: &Gain) -> Option<Self> {
        let &[first, _, capture, ..] = gain.moves else { return None };
        if gain.blow != 2 || !capture.is_capture() || first.is_castle() {
            return None;
        }
        let reached = after(gain.start, first);
        discovery(&reached, first, capture)
            .or_else(|| fork(&reached, first.to(), capture))
            .or_else(|| alignment(&reached, first.to(), capture))
    }

    /// The motif in words, as "Nc7+ forks the king on e8 and the rook on a8"
    pub fn in_words(self, gain: &Gain) -> String {
        let reached = after(gain.start, gain.moves[0]);
        let name = |square| piece_on(reached.board(), square);
        let deed = match self {
            Self::Fork([one, other]) => format!("forks {} and {}", name(one), name(other)),
            Self::Pin([front, back]) => format!("pins {} to {}", name(front), name(back)),
            Self::Skewer([front, back]) => format!("skewers {} and {}", name(front), name(back)),
            Self::DiscoveredAttack([piece, target]) => {
                format!("uncovers an attack by {} on {}", name(piece), name(target))
            }
        };
        format!("{} {deed}", san(gain.start, gain.moves[0]))
    }

    /// The arrows that show the motif. `square` is where the line's first move ends.
    pub fn arrows(self, square: Square) -> Vec<(Square, Square)> {
        match self {
            Self::Fork(targets) => targets.map(|target| (square, target)).into(),
            Self::Pin([_, back]) | Self::Skewer([_, back]) => vec![(square, back)],
            Self::DiscoveredAttack([piece, target]) => vec![(piece, target)],
        }
    }
}

/// Names the piece on a square, as "the queen on f5"
pub fn piece_on(board: &Board, square: Square) -> String {
    format!("the {} on {square}", board.role_at(square).map_or("piece", role_name))
}

fn worth_on(board: &Board, square: Square) -> i32 {
    board.role_at(square).map_or(0, worth)
}

/// Finds a fork. in `position`, the side to move is the victim of the piece on `square`.
fn fork(position: &Chess, square: Square, capture: Move) -> Option<Motif> {
    let board = position.board();
    let is_threatened = |&target: &Square| {
        worth_on(board, target) > worth_on(board, square)
            || board.attacks_to(target, position.turn(), board.occupied()).is_empty()
    };
    let attacked = board.attacks_from(square) & position.us() & !board.pawns();
    let others = attacked.without(capture.to()).into_iter().filter(is_threatened);
    let other = others.max_by_key(|&target| worth_on(board, target))?;
    (capture.from() == Some(square) && attacked.contains(capture.to()))
        .then_some(Motif::Fork([other, capture.to()]))
}

fn alignment(position: &Chess, square: Square, capture: Move) -> Option<Motif> {
    let board = position.board();
    let piece = board
        .piece_at(square)
        .filter(|piece| matches!(piece.role, Role::Bishop | Role::Rook | Role::Queen))?;
    let attacked = board.attacks_from(square);
    (attacked & position.us()).into_iter().find_map(|front| {
        let through = attacks::attacks(square, piece, board.occupied().without(front));
        let back = (through & !attacked & position.us()).first()?;
        // A pawn that is simply taken owes nothing to the piece behind it.
        let is_plain_capture = board.pawns().contains(front) && capture.from() == Some(square);
        if capture.to() == front
            && !is_plain_capture
            && capture.capture() == board.role_at(front)
            && worth_on(board, back) > worth_on(board, front)
        {
            return Some(Motif::Pin([front, back]));
        }
        let takes_the_back = capture.from() == Some(square) && capture.to() == back;
        (takes_the_back && worth_on(board, front) >= worth_on(board, back))
            .then_some(Motif::Skewer([front, back]))
    })
}

/// Finds a discovered attack. Either the uncovered piece takes its target, or it gives check and the piece that moved
/// takes something.
fn discovery(position: &Chess, first: Move, capture: Move) -> Option<Motif> {
    let board = position.board();
    let vacated = first.from()?;
    let is_uncovered = |piece: Square, target: Square| {
        position.them().without(first.to()).contains(piece)
            && position.us().contains(target)
            && board.attacks_from(piece).contains(target)
            && attacks::between(piece, target).contains(vacated)
    };
    let capturer = capture.from()?;
    if is_uncovered(capturer, capture.to()) {
        return Some(Motif::DiscoveredAttack([capturer, capture.to()]));
    }
    let king = board.king_of(position.turn())?;
    let checker = position.checkers().into_iter().find(|&checker| is_uncovered(checker, king))?;
    (capturer == first.to()).then_some(Motif::DiscoveredAttack([checker, king]))
}
