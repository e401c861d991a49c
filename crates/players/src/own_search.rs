//! Our own search's opinion of a position.

use std::time::{Duration, Instant};

use game::{Game, Score};
use search::Request;
use shakmaty::Color;

use crate::{
    Core, DrawAnswer, Fault, Resources, Turn,
    engine::{DRAW_DELIBERATION, score_for},
};

pub async fn reading(core: Core, game: &Game, time: Duration) -> Result<Score, Fault> {
    let (start, moves) = game.log().recent();
    let began = Instant::now();
    let search = move |cancelled: &dyn Fn() -> bool| {
        Request::new(&start, &moves).run(&|| cancelled() || began.elapsed() >= time).best.pop()
    };
    Ok(score(game.turn(), core.run(search).await?.score))
}

/// A game's score for what our search has found with `turn` to move.
pub fn score(turn: Color, found: search::Score) -> Score {
    score_for(turn, found.mate().map_or(uci::Score::Centipawns(found.centipawns()), uci::Score::Mate))
}

pub async fn takes_draw(resources: &Resources, turn: &Turn, color: Color) -> Result<bool, Fault> {
    let reading = resources.own_reading(&turn.game, DRAW_DELIBERATION, turn.priority).await?;
    Ok(turn.game.machine_takes_draw(color, reading))
}

/// The answer of a player that is not asked about draws itself.
pub async fn answer_draw(resources: &Resources, turn: Turn, color: Color) -> Result<DrawAnswer, Fault> {
    Ok(DrawAnswer { accepts: takes_draw(resources, &turn, color).await?, grounds: None })
}
