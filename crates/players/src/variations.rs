//! Stockfish's several best lines for a position.

use std::sync::{Arc, Weak};

use game::{Score, Variant, notation::legal_line};
use shakmaty::{Chess, Move, Position};
use uci::InfoLine;

use crate::{
    Fault, Priority, Question, Resources,
    engine::{UciEngine, score_for},
};

#[derive(Debug, Clone)]
pub struct Variation {
    pub score: Score,
    pub depth: u8,
    /// The line's moves, which are legal. There is at least one.
    pub moves: Vec<Move>,
}

impl Resources {
    /// Finds up to `count` best lines, the best first. `deepened` hears of them at each depth. The search begins with
    /// an empty hash table.
    pub async fn best_lines(
        self: &Arc<Self>,
        Question { engine, level, job }: Question,
        count: usize,
        priority: Priority,
        mut deepened: impl FnMut(&[Variation]),
    ) -> Result<Vec<Variation>, Fault> {
        let mut engine = UciEngine::installed(self.clone(), engine, level);
        let position = job.position();
        engine.options.push(("MultiPV".into(), count.to_string()));
        let wanted = count.min(position.legal_moves().len());

        let mut batch = Vec::new();
        let mut best = Vec::new();
        // Lines of different batches could begin with the same move, so only a whole batch counts.
        let collect = |line: InfoLine| {
            if line.rank == 1 {
                batch.clear();
            }
            batch.extend(variation(&position, line));
            if batch.len() == wanted {
                best = std::mem::take(&mut batch);
                // A batch that is printed in the middle of a depth mixes old scores with new ones.
                best.sort_by_key(|line: &Variation| std::cmp::Reverse(line.score.lead(position.turn())));
                deepened(&best);
            }
        };

        if wanted > 0 {
            let lease = engine.lease(Variant::of(&position), priority, rand::random(), Weak::new()).await?;
            lease
                .search(&job, collect)
                .await
                .map_err(|error| Fault::Infrastructure(engine.failure(error)))?;
        }
        Ok(best)
    }
}

fn variation(start: &Chess, InfoLine { score, exact, depth, moves, .. }: InfoLine) -> Option<Variation> {
    let moves = legal_line(start, moves);
    (exact && !moves.is_empty()).then(|| Variation {
        score: score_for(start.turn(), score),
        depth: depth.unwrap_or(0),
        moves,
    })
}
