//! Stockfish as an independent measure. It searches a fixed number of nodes, so a busy machine changes nothing.

use std::time::Duration;

use app::{
    game::{Engine, Log, Score},
    wire::ApiError,
};
use shakmaty::{Color, Move, Position};
use uci::{Job, Program, Time};

use crate::{
    lab::contest::Lane,
    machine::{Cores, failure, score_for},
};

const CAP_CP: i32 = 1000;
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Yardstick<'a> {
    cores: &'a Cores,
    lane: &'a mut Lane,
    program: Program,
    nodes: u64,
    session: u64,
}

#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub score: Score,
    /// `None` if the position has no move.
    pub best: Option<Move>,
}

/// How far `color` is ahead. Beyond the cap, and in a mate, one lead is as good as another.
pub fn capped(score: Score, color: Color) -> i32 {
    score.lead(color).clamp(-CAP_CP, CAP_CP)
}

impl<'a> Yardstick<'a> {
    pub fn new(program: Program, cores: &'a Cores, lane: &'a mut Lane, nodes: u64) -> Self {
        Self { cores, lane, program, nodes, session: rand::random() }
    }

    /// Reads the position after the first `plies` of `log`, and then `instead` if there is one.
    pub async fn after(
        &mut self,
        log: &Log,
        plies: usize,
        instead: Option<Move>,
    ) -> Result<Reading, ApiError> {
        let (start, mut moves) = log.recent_after(plies);
        moves.extend(instead);
        let mut position = start.clone();
        moves.iter().for_each(|&played| position.play_unchecked(played));
        let on_board = match log.verdict().filter(|_| plies == log.len()) {
            Some(ending) => Some(ending.winner),
            None => {
                position.legal_moves().is_empty().then(|| position.is_check().then_some(!position.turn()))
            }
        };
        if let Some(winner) = on_board {
            return Ok(Reading {
                score: winner.map_or(Score::Centipawns(0), |winner| Score::Mate { winner, moves: 0 }),
                best: None,
            });
        }
        let (nodes, time) = (Some(self.nodes), Time::Untold { patience: PATIENCE });
        let job = Job { start, moves, options: Vec::new(), depth: None, nodes, time, session: self.session };
        let _core = self.cores.reserve().await?;
        let answer = self
            .lane
            .search(None, &self.program, &job)
            .await
            .map_err(|error| failure(Engine::Stockfish, error))?;
        let score = answer.score.ok_or_else(|| failure(Engine::Stockfish, "it gave no score"))?;
        Ok(Reading { score: score_for(position.turn(), score), best: Some(answer.best) })
    }
}
