//! Finding the moves of a game's machine seats.

use std::{sync::Arc, time::Duration};

use app::{
    game::{Engine, Game, Moment},
    wire::{ApiError, GameId},
};
use futures::FutureExt;
use shakmaty::Move;
use uci::Slot;

use super::{Engines, Purpose, Question, Work, outcome};

const LONGEST_BACKOFF: Duration = Duration::from_secs(15);

pub enum Thought {
    /// A process is free: from here on the machine's clock runs.
    Ready(Box<Slot>),
    Found(Move),
    Failed(ApiError),
}

/// When any of this changes, the thinking starts over.
#[derive(Clone, Copy, PartialEq)]
struct Turn {
    position_changes: u64,
    engine: Engine,
    pace: Duration,
}

pub struct Thinker {
    id: GameId,
    engines: Arc<Engines>,
    turn: Option<Turn>,
    work: Work<Thought>,
    backoff: Duration,
    pub since: Option<Moment>,
    pub error: Option<String>,
}

impl Thinker {
    pub fn new(id: GameId, engines: Arc<Engines>) -> Self {
        Self { id, engines, turn: None, work: None, backoff: Duration::ZERO, since: None, error: None }
    }

    /// Takes up the game's current turn, dropping any thought about another.
    pub fn follow(&mut self, game: &Game, now: Moment) {
        // A single step is wanted at once.
        let pace =
            if game.is_between_machines() && !game.is_paused() { game.setup().pace } else { Duration::ZERO };
        let turn = game.machine_to_move().map(|seat| Turn {
            position_changes: game.position_changes(),
            engine: seat.engine,
            pace,
        });
        if turn != self.turn {
            (self.turn, self.error, self.backoff) = (turn, None, Duration::ZERO);
            self.queue(game, pace, now);
        }
    }

    pub async fn next(&mut self) -> Thought {
        outcome(&mut self.work).await
    }

    pub fn search(&mut self, slot: Slot, game: &Game, now: Moment) {
        let allowance = game.clock().map_or(Duration::MAX, |clock| clock.allowance(game.turn(), now));
        self.work = self.question(game).map(|question| {
            let finding = question.within(allowance).put_to(slot);
            finding
                .map(|finding| finding.map_or_else(Thought::Failed, |found| Thought::Found(found.best)))
                .boxed()
        });
    }

    /// Shows the failure, and tries again after a pause that grows.
    pub fn retry(&mut self, error: ApiError, game: &Game, now: Moment) {
        tracing::warn!("game {}: {error}", self.id);
        self.error = Some(error.error);
        self.backoff = (self.backoff * 2).clamp(Duration::from_secs(1), LONGEST_BACKOFF);
        self.queue(game, self.backoff, now);
    }

    fn queue(&mut self, game: &Game, delay: Duration, now: Moment) {
        let engines = self.engines.clone();
        self.since = self.turn.map(|_| now + delay);
        self.work = self.question(game).map(|question| {
            async move {
                tokio::time::sleep(delay).await;
                engines
                    .reserve(&question)
                    .await
                    .map_or_else(Thought::Failed, |slot| Thought::Ready(slot.into()))
            }
            .boxed()
        });
    }

    fn question(&self, game: &Game) -> Option<Question> {
        let seat = game.machine_to_move()?;
        Some(Question::new(&self.id, game, seat.engine, seat.level, Purpose::Play(game.turn())))
    }
}
