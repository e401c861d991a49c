//! Whether Jev's judge helped: Stockfish compares each move that left the search's first choice with that choice.

use std::sync::{Arc, Once};

use game::{Engine, Game, notation::read_move};
use players::{Priority, Resources};
use shakmaty::Color;
use wire::Comparison;

use crate::{
    outcome::{Count, Counts},
    review::{ReferenceEngine, capped},
};

const NODES: u64 = 20_000;

/// Counts how much better or worse the departures of `color` were. A departure that Stockfish cannot judge is left out.
pub async fn measure(resources: &Arc<Resources>, game: &Game, color: Color) -> Counts {
    static WARNING: Once = Once::new();
    let reference = ReferenceEngine::new(resources.clone(), NODES, Priority::Lab);
    let mut counts = Counts::default();
    for ply in game.log().after(0).filter(|ply| ply.color == color) {
        let departed = wire::judgement(game, ply).filter(|judgement| judgement.departure_cp().is_some());
        let Some(first) = departed.and_then(|judgement| judgement.candidates.into_iter().next()) else {
            continue;
        };
        if let Err(missing) = resources.check(Engine::Stockfish) {
            WARNING.call_once(|| {
                tracing::warn!("the report will count Jev's departures but not judge them: {missing}")
            });
            break;
        }

        let Ok(first) = read_move(&game.log().position_after(ply.number - 1), &first.uci) else { continue };
        let searched = reference.after(game.log(), ply.number - 1, Some(first)).await;
        let judged = reference.after(game.log(), ply.number, None).await;
        let (Ok(searched), Ok(judged)) = (searched, judged) else { continue };

        let cost = capped(searched.score, color) - capped(judged.score, color);
        let kind = match Comparison::of(cost) {
            Comparison::Better => Count::Better,
            Comparison::Same => Count::Same,
            Comparison::Worse => Count::Worse,
        };
        counts.add(kind, 1);
        counts.add(Count::CostCp, cost);
        counts.add(Count::CostSquared, cost * cost);
    }
    counts
}
