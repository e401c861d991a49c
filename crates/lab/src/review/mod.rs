//! Reviewing a finished game, once.

mod accuracy;
mod marks;
mod readings;
mod reasons;
mod reference_engine;
mod subject;

use std::{collections::HashMap, sync::Arc};

use game::{Engine, Log};
use games::storage_error;
use marks::MoveWithReadings;
pub use marks::chances;
use players::{Priority, Resources};
pub use readings::GameReadings;
pub use reference_engine::{Reading, ReferenceEngine, capped};
use shakmaty::Move;
use store::RunChange;
pub use subject::Reviewable;
use tokio::sync::{Mutex, Semaphore, watch};
use wire::{ApiError, ErrorCode, GameId, Review, ReviewStage, ReviewedPly, Snapshot};

use crate::Lab;

const MOST_WAITING: usize = 100;

type Stage = Result<ReviewStage, ApiError>;

pub struct ReviewQueue {
    under_way: Mutex<HashMap<GameId, watch::Receiver<Stage>>>,
    engines: Semaphore,
    pub at_once: usize,
}

impl ReviewQueue {
    pub fn new(cores: usize) -> Self {
        let at_once = cores.max(2);
        Self { under_way: Mutex::default(), engines: Semaphore::new(at_once), at_once }
    }
}

/// The verdict on `played` after `log`. `known` is a review's reading of that position, which then has the last word.
pub(crate) async fn judge_a_move(
    resources: &Arc<Resources>,
    log: &Log,
    played: Move,
    known: Option<Reading>,
) -> Result<ReviewedPly, ApiError> {
    let engine = ReferenceEngine::new(resources.clone(), readings::NODES, Priority::Analysis);
    // The position before the move is searched first, so that its best move is the same whatever is tried there.
    let before = match known {
        Some(known) => known,
        None => engine.after(log, log.len(), None).await?,
    };
    let after = engine.after(log, log.len(), Some(played)).await?;
    let step = MoveWithReadings {
        number: log.len() + 1,
        position: log.position(),
        played,
        before: &before,
        after: &after,
        ending: None,
    };
    Ok(step.judge())
}

impl From<&Snapshot> for Reviewable {
    fn from(snapshot: &Snapshot) -> Self {
        Self::own(snapshot.id.clone(), snapshot.game.clone())
    }
}

impl Lab {
    /// Follows a game's review, and begins it if need be. The review goes on whether or not anyone waits for it.
    pub async fn follow_review(
        self: &Arc<Self>,
        snapshot: Arc<Snapshot>,
    ) -> Result<watch::Receiver<Stage>, ApiError> {
        if snapshot.game.finished().is_none() {
            return Err(
                ErrorCode::GameInProgress.saying("the game is in progress; its review comes when it ends")
            );
        }
        self.begin_review(Reviewable::from(&*snapshot)).await
    }

    async fn begin_review(self: &Arc<Self>, subject: Reviewable) -> Result<watch::Receiver<Stage>, ApiError> {
        self.games.check_confinement(None)?;
        let mut under_way = self.reviews.under_way.lock().await;
        if let Some(stage) = under_way.get(&subject.id) {
            let mut stage = stage.clone();
            stage.mark_unchanged();
            return Ok(stage);
        }
        if let Some(readings) = self.kept_readings(&subject).await? {
            return Ok(watch::channel(Ok(ReviewStage::Done(subject.judge(&readings)))).1);
        }
        self.games.players().resources.check(Engine::Stockfish)?;
        if under_way.len() >= MOST_WAITING {
            return Err(ErrorCode::TooManyGames
                .saying(format!("{MOST_WAITING} reviews are waiting; ask again later")));
        }

        let (publisher, stage) = watch::channel(Ok(ReviewStage::Working(0)));
        under_way.insert(subject.id.clone(), stage.clone());
        let lab = self.clone();
        tokio::spawn(async move {
            let review = lab.review_and_keep(&subject, &publisher).await;
            lab.reviews.under_way.lock().await.remove(&subject.id);
            publisher.send_modify(|stage| *stage = review.map(ReviewStage::Done));
        });
        Ok(stage)
    }

    /// How far the game's review has come, or `None` if no review of the game has been begun.
    pub async fn review_so_far(&self, snapshot: &Snapshot) -> Result<Option<ReviewStage>, ApiError> {
        if let Some(stage) = self.reviews.under_way.lock().await.get(&snapshot.id) {
            return stage.borrow().clone().map(Some);
        }
        let subject = Reviewable::from(snapshot);
        Ok(self.kept_readings(&subject).await?.map(|readings| ReviewStage::Done(subject.judge(&readings))))
    }

    pub(crate) async fn kept_readings(&self, subject: &Reviewable) -> Result<Option<GameReadings>, ApiError> {
        let subject = subject.clone();
        self.games.store().read(move |reader| subject.kept_readings(reader)).await.map_err(storage_error)
    }

    pub async fn await_review(self: &Arc<Self>, snapshot: Arc<Snapshot>) -> Result<Review, ApiError> {
        let line = self.games.streams.admit()?;
        let stage = self.follow_review(snapshot).await?;
        let cut_short = || ErrorCode::EngineUnavailable.saying("the server is stopping; ask again later");
        line.wait_for(until_done(stage)).await.ok_or_else(cut_short)?
    }

    pub(crate) async fn review_now(self: Arc<Self>, subject: Reviewable) -> Result<Review, ApiError> {
        until_done(self.begin_review(subject).await?).await
    }

    async fn review_and_keep(
        &self,
        subject: &Reviewable,
        publisher: &watch::Sender<Stage>,
    ) -> Result<Review, ApiError> {
        let _engine = self.reviews.engines.acquire().await;
        let progress = |searched| publisher.send_modify(|stage| *stage = Ok(ReviewStage::Working(searched)));
        let readings = GameReadings::take(&self.games.players().resources, &subject.game, progress).await?;
        self.games
            .commit(vec![RunChange::Review(subject.id.clone(), readings.write(subject.game.log())).into()])
            .await?;
        Ok(subject.judge(&readings))
    }
}

async fn until_done(mut stage: watch::Receiver<Stage>) -> Result<Review, ApiError> {
    loop {
        if let ReviewStage::Done(review) = stage.borrow_and_update().clone()? {
            return Ok(review);
        }
        stage.changed().await.map_err(|_| ErrorCode::Internal.saying("the review has stopped"))?;
    }
}
