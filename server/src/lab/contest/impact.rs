//! Whether Jev's judge helped: Stockfish compares each move that left the search's first choice with that choice.

use app::{
    game::{Engine, notation::read_move},
    wire::Snapshot,
};
use shakmaty::Color;

use super::Lane;
use crate::{
    hall::Hall,
    lab::{
        outcome::{Count, Counts},
        review::{Yardstick, capped},
    },
};

const NODES: u64 = 20_000;
const SAME_CP: i32 = 20;

/// A departure that Stockfish cannot judge is left out.
pub async fn measure(hall: &Hall, lane: &mut Lane, Snapshot { game, .. }: &Snapshot, color: Color) -> Counts {
    let mut counts = Counts::default();
    let Ok(stockfish) = hall.machines().engines.locate(Engine::Stockfish) else { return counts };
    let mut yardstick = Yardstick::new(stockfish, &hall.lab.cores, lane, NODES);
    for ply in game.log().after(0).filter(|ply| ply.color == color) {
        let departed = game.judgement(ply).filter(|judgement| judgement.departure_cp().is_some());
        let Some(first) = departed.and_then(|judgement| judgement.candidates.first()) else { continue };
        let Ok(first) = read_move(&game.log().position_after(ply.number - 1), &first.uci) else { continue };
        let searched = yardstick.after(game.log(), ply.number - 1, Some(first)).await;
        let judged = yardstick.after(game.log(), ply.number, None).await;
        let (Ok(searched), Ok(judged)) = (searched, judged) else { continue };
        let cost = capped(searched.score, color) - capped(judged.score, color);
        let kind = if cost.abs() <= SAME_CP {
            Count::Same
        } else if cost < 0 {
            Count::Better
        } else {
            Count::Worse
        };
        counts.add(kind, 1);
        counts.add(Count::CostCp, cost);
        counts.add(Count::CostSquared, cost * cost);
    }
    counts
}
