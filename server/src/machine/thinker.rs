//! Finding the moves of a game's machine seats. In a match, the referee does that.

use std::{sync::Arc, time::Duration};

use app::{
    game::{Engine, Game, Moment},
    wire::{ApiError, GameId},
};
use futures::{FutureExt, TryFutureExt};
use jev::Judgement;
use shakmaty::Move;
use uci::Slot;

use super::{Core, Machines, Question, Work, outcome};

const LONGEST_BACKOFF: Duration = Duration::from_secs(15);

pub enum Thought {
    /// From here on the machine's clock runs.
    Ready(Means),
    Found(Move, Option<Arc<Judgement>>),
}

/// What a machine thinks with, now that one is free.
pub enum Means {
    Process(Box<Slot>),
    Core(Core),
}

/// When any of this changes, the thinking starts over.
#[derive(Clone, Copy, PartialEq)]
struct Turn {
    position_changes: u64,
    engine: Option<Engine>,
    pace: Duration,
}

pub struct Thinker {
    id: GameId,
    machines: Arc<Machines>,
    turn: Option<Turn>,
    work: Work<Result<Thought, ApiError>>,
    backoff: Duration,
    pub since: Option<Moment>,
    pub error: Option<String>,
}

impl Thinker {
    pub fn new(id: GameId, machines: Arc<Machines>) -> Self {
        Self { id, machines, turn: None, work: None, backoff: Duration::ZERO, since: None, error: None }
    }

    /// Takes up the game's current turn, dropping any thought about another.
    pub fn follow(&mut self, game: &Game, now: Moment) {
        // A single step is wanted at once.
        let pace =
            if game.is_between_machines() && !game.is_paused() { game.setup().pace } else { Duration::ZERO };
        let turn = game.machine_to_move().filter(|_| game.setup().pairing.is_none()).map(|seat| Turn {
            position_changes: game.position_changes(),
            engine: seat.playing_engine(),
            pace,
        });
        if turn != self.turn {
            (self.turn, self.error, self.backoff) = (turn, None, Duration::ZERO);
            self.queue(game, pace, now);
        }
    }

    pub async fn next(&mut self) -> Result<Thought, ApiError> {
        outcome(&mut self.work).await
    }

    pub fn search(&mut self, means: Means, game: &Game, now: Moment) {
        self.work = match means {
            Means::Process(slot) => Question::of_turn(&self.id, game).map(|question| {
                question
                    .on_clock(game, now)
                    .put_to(*slot)
                    .map_ok(|found| Thought::Found(found.best, None))
                    .boxed()
            }),
            Means::Core(core) => {
                let (id, game, machines) = (self.id.clone(), game.clone(), self.machines.clone());
                let found = async move { machines.own_move(core, &id, &game).await };
                Some(found.map_ok(|(played, judgement)| Thought::Found(played, judgement)).boxed())
            }
        };
    }

    /// Shows the failure, and tries again after a pause that grows.
    pub fn retry(&mut self, error: ApiError, game: &Game, now: Moment) {
        tracing::warn!("game {}: {error}", self.id);
        self.error = Some(error.error);
        self.backoff = (self.backoff * 2).clamp(Duration::from_secs(1), LONGEST_BACKOFF);
        self.queue(game, self.backoff, now);
    }

    fn queue(&mut self, game: &Game, delay: Duration, now: Moment) {
        let (machines, question) = (self.machines.clone(), Question::of_turn(&self.id, game));
        let wait = async move {
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            Ok(Thought::Ready(match question {
                Some(question) => Means::Process(machines.engines.reserve(&question).await?.into()),
                None => Means::Core(machines.cores.reserve().await?),
            }))
        };
        self.since = self.turn.map(|_| now + delay);
        self.work = self.turn.map(|_| wait.boxed());
    }
}
