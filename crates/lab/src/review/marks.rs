//! From Stockfish's readings to a verdict on each move. The curves are lichess's.

use std::slice;

use game::{
    Log, Ply, Score,
    notation::{numbered_line, read_move, san, uci},
};
use shakmaty::{Chess, Color, Move, Position};
use stats::Moments;
use wire::{Marks, Review, ReviewedPly, Verdict};

use super::{
    accuracy,
    reference_engine::{Reading, capped},
};
use crate::tenths;

/// The least that a move must give away of the mover's winning chances, out of 100.
const BLAME: [(f64, Verdict); 3] =
    [(15.0, Verdict::Blunder), (10.0, Verdict::Mistake), (5.0, Verdict::Inaccuracy)];

const LINE_PLIES: usize = 6;

fn chances(score: Score, color: Color) -> f64 {
    100.0 / (1.0 + (-0.003_682_08 * f64::from(capped(score, color))).exp())
}

/// Its text, and its moves in UCI.
fn written(position: &Chess, line: &[Move]) -> (String, String) {
    let line = line.iter().copied().take(LINE_PLIES);
    (
        numbered_line(position, line.clone()),
        line.map(|played| uci(position, played)).collect::<Vec<_>>().join(" "),
    )
}

/// `readings` are of every position of `log`, its start included.
pub fn review(log: &Log, readings: &[Reading], nodes: u64, book_plies: usize) -> Review {
    let mut position = log.start().clone();
    let judge = |(ply, [before, after]): (&Ply, &[Reading; 2])| {
        let best = before.line.first().copied().unwrap_or(ply.played);
        // Stockfish's own move loses nothing, even if a second look finds less than the first.
        let is_best = best == ply.played || after.score == Score::Mate { winner: ply.color, moves: 0 };
        let kept = if is_best { before.score } else { after.score };
        let lost = (chances(before.score, ply.color) - chances(kept, ply.color)).max(0.0);
        let blame = BLAME.into_iter().find(|&(least, _)| lost >= least).map(|(_, verdict)| verdict);
        let (line, line_uci) = written(
            &position,
            if is_best && best != ply.played { slice::from_ref(&ply.played) } else { &before.line },
        );
        let reviewed = ReviewedPly {
            line,
            line_uci,
            ply: ply.number,
            color: ply.color.into(),
            san: ply.san.to_string(),
            score_cp: after.score.centipawns(),
            mate: after.score.mate(),
            white_chances: tenths(chances(after.score, Color::White)),
            best: san(&position, if is_best { ply.played } else { best }),
            loss_cp: (capped(before.score, ply.color) - capped(kept, ply.color)).max(0),
            verdict: blame.unwrap_or(if is_best { Verdict::Best } else { Verdict::Good }),
        };
        position.play_unchecked(ply.played);
        (reviewed, accuracy::of_a_move(lost))
    };
    let judged: Vec<_> = log.after(0).zip(readings.array_windows()).map(judge).collect();
    let marks = |color: Color| {
        let own = || judged.iter().skip(book_plies).filter(|(ply, _)| ply.color.color() == color);
        Marks {
            accuracy: Moments::from_iter(own().map(|&(_, accuracy)| accuracy)).mean().map(tenths),
            game_accuracy: None,
            mean_loss_cp: Moments::from_iter(own().map(|(ply, _)| ply.loss_cp.into())).mean().map(tenths),
        }
    };
    let (white, black) = (marks(Color::White), marks(Color::Black));
    let review =
        Review { plies: judged.into_iter().map(|(ply, _)| ply).collect(), white, black, nodes, book_plies };
    with_game_accuracy(review, readings.first().map_or(50.0, |first| chances(first.score, Color::White)))
}

fn with_game_accuracy(mut review: Review, first_chances: f64) -> Review {
    let chances: Vec<_> =
        [first_chances].into_iter().chain(review.plies.iter().map(|ply| ply.white_chances)).collect();
    for (color, marks) in [(Color::White, &mut review.white), (Color::Black, &mut review.black)] {
        let own = review
            .plies
            .iter()
            .enumerate()
            .skip(review.book_plies)
            .filter(|(_, ply)| ply.color.color() == color);
        marks.game_accuracy = accuracy::of_a_game(&chances, color, own.map(|(index, _)| index)).map(tenths);
    }
    review
}

/// One from before format 9 has no lines and no game accuracy. Its best moves and its scores stand in for them.
pub fn brought_up_to_date(mut review: Review, log: &Log) -> Review {
    let Some(first) = review.plies.first().filter(|first| first.line.is_empty()) else { return review };
    let (first_chances, mut position) = (first.white_chances, log.start().clone());
    for (reviewed, ply) in review.plies.iter_mut().zip(log.after(0)) {
        (reviewed.line, reviewed.line_uci) =
            written(&position, read_move(&position, &reviewed.best).ok().as_slice());
        position.play_unchecked(ply.played);
    }
    with_game_accuracy(review, first_chances)
}
