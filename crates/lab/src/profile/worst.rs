//! A player's worst moves, each with what the player thought.

use std::collections::HashSet;

use game::{
    Ply,
    notation::{move_number, uci},
    shortened, write_fen,
};
use lab_wire::WorstMove;

use super::{
    play::{JudgedMove, ReviewedSide},
    record::Examined,
};
use crate::tenths;

const LISTED: usize = 6;
/// The longest reasoning that is quoted for a move, in bytes.
const LONGEST_REASONING: usize = 700;

/// The worst moves, worst first. There is one at most from each game, so that a single collapse does not fill the list.
pub fn moves(halves: &[ReviewedSide]) -> Vec<WorstMove> {
    let worst_of = |half: &ReviewedSide| {
        let mistakes = half.moves.iter().filter(|judged| judged.is_mistake());
        let worst = mistakes.max_by(|one, other| one.chances_lost().total_cmp(&other.chances_lost()))?;
        Some(describe(half.game, worst))
    };
    let mut moves: Vec<_> = halves.iter().filter_map(worst_of).collect();
    moves.sort_by(|one, other| other.chances_lost.total_cmp(&one.chances_lost));
    let mut seen = HashSet::new();
    moves.retain(|worst| seen.insert((worst.fen.clone(), worst.uci.clone())));
    moves.truncate(LISTED);
    moves
}

fn describe(game: &Examined, judged @ JudgedMove { ply, review, position, .. }: &JudgedMove) -> WorstMove {
    let reply = game.review.as_ref().and_then(|whole| whole.plies.get(ply.number));
    WorstMove {
        game: game.facts.id.clone(),
        opponent: game.facts.opponent.clone(),
        ply: ply.number,
        color: review.color,
        fen: write_fen(position),
        r#move: format!("{} {}", move_number(position), review.san),
        uci: uci(position, ply.played),
        verdict: review.verdict,
        chances_lost: tenths(judged.chances_lost()),
        reason: review.reason.clone(),
        best_line: review.line.clone(),
        best_uci: review.line_uci.split(' ').next().unwrap_or_default().into(),
        refutation: reply.map(|reply| reply.line.clone()).unwrap_or_default(),
        reasoning: reasoning(game, ply).map(|text| shortened(&text, LONGEST_REASONING)),
    }
}

fn reasoning(Examined { subject, comments, .. }: &Examined, ply: &Ply) -> Option<String> {
    let mut parts = Vec::from_iter(comments.get(ply.number - 1).map(String::as_str));
    if let Some(finished) = subject.game.finished() {
        let notes = finished.notes(ply);
        parts.extend([notes.tactical.as_deref(), notes.strategic.as_deref()].into_iter().flatten());
        if let Some(asked) = subject.game.tries_for(ply.number).last() {
            let dialogue = finished.dialogue(asked);
            parts.extend([dialogue.thinking.as_str(), &dialogue.reply]);
        }
    }
    let written = parts.into_iter().map(str::trim).filter(|part| !part.is_empty());
    written.map(String::from).reduce(|all, more| format!("{all}\n{more}"))
}
