//! Puzzles that nobody has seen. Our search proposes each from a seed, and Stockfish confirms that it has one solution.

use std::sync::Arc;

use game::{Demand, Score, Solution, value, write_fen};
use games::storage_error;
use jev::play::seeded_rng;
use players::{Priority, Question, Resources, Variation, digest};
use rand::seq::SliceRandom;
use search::mates_by_checks;
use shakmaty::{Chess, Color, Move, Position};
use store::RunChange;
use wire::{ApiError, ErrorCode};

use super::{Puzzle, PuzzleFacts, PuzzleSet};
use crate::{
    Lab,
    positions::{
        LABEL_DEPTH, UNDECIDED_CP, WINNING_LEAD_CP, after, has_one_best, is_undecided, loose_game, ranked,
    },
};

/// The prefix under which fresh puzzles are stored. A run's puzzles depend on this code, so a released version makes
/// the same ones for good.
const MATERIAL: &str = "puzzles/v1";
const AIMS: [PuzzleGoal; 5] = [
    PuzzleGoal::Mate(1),
    PuzzleGoal::Material,
    PuzzleGoal::Mate(2),
    PuzzleGoal::Material,
    PuzzleGoal::Mate(3),
];
/// The nodes of Stockfish's two searches. The short one rejects most proposals, which spares them the long one.
const NODES: [u64; 2] = [4000, 50_000];
/// The search depth of the games in which puzzles are sought. A mate in three takes many games to find, so the games
/// are played quickly.
const GAME_DEPTH: u8 = 1;
const LONGEST_LINE: usize = 5;
/// The least material that a solution must win, in pawns.
const LEAST_GAIN: i32 = 2;
/// The most games that are searched for one puzzle. A working Stockfish confirms a puzzle within some tens.
const MOST_GAMES: u32 = 2000;

#[derive(Debug, Clone, Copy)]
enum PuzzleGoal {
    Mate(u32),
    Material,
}

pub fn solver(number: u32) -> Color {
    Color::from_white(number % 2 == 1)
}

impl Lab {
    /// The puzzle of a set with this number, counting from 1. A fresh puzzle is kept for the next player.
    pub(crate) async fn puzzle(&self, set: &PuzzleSet, seed: u64, number: u32) -> Result<Puzzle, ApiError> {
        if let PuzzleSet::Given(puzzles) = set {
            let missing = || ErrorCode::Internal.saying("the run has no such puzzle");
            return puzzles.get(number as usize - 1).cloned().ok_or_else(missing);
        }
        let name = format!("{MATERIAL}/{seed}/{number}");
        let wanted = name.clone();
        let kept =
            self.games.store().read(move |reader| reader.material(&wanted)).await.map_err(storage_error)?;
        if let Some(kept) = kept.and_then(|json| serde_json::from_str(&json).ok()) {
            return Ok(kept);
        }

        let _core = self.puzzle_makers.acquire().await;
        let puzzle = make(&self.games.players().resources, seed, number).await?;
        self.games.commit(vec![RunChange::Material(name, crate::json(&puzzle)).into()]).await?;
        Ok(puzzle)
    }
}

async fn make(resources: &Arc<Resources>, seed: u64, number: u32) -> Result<Puzzle, ApiError> {
    let aim = AIMS[(number as usize - 1) % AIMS.len()];
    for game in 0..MOST_GAMES {
        let search = move |_: &dyn Fn() -> bool| {
            Some(proposals(aim, solver(number), &format!("puzzle {seed} {number} {game}")))
        };
        for (start, lead) in resources.core(Priority::Lab).await?.run(search).await? {
            if let Some(line) = confirmed(resources, aim, &after(&start, lead)).await? {
                let theme = if let PuzzleGoal::Mate(moves) = aim {
                    format!("mateIn{moves}")
                } else {
                    "material".into()
                };
                let id = digest(&write_fen(&after(&start, lead)))[..8].into();
                let facts = PuzzleFacts { id, rating: None, themes: vec![theme] };
                return Ok(Puzzle {
                    facts,
                    start,
                    lead: Some(lead),
                    solution: Solution::new(Demand::Line, &line),
                });
            }
        }
    }
    Err(ErrorCode::EngineUnavailable.saying("Stockfish confirms no puzzle"))
}

/// Positions from one game, each with a move by which the opponent may have gone wrong.
fn proposals(aim: PuzzleGoal, solver: Color, seed: &str) -> Vec<(Chess, Move)> {
    let mut rng = seeded_rng(seed);
    let mut order = seeded_rng(&format!("{seed} order"));
    let in_position = |position: Chess| {
        let mut moves = position.legal_moves();
        // After a capture, taking back would be the answer.
        moves.retain(|played| !played.is_capture());
        moves.sort_by_cached_key(|&played| played.to_string());
        moves.shuffle(&mut order);
        let lead = match aim {
            PuzzleGoal::Mate(count) => moves.into_iter().find(|&lead| {
                let reached = after(&position, lead);
                mates_by_checks(&reached, count) && !mates_by_checks(&reached, count - 1)
            }),
            PuzzleGoal::Material => {
                moves.first().copied().filter(|&lead| promises_material(&after(&position, lead), lead))
            }
        };
        Some((position, lead?))
    };
    let level = loose_game(GAME_DEPTH, &mut rng)
        .filter(|position| position.turn() != solver && is_undecided(position));
    level.filter_map(in_position).collect()
}

/// Whether one move clearly wins material after `lead`. Taking the piece that has just moved is too plain to be a
/// puzzle.
fn promises_material(position: &Chess, lead: Move) -> bool {
    let moves = ranked(position, 2, LABEL_DEPTH);
    has_one_best(&moves)
        && moves[0].played.to() != lead.to()
        && moves[0].score.centipawns() >= WINNING_LEAD_CP
}

async fn confirmed(
    resources: &Arc<Resources>,
    aim: PuzzleGoal,
    position: &Chess,
) -> Result<Option<Vec<Move>>, ApiError> {
    let [glance, look] = NODES;
    match only_line(resources, aim, position, glance).await? {
        Some(_) => only_line(resources, aim, position, look).await,
        None => Ok(None),
    }
}

/// The solution, if at each of the solver's turns one move reaches the aim and no other comes near.
async fn only_line(
    resources: &Arc<Resources>,
    aim: PuzzleGoal,
    start: &Chess,
    nodes: u64,
) -> Result<Option<Vec<Move>>, ApiError> {
    let solver = start.turn();
    let mut position = start.clone();
    let mut line = Vec::new();
    while line.len() < LONGEST_LINE {
        let question = Question::for_nodes(start.clone(), line.clone(), nodes);
        let lines = resources.best_lines(question, 2, Priority::Lab, |_| {}).await?;
        let [Variation { score, moves, .. }, second] = lines.as_slice() else { return Ok(None) };

        let lead = score.lead(solver);
        let next = second.score.lead(solver);
        let is_only = match aim {
            PuzzleGoal::Mate(count) => {
                let left = count - line.len() as u32 / 2;
                // Any mate is right, so the last of several moves need not be the only one.
                *score == Score::Mate { winner: solver, moves: left }
                    && (next < UNDECIDED_CP || count > 1 && left == 1)
            }
            PuzzleGoal::Material => {
                score.mate().is_none()
                    && lead >= WINNING_LEAD_CP
                    && next <= (lead - WINNING_LEAD_CP).min(WINNING_LEAD_CP / 2)
            }
        };

        let turn = &moves[..moves.len().min(2)];
        for &played in turn {
            position.play_unchecked(played);
        }
        line.push(moves[0]);
        let has_gained = material(&position, solver) - material(start, solver) >= LEAST_GAIN;
        match (aim, turn.get(1)) {
            _ if !is_only => break,
            (PuzzleGoal::Mate(_), None) if position.is_checkmate() => return Ok(Some(line)),
            (PuzzleGoal::Material, Some(_)) if has_gained => return Ok(Some(line)),
            (_, Some(&reply)) => line.push(reply),
            (_, None) => break,
        }
    }
    Ok(None)
}

/// The lead of `color`, in pawns.
fn material(position: &Chess, color: Color) -> i32 {
    let worth = |(_, piece): (_, shakmaty::Piece)| {
        i32::from(value(piece.role).unwrap_or(0)) * if piece.color == color { 1 } else { -1 }
    };
    position.board().iter().map(worth).sum()
}
