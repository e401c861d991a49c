//! From Stockfish's readings to a verdict on each move. The curves and the thresholds are lichess's.

use std::slice;

use game::{
    Game, Score, Status,
    notation::{numbered_line, san, uci},
};
use shakmaty::{Chess, Color, Move, Position};
use stats::Moments;
use wire::{Marks, Override, Review, ReviewedPly, Verdict};

use super::{
    accuracy,
    readings::GameReadings,
    reasons,
    reference_engine::{Reading, capped},
};
use crate::{positions::after, tenths};

/// For each verdict, the least that a move must give away of the mover's winning chances, out of 100.
const BLAME: [(f64, Verdict); 3] =
    [(15.0, Verdict::Blunder), (10.0, Verdict::Mistake), (5.0, Verdict::Inaccuracy)];

const LINE_PLIES: usize = 6;

/// A move, between the readings of the positions before and after it.
pub struct MoveWithReadings<'a> {
    pub number: usize,
    pub position: &'a Chess,
    pub played: Move,
    pub before: &'a Reading,
    pub after: &'a Reading,
    /// How the rules end the game with this move, if they do.
    pub ending: Option<Status>,
}

pub fn chances(score: Score, color: Color) -> f64 {
    100.0 / (1.0 + (-0.003_682_08 * f64::from(capped(score, color))).exp())
}

pub fn mating_side(reading: &Reading) -> Option<Color> {
    reading.score.mate().and(reading.score.favors())
}

impl MoveWithReadings<'_> {
    pub fn mover(&self) -> Color {
        self.position.turn()
    }

    /// Whether the move is Stockfish's own, or mates. Stockfish's own move loses nothing, even if a second look finds
    /// less than the first.
    fn is_best(&self) -> bool {
        self.before.line.first().is_none_or(|&best| best == self.played)
            || after(self.position, self.played).is_checkmate()
    }

    pub fn loss_cp(&self) -> i32 {
        let loss = capped(self.before.score, self.mover()) - capped(self.after.score, self.mover());
        if self.is_best() { 0 } else { loss.max(0) }
    }

    fn verdict(&self) -> Verdict {
        if self.is_best() {
            return Verdict::Best;
        }
        let lost = chances(self.before.score, self.mover()) - chances(self.after.score, self.mover());
        let blame = BLAME.into_iter().find(|&(least, _)| lost >= least);
        blame.map_or(Verdict::Good, |(_, verdict)| verdict).max(self.blame_for_a_mate())
    }

    /// The verdict for missing or allowing a mate. A mate counts even in a game that is decided, where it changes the
    /// winning chances little.
    fn blame_for_a_mate(&self) -> Verdict {
        let mover = self.mover();
        let by_lead = |centipawns: i32| match centipawns {
            1000.. => Verdict::Inaccuracy,
            701.. => Verdict::Mistake,
            _ => Verdict::Blunder,
        };
        let blame = match (mating_side(self.before), mating_side(self.after)) {
            (Some(before), None) if before == mover => by_lead(self.after.score.lead(mover)),
            (None, Some(after)) if after != mover => by_lead(self.before.score.lead(!mover)),
            _ => Verdict::Good,
        };
        if self.before.score == (Score::Mate { winner: mover, moves: 1 }) {
            blame.max(Verdict::Mistake)
        } else {
            blame
        }
    }

    pub fn judge(&self) -> ReviewedPly {
        let is_another_mate = self.is_best() && self.before.line.first() != Some(&self.played);
        let line = if is_another_mate { slice::from_ref(&self.played) } else { &self.before.line };
        let line = &line[..line.len().min(LINE_PLIES)];
        let verdict = self.verdict();
        ReviewedPly {
            ply: self.number,
            color: self.mover().into(),
            san: san(self.position, self.played),
            score_cp: self.after.score.centipawns(),
            mate: self.after.score.mate(),
            white_chances: tenths(chances(self.after.score, Color::White)),
            best: san(self.position, line.first().copied().unwrap_or(self.played)),
            line: numbered_line(self.position, line.iter().copied()),
            line_uci: Vec::from_iter(line.iter().map(|&played| uci(self.position, played))).join(" "),
            loss_cp: self.loss_cp(),
            verdict,
            reason: verdict.glyph().and_then(|_| reasons::find(self)),
            overridden: None,
        }
    }
}

pub fn review(game: &Game, readings: &GameReadings, book_plies: usize) -> Review {
    let log = game.log();
    let mut position = log.start().clone();
    let mut plies = Vec::new();
    for (ply, [before, after]) in log.after(0).zip(readings.positions.array_windows()) {
        let ending = log.verdict().filter(|_| ply.number == log.len()).map(|ending| ending.status);
        let step = MoveWithReadings {
            number: ply.number,
            position: &position,
            played: ply.played,
            before,
            after,
            ending,
        };
        let proposal = game.finished().and_then(|finished| finished.overridden(ply));
        let overridden =
            proposal.zip(readings.suggestions.get(&ply.number)).map(|(proposal, &score)| Override {
                san: proposal.san.to_string(),
                cost_cp: capped(score, ply.color) - capped(after.score, ply.color),
            });
        plies.push(ReviewedPly { overridden, ..step.judge() });
        position.play_unchecked(ply.played);
    }

    let white_chances: Vec<_> =
        readings.positions.iter().map(|reading| chances(reading.score, Color::White)).collect();
    let marks = |color: Color| {
        let own = plies.iter().skip(book_plies).filter(|ply| ply.color.color() == color);
        Marks {
            accuracy: accuracy::of_a_game(&white_chances, color, own.clone().map(|ply| ply.ply - 1))
                .map(tenths),
            mean_loss_cp: Moments::from_iter(own.map(|ply| ply.loss_cp.into())).mean().map(tenths),
        }
    };
    Review {
        white: marks(Color::White),
        black: marks(Color::Black),
        plies,
        first_white_chances: white_chances.first().copied().map_or(50.0, tenths),
        nodes: readings.nodes,
        book_plies,
    }
}
