//! The search's part: which moves are put to the judge, and in what order.

use std::time::Duration;

use game::{san, write_fen};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use search::{Rated, Request, Score};
use shakmaty::{Chess, Move, Position, uci::UciMove};
use tokio::time::Instant;

use super::{Turn, seeded_rng};
use crate::{Pipeline, presets::BLUNDER_CP};

/// A move that may be played.
#[derive(Debug, Clone)]
pub(super) struct Nominee {
    /// The id that the judge sees: `c1`, `c2` and so on, given after the shuffle.
    pub id: String,
    pub played: Move,
    pub san: String,
    pub score: Score,
    /// The move's place in the search's order, from 0.
    pub rank: usize,
}

impl Nominee {
    /// The move's name as an option of a choice.
    pub fn name(&self) -> String {
        format!("{} {}", self.id, self.san)
    }
}

#[derive(Debug, Clone)]
pub struct Shortlist {
    pub(super) turn: Turn,
    pub(super) position: Chess,
    /// The moves to put to the judge. They are shuffled, and there is at least one.
    pub(super) nominees: Vec<Nominee>,
    pub(super) best: Rated,
    /// How many of the search's leading moves lose by force.
    pub(super) left_off: usize,
    pub(super) depth: u8,
    pub(super) rng: ChaCha8Rng,
    pub(super) began: Instant,
    pub(super) deadline: Instant,
}

impl Turn {
    /// Searches for the moves to put to the judge. Returns `None` if there is no legal move.
    pub fn shortlist(self, cancelled: &dyn Fn() -> bool) -> Option<Shortlist> {
        let began = Instant::now();
        let strategy = self.strategy;
        // The search leaves at least half of a short clock's time to the judge.
        let share = if strategy.pipeline() == Pipeline::CodeOnly { 1 } else { 2 };
        let budget =
            strategy.budget().min(self.allowance.map_or(Duration::MAX, |allowance| allowance / share));
        let top = strategy.preset.recipe().candidates.unwrap_or(usize::MAX);
        let request = Request { top, depth: strategy.depth(), ..Request::new(&self.start, &self.moves) };
        let report = request.run(&|| cancelled() || began.elapsed() >= budget);
        let best = *report.best.first()?;

        let mut position = self.start.clone();
        for &played in &self.moves {
            position.play_unchecked(played);
        }

        let is_filtered = strategy.pipeline() == Pipeline::Composite;
        let standing = search::glance(&position);
        let kept = report
            .best
            .iter()
            .filter(|rated| !(is_filtered && loses_by_force(rated.score, best.score, standing)));
        let mut rng = seeded_rng(&format!("{} {} {}", self.seed, self.ply, write_fen(&position)));
        let nominees = nominate(kept, |played| san(&position, played), &mut rng);

        let unhurried = Instant::now() + self.patience;
        Some(Shortlist {
            deadline: self.allowance.map_or(unhurried, |allowance| unhurried.min(began + allowance)),
            left_off: report.best.len() - nominees.len(),
            depth: report.depth,
            turn: self,
            position,
            nominees,
            best,
            rng,
            began,
        })
    }
}

/// Turns the search's ranked moves into shuffled nominees. They are sorted before the shuffle, so that their order owes
/// nothing to the search, even for someone who knows the seed.
pub(super) fn nominate<'a>(
    ranked: impl Iterator<Item = &'a Rated>,
    san: impl Fn(Move) -> String,
    rng: &mut ChaCha8Rng,
) -> Vec<Nominee> {
    let mut moves: Vec<_> = ranked.enumerate().collect();
    moves.sort_by_cached_key(|(_, rated)| UciMove::from_standard(rated.played).to_string());
    moves.shuffle(rng);
    let nominee = |(number, (rank, &Rated { played, score }))| Nominee {
        id: format!("c{number}"),
        played,
        san: san(played),
        score,
        rank,
    };
    (1_usize..).zip(moves).map(nominee).collect()
}

/// Whether a move is bad enough to be left off: it must fall well below both the best move and what the side already
/// has. Merely missing a win is not enough, since seeing one is the judge's business.
fn loses_by_force(score: Score, best: Score, standing: Score) -> bool {
    let is_mated = |score: Score| score.mate().is_some_and(|moves| moves < 0);
    let floor = best.centipawns().min(standing.centipawns().max(0)) - BLUNDER_CP;
    !is_mated(best) && score.centipawns() <= floor
}
