//! Putting a game to our own search, alone, as Jev or as a low rung of the ladder.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use app::{
    game::{Game, Score, notation::endpoints},
    wire::{ApiError, GameId},
};
use jev::{Judgement, Strategy, play::Turn};
use search::Request;

use shakmaty::Move;

use super::{Core, Machines, Recipe, score_for, sparring};
use crate::now;

impl Machines {
    /// The move of the Jev seat or the low rung that is on move, and Jev's account of it.
    pub async fn own_move(
        &self,
        core: Core,
        id: &GameId,
        game: &Game,
    ) -> Result<(Move, Option<Arc<Judgement>>), ApiError> {
        let seat = &game.seats()[game.turn()];
        if let Some(Recipe::Lottery { sound_percent }) = seat.sparring().map(Recipe::of) {
            let ((start, moves), seed) =
                (game.log().recent(), format!("{} {}", seed(id, game), game.log().len()));
            return Ok((
                core.run(move |_| sparring::draw_move(sound_percent, &start, &moves, &seed)).await?,
                None,
            ));
        }
        let allowance = game.clock().map(|clock| clock.allowance(game.turn(), now()));
        let turn = jev_turn(id, game, seat.strategy, allowance);
        let decision = core.run(|cancelled| turn.survey(cancelled)).await?.decide(&self.models).await;
        Ok((decision.played, Some(decision.judgement.into())))
    }
}

fn seed(id: &GameId, game: &Game) -> String {
    game.setup().seed.map_or(id.to_string(), |seed| seed.to_string())
}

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
        seed: seed(id, game),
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
