//! What Stockfish has found in one game. Verdicts follow from these readings, so the readings are all that is kept.

use std::{collections::BTreeMap, sync::Arc};

use game::{
    Game, Log, Score,
    notation::{read_move, uci},
};
use players::{Priority, Resources};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Position};
use wire::ApiError;

use super::reference_engine::{Reading, ReferenceEngine};

pub const NODES: u64 = 100_000;
/// Enough for a mate in six.
const KEPT_PLIES: usize = 12;

#[derive(Debug, Clone)]
pub struct GameReadings {
    pub nodes: u64,
    /// A reading for every position of the game, its start included.
    pub positions: Vec<Reading>,
    /// By ply, the score that a centaur's overridden suggestion would have led to.
    pub suggestions: BTreeMap<usize, Score>,
}

/// The readings as they are stored. This JSON is stored, so a released name never changes.
#[derive(Serialize, Deserialize)]
struct StoredReadings {
    nodes: u64,
    positions: Vec<StoredReading>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    suggestions: BTreeMap<usize, StoredReading>,
}

#[derive(Serialize, Deserialize)]
struct StoredReading {
    score_cp: Option<i32>,
    /// The moves to mate, negative if Black mates. With 0, the side to move is mated.
    mate: Option<i64>,
    line: String,
}

impl GameReadings {
    /// Has Stockfish search every position of the game. `progress` hears how many positions have been searched.
    pub async fn take(
        resources: &Arc<Resources>,
        game: &Game,
        progress: impl Fn(usize),
    ) -> Result<Self, ApiError> {
        let log = game.log();
        let engine = ReferenceEngine::new(resources.clone(), NODES, Priority::Lab);
        let mut readings = Self { nodes: NODES, positions: Vec::new(), suggestions: BTreeMap::new() };
        // From the end backwards, so that each search profits from knowing what followed.
        for plies in (0..=log.len()).rev() {
            let mut reading = engine.after(log, plies, None).await?;
            reading.line.truncate(KEPT_PLIES);
            readings.positions.push(reading);
            progress(readings.positions.len());
            let overridden =
                game.finished().zip(log.get(plies)).and_then(|(finished, ply)| finished.overridden(ply));
            if let Some(proposal) = overridden {
                let instead = engine.after(log, plies - 1, Some(proposal.suggested)).await?;
                readings.suggestions.insert(plies, instead.score);
            }
        }
        readings.positions.reverse();
        Ok(readings)
    }

    pub fn write(&self, log: &Log) -> String {
        let stored =
            |score: Score, line| StoredReading { score_cp: score.centipawns(), mate: score.mate(), line };
        let position = |Reading { score, line }: &Reading| {
            stored(*score, Vec::from_iter(line.iter().map(|&played| uci(log.start(), played))).join(" "))
        };
        crate::json(&StoredReadings {
            nodes: self.nodes,
            positions: self.positions.iter().map(position).collect(),
            suggestions: self
                .suggestions
                .iter()
                .map(|(&ply, &score)| (ply, stored(score, String::new())))
                .collect(),
        })
    }

    /// Reads stored readings. Gives `None` if the text is damaged, or is not of this game.
    pub fn read(json: &str, log: &Log) -> Option<Self> {
        let StoredReadings { nodes, positions, suggestions } = serde_json::from_str(json).ok()?;
        if positions.len() != log.len() + 1 {
            return None;
        }
        let mut readings = Self { nodes, positions: Vec::new(), suggestions: BTreeMap::new() };
        let mut position = log.start().clone();
        for (plies, stored) in positions.iter().enumerate() {
            if let Some(ply) = log.get(plies) {
                position.play_unchecked(ply.played);
            }
            readings.positions.push(stored.in_position(&position));
            if let Some(instead) = suggestions.get(&plies) {
                readings.suggestions.insert(plies, instead.score(position.turn()));
            }
        }
        Some(readings)
    }
}

impl StoredReading {
    fn score(&self, turn: Color) -> Score {
        match self.mate {
            None => Score::Centipawns(self.score_cp.unwrap_or(0)),
            Some(0) => Score::Mate { winner: !turn, moves: 0 },
            Some(moves) => {
                Score::Mate { winner: Color::from_white(moves > 0), moves: moves.unsigned_abs() as u32 }
            }
        }
    }

    fn in_position(&self, start: &Chess) -> Reading {
        let mut position = start.clone();
        let play = |text| read_move(&position, text).ok().inspect(|&played| position.play_unchecked(played));
        Reading {
            score: self.score(start.turn()),
            line: self.line.split_whitespace().map_while(play).collect(),
        }
    }
}
