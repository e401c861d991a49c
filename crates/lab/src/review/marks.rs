//! From Stockfish's readings to a verdict on each move. The curves are lichess's.

use game::{Log, Ply, Score, notation::san};
use shakmaty::{Color, Position};
use stats::Moments;
use wire::{Marks, Review, ReviewedPly, Verdict};

use super::reference_engine::{Reading, capped};
use crate::tenths;

/// The least that a move must give away of the mover's winning chances, out of 100.
const BLAME: [(f64, Verdict); 3] =
    [(15.0, Verdict::Blunder), (10.0, Verdict::Mistake), (5.0, Verdict::Inaccuracy)];

fn chances(score: Score, color: Color) -> f64 {
    100.0 / (1.0 + (-0.003_682_08 * f64::from(capped(score, color))).exp())
}

fn accuracy(chances_lost: f64) -> f64 {
    (103.1668 * (-0.04354 * chances_lost).exp() - 3.1669).clamp(0.0, 100.0)
}

/// `readings` are of every position of `log`, its start included.
pub fn review(log: &Log, readings: &[Reading], nodes: u64, book_plies: usize) -> Review {
    let mut position = log.start().clone();
    let judge = |(ply, [before, after]): (&Ply, &[Reading; 2])| {
        let best = before.best.unwrap_or(ply.played);
        // Stockfish's own move loses nothing, even if a second look finds less than the first.
        let is_best = best == ply.played || after.score == Score::Mate { winner: ply.color, moves: 0 };
        let kept = if is_best { before.score } else { after.score };
        let lost = (chances(before.score, ply.color) - chances(kept, ply.color)).max(0.0);
        let blame = BLAME.into_iter().find(|&(least, _)| lost >= least).map(|(_, verdict)| verdict);
        let reviewed = ReviewedPly {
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
        (reviewed, accuracy(lost))
    };
    let judged: Vec<_> = log.after(0).zip(readings.array_windows()).map(judge).collect();
    let marks = |color: Color| {
        let own = || judged.iter().skip(book_plies).filter(|(ply, _)| ply.color.color() == color);
        Marks {
            accuracy: Moments::from_iter(own().map(|&(_, accuracy)| accuracy)).mean().map(tenths),
            mean_loss_cp: Moments::from_iter(own().map(|(ply, _)| ply.loss_cp.into())).mean().map(tenths),
        }
    };
    let (white, black) = (marks(Color::White), marks(Color::Black));
    Review { plies: judged.into_iter().map(|(ply, _)| ply).collect(), white, black, nodes, book_plies }
}
