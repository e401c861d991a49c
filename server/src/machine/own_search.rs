//! Putting a game to our own search, alone or as Jev.

use std::time::{Duration, Instant};

use app::{
    game::{Game, Score, notation::endpoints},
    wire::{ApiError, GameId},
};
use jev::{Strategy, play::Turn};
use search::Request;

use super::{Core, score_for};

/// `allowance` is what the clock leaves for the move.
pub fn jev_turn(id: &GameId, game: &Game, strategy: Strategy, allowance: Option<Duration>) -> Turn {
    let log = game.log();
    let (start, moves) = log.recent();
    Turn {
        strategy,
        start,
        moves,
        history: log.after(log.len().saturating_sub(Turn::HISTORY)).map(|ply| ply.san).collect(),
        last_landing: log.last().map(|ply| endpoints(ply.played).1),
        ply: log.len() + 1,
        seed: game.setup().seed.map_or(id.to_string(), |seed| seed.to_string()),
        past: log.own_judgements(game.turn()).cloned().collect(),
        allowance,
    }
}

/// The search's score for the game's position, after looking at it for `time`.
pub async fn reading(core: Core, game: &Game, time: Duration) -> Result<Score, ApiError> {
    let ((start, moves), began) = (game.log().recent(), Instant::now());
    let search = move |cancelled: &dyn Fn() -> bool| {
        Request::new(&start, &moves).run(&|| cancelled() || began.elapsed() >= time).best.pop()
    };
    let score = core.run(search).await?.score;
    Ok(score_for(
        game.turn(),
        score.mate().map_or(uci::Score::Centipawns(score.centipawns()), uci::Score::Mate),
    ))
}
