//! Keeping a game's eval bar up to date: only the newest position is ever searched.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use futures::FutureExt;
use game::{Engine, Game, Score};
use players::{Fault, Priority, Question, Resources, quick_hash};
use wire::{EvalSource, GameId, Quality};

use super::{Work, outcome};

const RETRY_AFTER: Duration = Duration::from_secs(3);

pub struct Evaluator {
    id: GameId,
    resources: Arc<Resources>,
    /// The position in hand, by its count of position changes, and how long to look at it.
    subject: Option<(u64, Duration)>,
    work: Work<Result<Score, Fault>>,
    pub error: Option<String>,
    pub source: Option<EvalSource>,
}

impl Evaluator {
    pub fn new(id: GameId, resources: Arc<Resources>) -> Self {
        Self { id, resources, subject: None, work: None, error: None, source: None }
    }

    pub fn follow(&mut self, game: &Game, quality: Quality, watched: bool) {
        let is_wanted = watched && !game.is_over() && game.setup().pairing.is_none();
        let time = if is_wanted { quality.think_time() } else { None };
        let subject = time.map(|time| (game.position_changes(), time));
        if subject == self.subject {
            return;
        }

        let new_quality = self.subject.zip(subject).is_some_and(|(before, now)| before.0 == now.0);
        self.subject = subject;
        self.work = None;
        if subject.is_none() {
            self.error = None;
        }
        if new_quality || game.eval_after(game.log().len()).is_none() {
            self.queue(game, Duration::ZERO);
        }
    }

    /// The next reading, or `None` after a failure, which is shown and retried.
    pub async fn next(&mut self, game: &Game) -> Option<Score> {
        let reading = outcome(&mut self.work).await;
        self.error = reading.as_ref().err().map(ToString::to_string);
        if reading.is_err() {
            self.queue(game, RETRY_AFTER);
        }
        reading.ok()
    }

    fn queue(&mut self, game: &Game, delay: Duration) {
        let Some((_, time)) = self.subject else { return };
        let id = self.id.clone();
        let game = game.clone();
        let resources = self.resources.clone();
        let source = resources.check(Engine::Stockfish).is_err().then_some(EvalSource::Search);

        let reading = async move {
            tokio::time::sleep(delay).await;
            if source.is_some() {
                return resources.own_reading(&game, time, Priority::EvalBar).await;
            }
            resources
                .ask(Question::for_time(&game, time), Priority::EvalBar, quick_hash(id), Weak::new())
                .await?
                .reading()
        };
        self.source = source;
        self.work = Some(reading.boxed());
    }
}
