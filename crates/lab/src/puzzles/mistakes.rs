//! Puzzles from a player's own mistakes: the positions in which one move was right, and another was played.

use std::{collections::HashSet, sync::Arc, time::Duration};

use futures::{StreamExt, TryStreamExt, stream};
use game::{Demand, Score, Solution, notation::san, write_fen};
use lab_wire::USUAL_PUZZLES;
use players::{Priority, Question, Resources, digest};
use shakmaty::{Chess, Position};
use wire::{ApiError, ErrorCode};

use super::{Puzzle, PuzzleFacts};
use crate::{
    Lab, Record,
    profile::{JudgedMove, own_halves},
    review::chances,
};

/// The field of a request that names the player.
const FIELD: &str = "mistakes_of";
const NODES: u64 = 100_000;
/// Out of 100, the winning chances that the solution must leave at least, and its lead over any other move.
const LEAST_CHANCES: f64 = 40.0;
const CLEAR_LEAD: f64 = 20.0;
/// How long a request waits for the games to be reviewed.
const PATIENCE: Duration = Duration::from_secs(20);

/// A mistake, and the move that the review found in its place.
struct MistakePuzzle {
    puzzle: Puzzle,
    position: Chess,
    best: String,
}

impl Lab {
    /// Makes puzzles from a player's mistakes for a request, which cannot wait for many reviews.
    pub(crate) async fn puzzles_for_request(
        self: &Arc<Self>,
        name: &str,
        count: Option<u32>,
    ) -> Result<Vec<Puzzle>, ApiError> {
        let record = self.record(name, None).await.map_err(|refusal| ApiError::field(FIELD, refusal))?;
        let reviews = self.await_reviews(&record, PATIENCE).await?;
        if reviews.outcome.is_none() {
            let news = format!(
                "{} of the {} games are reviewed so far; ask again in a while",
                reviews.done, reviews.all
            );
            return Err(ErrorCode::EngineUnavailable.saying(format!("{FIELD}: {news}")));
        }
        self.puzzles_from_mistakes(&record, count).await
    }

    /// Makes puzzles from the mistakes in the games that have been reviewed, the latest first.
    pub async fn puzzles_from_mistakes(
        &self,
        record: &Arc<Record>,
        count: Option<u32>,
    ) -> Result<Vec<Puzzle>, ApiError> {
        let mut seen = HashSet::new();
        let mut candidates = Vec::new();
        for half in own_halves(&self.examine(record).await?) {
            let game = &half.game.subject.game;
            let mistakes =
                half.moves.iter().filter(|judged| judged.is_mistake() && game.variant().is_standard());
            let found = mistakes.filter_map(|judged| candidate(game.log(), judged));
            candidates.extend(found.filter(|found| seen.insert(found.puzzle.facts.id.clone())));
        }

        let resources = self.games.players().resources.clone();
        let checked = stream::iter(candidates)
            .map(move |candidate| confirmed(resources.clone(), candidate))
            .buffered(self.reviews.at_once);
        let clear = checked.try_filter_map(|puzzle| std::future::ready(Ok(puzzle)));
        let puzzles: Vec<_> = clear.take(count.unwrap_or(USUAL_PUZZLES) as usize).try_collect().await?;
        if puzzles.is_empty() {
            return Err(ApiError::field(
                FIELD,
                format!("no mistake of {} has one clear solution", record.name),
            ));
        }
        Ok(puzzles)
    }
}

fn candidate(log: &game::Log, judged: &JudgedMove) -> Option<MistakePuzzle> {
    let JudgedMove { ply, review, position, .. } = judged;
    let best = game::notation::read_move(position, &review.best).ok()?;
    let had_chances = judged.chances.0 >= LEAST_CHANCES;
    if !had_chances {
        return None;
    }

    let lead = log.get(ply.number - 1).map(|lead| lead.played);
    let themes =
        review.reason.iter().map(|reason| reason.kind.to_string()).chain([judged.phase().to_string()]);
    let puzzle = Puzzle {
        facts: PuzzleFacts {
            id: digest(&write_fen(position))[..8].into(),
            rating: None,
            themes: themes.collect(),
        },
        start: log.position_after(ply.number - 1 - usize::from(lead.is_some())),
        lead,
        solution: Solution::new(Demand::Line, &[best]),
    };
    Some(MistakePuzzle { puzzle, position: position.clone(), best: review.best.clone() })
}

/// The puzzle, if a second search finds the same move, and no other near it.
async fn confirmed(
    resources: Arc<Resources>,
    MistakePuzzle { puzzle, position, best }: MistakePuzzle,
) -> Result<Option<Puzzle>, ApiError> {
    let question = Question::for_nodes(position.clone(), Vec::new(), NODES);
    let lines = resources.best_lines(question, 2, Priority::Lab, |_| {}).await?;
    let [first, second] = lines.as_slice() else { return Ok(None) };
    let solver = position.turn();
    let kept = chances(first.score, solver);
    // Any mate solves a puzzle, so a mate in one needs no lead over another.
    let is_clear = first.score == Score::Mate { winner: solver, moves: 1 }
        || kept - chances(second.score, solver) >= CLEAR_LEAD;
    Ok((is_clear && kept >= LEAST_CHANCES && san(&position, first.moves[0]) == best).then_some(puzzle))
}
