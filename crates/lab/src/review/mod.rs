//! Reviewing a finished game, once.

mod accuracy;
mod marks;
mod reference_engine;

use std::{collections::HashMap, sync::Arc};

use game::{Engine, Game, Log, pgn::Imported};
use games::storage_error;
use players::{Priority, Resources};
pub use reference_engine::{ReferenceEngine, capped};
use store::RunChange;
use tokio::sync::{Mutex, Semaphore, watch};
use wire::{ApiError, ErrorCode, GameId, Review, ReviewStage, ReviewedPly, Snapshot};

use crate::{Lab, openings::unplayed, report};

const NODES: u64 = 100_000;
const AT_ONCE: usize = 2;
const MOST_WAITING: usize = 100;

type Stage = Result<ReviewStage, ApiError>;

pub struct Queue {
    under_way: Mutex<HashMap<GameId, watch::Receiver<Stage>>>,
    engines: Semaphore,
}

impl Default for Queue {
    fn default() -> Self {
        Self { under_way: Mutex::default(), engines: Semaphore::new(AT_ONCE) }
    }
}

/// `progress` hears how many positions have been searched.
pub async fn review_imported(
    resources: &Arc<Resources>,
    game: &Imported,
    progress: impl Fn(usize),
) -> Result<Review, ApiError> {
    review(resources, Priority::Lab, unplayed(game).log(), report::book_plies(game), progress).await
}

pub async fn review_game(resources: &Arc<Resources>, game: &Game) -> Result<Review, ApiError> {
    review(resources, Priority::Lab, game.log(), book_plies(game), drop).await
}

async fn review(
    resources: &Arc<Resources>,
    priority: Priority,
    log: &Log,
    book_plies: usize,
    progress: impl Fn(usize),
) -> Result<Review, ApiError> {
    let (reference, mut readings) = (ReferenceEngine::new(resources.clone(), NODES, priority), Vec::new());
    // From the end backwards, so that each search profits from knowing what followed.
    for plies in (0..=log.len()).rev() {
        readings.push(reference.after(log, plies, None).await?);
        progress(readings.len());
    }
    readings.reverse();
    Ok(marks::review(log, &readings, NODES, book_plies))
}

/// On the one move of `log`. The position before it is searched first, so that its best move is the same whatever is
/// tried there.
pub(crate) async fn judge_a_move(
    resources: &Arc<Resources>,
    log: &Log,
) -> Result<Option<ReviewedPly>, ApiError> {
    let reference = ReferenceEngine::new(resources.clone(), NODES, Priority::Analysis);
    let readings = [reference.after(log, 0, None).await?, reference.after(log, 1, None).await?];
    Ok(marks::review(log, &readings, NODES, 0).plies.pop())
}

fn book_plies(game: &Game) -> usize {
    game.setup().pairing.as_ref().map_or(0, |_| game.setup().opening.len())
}

impl Lab {
    /// Begins the review if need be. It goes on whether or not anyone waits for it.
    pub async fn follow_review(
        self: &Arc<Self>,
        snapshot: Arc<Snapshot>,
    ) -> Result<watch::Receiver<Stage>, ApiError> {
        self.games.check_confinement(None)?;
        if snapshot.game.finished().is_none() {
            return Err(
                ErrorCode::GameInProgress.saying("the game is in progress; its review comes when it ends")
            );
        }
        let mut under_way = self.reviews.under_way.lock().await;
        if let Some(stage) = under_way.get(&snapshot.id) {
            let mut stage = stage.clone();
            stage.mark_unchanged();
            return Ok(stage);
        }
        if let Some(review) = self.stored_review(&snapshot).await? {
            return Ok(watch::channel(Ok(ReviewStage::Done(review))).1);
        }
        self.games.players().resources.check(Engine::Stockfish)?;
        if under_way.len() >= MOST_WAITING {
            return Err(ErrorCode::TooManyGames
                .saying(format!("{MOST_WAITING} reviews are waiting; ask again later")));
        }
        let (publisher, stage) = watch::channel(Ok(ReviewStage::Working(0)));
        under_way.insert(snapshot.id.clone(), stage.clone());
        let lab = self.clone();
        tokio::spawn(async move {
            let review = lab.review_and_keep(&snapshot, &publisher).await;
            lab.reviews.under_way.lock().await.remove(&snapshot.id);
            publisher.send_modify(|stage| *stage = review.map(ReviewStage::Done));
        });
        Ok(stage)
    }

    /// `None` if no review of the game has been begun.
    pub async fn review_so_far(&self, snapshot: &Snapshot) -> Result<Option<ReviewStage>, ApiError> {
        if let Some(stage) = self.reviews.under_way.lock().await.get(&snapshot.id) {
            return stage.borrow().clone().map(Some);
        }
        Ok(self.stored_review(snapshot).await?.map(ReviewStage::Done))
    }

    /// One from before format 6 counted a run's opening towards the marks, and is made again.
    async fn stored_review(&self, snapshot: &Snapshot) -> Result<Option<Review>, ApiError> {
        let id = snapshot.id.clone();
        let json = self.games.store().read(move |reader| reader.review(&id)).await.map_err(storage_error)?;
        let review = json.and_then(|json| serde_json::from_str::<Review>(&json).ok());
        let review = review.filter(|review| review.book_plies == book_plies(&snapshot.game));
        Ok(review.map(|review| marks::brought_up_to_date(review, snapshot.game.log())))
    }

    pub async fn await_review(self: &Arc<Self>, snapshot: Arc<Snapshot>) -> Result<Review, ApiError> {
        let (line, mut stage) = (self.games.streams.admit()?, self.follow_review(snapshot).await?);
        let review = async {
            loop {
                if let ReviewStage::Done(review) = stage.borrow_and_update().clone()? {
                    return Ok(review);
                }
                stage.changed().await.map_err(|_| ErrorCode::Internal.saying("the review has stopped"))?;
            }
        };
        let cut_short = || ErrorCode::EngineUnavailable.saying("the server is stopping; ask again later");
        line.wait_for(review).await.ok_or_else(cut_short)?
    }

    async fn review_and_keep(
        &self,
        snapshot: &Snapshot,
        publisher: &watch::Sender<Stage>,
    ) -> Result<Review, ApiError> {
        let _engine = self.reviews.engines.acquire().await;
        let progress = |searched| publisher.send_modify(|stage| *stage = Ok(ReviewStage::Working(searched)));
        let review = review(
            &self.games.players().resources,
            Priority::Lab,
            snapshot.game.log(),
            book_plies(&snapshot.game),
            progress,
        )
        .await?;
        self.games.commit(vec![RunChange::Review(snapshot.id.clone(), crate::json(&review)).into()]).await?;
        Ok(review)
    }
}
