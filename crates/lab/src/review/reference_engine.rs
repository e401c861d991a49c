//! Stockfish as an independent measure. It searches a fixed number of nodes, so a busy machine changes nothing.

use std::sync::Arc;

use game::{Log, Score};
use players::{Priority, Question, Resources};
use shakmaty::{Color, Move, Position};
use wire::ApiError;

const CAP_CP: i32 = 1000;

pub struct ReferenceEngine {
    resources: Arc<Resources>,
    nodes: u64,
    priority: Priority,
    purpose: u64,
    /// Keeps the engine's process, whose hash table is part of what makes the readings repeatable.
    keeper: Arc<()>,
}

#[derive(Debug, Clone)]
pub struct Reading {
    pub score: Score,
    /// The best line, which is empty if the position has no move.
    pub line: Vec<Move>,
}

/// How far `color` is ahead. Beyond the cap, and in a mate, one lead is as good as another.
pub fn capped(score: Score, color: Color) -> i32 {
    score.lead(color).clamp(-CAP_CP, CAP_CP)
}

impl ReferenceEngine {
    pub fn new(resources: Arc<Resources>, nodes: u64, priority: Priority) -> Self {
        Self { resources, nodes, priority, purpose: rand::random(), keeper: Arc::default() }
    }

    /// Reads the position after the first `plies` of `log`, and then `instead` if there is one.
    pub async fn after(&self, log: &Log, plies: usize, instead: Option<Move>) -> Result<Reading, ApiError> {
        let (start, mut moves) = log.recent_after(plies);
        if let Some(instead) = instead {
            moves.push(instead);
        }
        let mut position = start.clone();
        for &played in &moves {
            position.play_unchecked(played);
        }

        let on_board = match log.verdict() {
            Some(ending) if plies == log.len() => Some(ending.winner),
            _ if position.legal_moves().is_empty() => Some(position.is_check().then_some(!position.turn())),
            _ => None,
        };
        if let Some(winner) = on_board {
            return Ok(Reading {
                score: winner.map_or(Score::Centipawns(0), |winner| Score::Mate { winner, moves: 0 }),
                line: Vec::new(),
            });
        }

        let question = Question::for_nodes(start, moves, self.nodes);
        let found =
            self.resources.ask(question, self.priority, self.purpose, Arc::downgrade(&self.keeper)).await?;
        Ok(Reading { score: found.reading()?, line: found.line })
    }
}
