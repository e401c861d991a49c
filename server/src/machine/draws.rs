//! A machine's answer to a draw offer.

use std::time::Duration;

use app::{
    game::{Game, Level},
    wire::{ApiError, GameId},
};
use jev::{DrawVerdict, Pipeline};
use shakmaty::Color;

use super::{Machines, Purpose, Question, own_search};
use crate::now;

const DELIBERATION: Duration = Duration::from_millis(300);

impl Machines {
    /// Whether the machine playing `color` accepts, and Jev's grounds.
    pub async fn weigh_draw(
        &self,
        id: &GameId,
        game: &Game,
        color: Color,
    ) -> Result<(bool, Option<DrawVerdict>), ApiError> {
        let seat = &game.seats()[color];
        if let Some(engine) = seat.playing_engine() {
            let question = Question::new(id, game, engine, Level::STRONGEST, Purpose::Advice);
            let reading = self.engines.ask(question.within(DELIBERATION)).await?.reading(engine)?;
            return Ok((game.machine_takes_draw(color, reading), None));
        }
        let core = self.cores.reserve().await?;
        let verdict = match seat.jev().filter(|strategy| strategy.pipeline() != Pipeline::CodeOnly) {
            Some(strategy) => {
                let allowance = game.clock().map(|clock| clock.allowance(color, now()));
                let turn = own_search::jev_turn(id, game, strategy, allowance);
                core.run(|cancelled| turn.survey(cancelled))
                    .await?
                    .answer_draw(color, &self.models.judge)
                    .await
            }
            None => {
                let reading = own_search::reading(core, game, DELIBERATION).await?;
                DrawVerdict::certain(game.machine_takes_draw(color, reading))
            }
        };
        Ok((verdict.accepts(), seat.jev().map(|_| verdict)))
    }
}
