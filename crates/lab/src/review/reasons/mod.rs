//! Why a marked move is bad. Each reason is read off the position and Stockfish's lines, and none is a guess.

mod gain;
mod motif;

use gain::{Gain, balances};
use game::{
    Score, Status, color_name,
    notation::{endpoints, numbered_line, role_name, san},
};
use motif::{Motif, piece_on};
use shakmaty::{Chess, Move, Position, Role, Square};
use wire::{Reason, ReasonKind};

use super::{
    Reading,
    marks::{MoveWithReadings, mating_side},
};
use crate::positions::after;

/// The least material gain that counts as clear, in pawns. A smaller gain is a reason only if nothing larger is.
const CLEAR_GAIN: i32 = 2;
/// A pawn or two explain no loss that is more than this many times their worth.
const LARGEST_EXCESS: i32 = 3;
/// The material of two lines is compared after this many plies.
const HORIZON: usize = 6;

pub fn find(step: &MoveWithReadings) -> Option<Reason> {
    let reached = after(step.position, step.played);
    draw(step, &reached)
        .or_else(|| allowed_mate(step, &reached))
        .or_else(|| missed_mate(step))
        .or_else(|| material(step, &reached, CLEAR_GAIN))
        .or_else(|| material(step, &reached, 1))
}

fn reason(kind: ReasonKind, text: String, arrows: impl IntoIterator<Item = (Square, Square)>) -> Reason {
    Reason { kind, text, arrows: arrows.into_iter().map(|(from, to)| format!("{from}{to}")).collect() }
}

fn draw(step: &MoveWithReadings, reached: &Chess) -> Option<Reason> {
    if reached.is_stalemate() {
        let text = format!(
            "It is stalemate: {} has no legal move, and is not in check.",
            color_name(reached.turn())
        );
        return Some(reason(ReasonKind::Stalemates, text, []));
    }
    let cause = match step.ending? {
        Status::Repetition => "threefold repetition",
        Status::FiftyMoves => "the fifty-move rule",
        Status::InsufficientMaterial => "insufficient material",
        _ => return None,
    };
    Some(reason(ReasonKind::Draws, format!("It ends the game in a draw, by {cause}."), []))
}

fn allowed_mate(step: &MoveWithReadings, reached: &Chess) -> Option<Reason> {
    let opponent = reached.turn();
    if mating_side(step.after) != Some(opponent) || mating_side(step.before) == Some(opponent) {
        return None;
    }
    let text = format!("{} can now {}.", color_name(opponent), mate_in_words(reached, step.after)?);
    Some(reason(ReasonKind::AllowsMate, text, step.after.line.first().copied().map(endpoints)))
}

fn missed_mate(step: &MoveWithReadings) -> Option<Reason> {
    let mover = step.mover();
    if mating_side(step.before) != Some(mover) {
        return None;
    }
    Some(reason(
        ReasonKind::MissesMate,
        format!("{} could {}.", color_name(mover), mate_in_words(step.position, step.before)?),
        [],
    ))
}

/// A mate in words, as "mate in 2: 21. Qg8+ Rxg8 22. Nf7#". The length is told only if the line shows the mate.
fn mate_in_words(position: &Chess, Reading { score, line }: &Reading) -> Option<String> {
    let Score::Mate { moves, .. } = *score else { return None };
    let first = *line.first()?;
    let end = line.iter().fold(position.clone(), |position, &played| after(&position, played));
    if end.is_checkmate() && line.len() + 1 == 2 * moves as usize {
        Some(format!("mate in {moves}: {}", numbered_line(position, line.iter().copied())))
    } else {
        Some(format!("force mate, beginning with {}", san(position, first)))
    }
}

/// What the move loses or fails to win, whichever is more. What would have happened after either move does not count.
fn material(step: &MoveWithReadings, reached: &Chess, least: i32) -> Option<Reason> {
    let best_line = &step.before.line;
    let played_line = [&[step.played], step.after.line.as_slice()].concat();
    let lost_anyway = (-balance_at_horizon(best_line, 0)).max(0);
    let won_anyway = balance_at_horizon(&played_line, 1).max(0);

    // A pawn that falls late in a line may be a gambit, or be won back beyond the line's end.
    let is_certain = |gain: &Gain| gain.worth >= CLEAR_GAIN || gain.blow <= 2;
    let is_enough =
        |gain: &Gain| gain.worth > CLEAR_GAIN || 100 * LARGEST_EXCESS * gain.worth >= step.loss_cp();
    let explains = |gain: &Gain| is_certain(gain) && is_enough(gain);
    let loss = Gain::find(reached, &step.after.line, Some(step.played), least + lost_anyway).filter(explains);
    let miss = Gain::find(step.position, best_line, None, least + won_anyway).filter(explains);
    match (loss, miss) {
        (Some(loss), Some(miss)) if miss.worth > loss.worth => Some(missed(&miss)),
        (Some(loss), _) => Some(allowed(&loss)),
        (None, miss) => miss.as_ref().map(missed),
    }
}

/// What the side that begins `line` has won at the horizon: after its own last move if `side` is 0, and else after
/// its opponent's.
fn balance_at_horizon(line: &[Move], side: usize) -> i32 {
    balances(line).into_iter().take(HORIZON).skip(side).step_by(2).next_back().unwrap_or(0)
}

/// Whether the gain is a plain capture by the line's first move.
fn is_direct(gain: &Gain) -> bool {
    gain.blow == 0 && !gain.promotes() && !gain.moves[0].is_en_passant()
}

fn allowed(gain: &Gain) -> Reason {
    let first = gain.moves[0];
    let mut arrows = vec![endpoints(first)];
    if is_direct(gain) {
        let kind =
            if first.capture() == Some(Role::Pawn) { ReasonKind::HangsPawn } else { ReasonKind::HangsPiece };
        let victim = piece_on(gain.start.board(), first.to()).replacen("the", "The", 1);
        let cost = if gain.is_free() { " for nothing".into() } else { format!(": {}", gain.outcome()) };
        return reason(
            kind,
            format!("{victim} can be taken by the {}{cost}.", role_name(first.role())),
            arrows,
        );
    }

    let Some(motif) = Motif::of(gain) else {
        let kind = if gain.promotes() { ReasonKind::AllowsPromotion } else { ReasonKind::LosesMaterial };
        return reason(kind, format!("It loses material: {}.", gain.outcome()), arrows);
    };
    let kind = match motif {
        Motif::Fork(_) => ReasonKind::AllowsFork,
        Motif::Pin(_) => ReasonKind::AllowsPin,
        Motif::Skewer(_) => ReasonKind::AllowsSkewer,
        Motif::DiscoveredAttack(_) => ReasonKind::AllowsDiscoveredAttack,
    };
    arrows.extend(motif.arrows(first.to()));
    reason(kind, format!("Now {}: {}.", motif.in_words(gain), gain.outcome()), arrows)
}

fn missed(gain: &Gain) -> Reason {
    let first = gain.moves[0];
    let best = san(gain.start, first);
    let (kind, text) = match Motif::of(gain) {
        _ if is_direct(gain) => {
            let victim = piece_on(gain.start.board(), first.to());
            let rest = if gain.is_free() { String::new() } else { format!(": {}", gain.outcome()) };
            (ReasonKind::MissesCapture, format!("{best} would have taken {victim}{rest}."))
        }
        Some(motif) => {
            let kind = if matches!(motif, Motif::Fork(_)) {
                ReasonKind::MissesFork
            } else {
                ReasonKind::MissesTactic
            };
            (kind, format!("It misses that {}: {}.", motif.in_words(gain), gain.outcome()))
        }
        None => (ReasonKind::MissesTactic, format!("{best} would have won material: {}.", gain.outcome())),
    };
    reason(kind, text, [])
}
