//! Reviewing a finished game, once.

mod marks;
mod yardstick;

use std::{collections::HashMap, sync::Arc};

use app::{
    game::{Engine, Log, pgn::Imported},
    wire::{ApiError, ErrorCode, GameId, Review, ReviewStage, Snapshot},
};
use tokio::sync::{Mutex, Semaphore, watch};
use uci::Program;
pub use yardstick::{Yardstick, capped};

use super::{book::unplayed, contest::Lane};
use crate::{
    hall::Hall,
    machine::{Cores, EnginePaths, Engines},
    store::LabChange,
};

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

/// Reviews one game after another with the same Stockfish.
pub struct Reviewer {
    stockfish: Program,
    cores: Cores,
    lane: Lane,
}

impl Reviewer {
    /// For a command, which has no tables.
    pub fn alone(paths: EnginePaths) -> Result<Self, ApiError> {
        Self::new(&Engines::new(paths, 1), Cores::new(1))
    }

    fn new(engines: &Engines, cores: Cores) -> Result<Self, ApiError> {
        Ok(Self { stockfish: engines.locate(Engine::Stockfish)?, cores, lane: Lane::default() })
    }

    /// `progress` hears how many positions have been searched.
    pub async fn review_imported(
        &mut self,
        game: &Imported,
        progress: impl Fn(usize),
    ) -> Result<Review, ApiError> {
        self.review(unplayed(game).log(), progress).await
    }

    async fn review(&mut self, log: &Log, progress: impl Fn(usize)) -> Result<Review, ApiError> {
        let mut yardstick = Yardstick::new(self.stockfish.clone(), &self.cores, &mut self.lane, NODES);
        let mut readings = Vec::new();
        // From the end backwards, so that each search profits from knowing what followed.
        for plies in (0..=log.len()).rev() {
            readings.push(yardstick.after(log, plies, None).await?);
            progress(readings.len());
        }
        readings.reverse();
        Ok(marks::review(log, &readings, NODES))
    }
}

impl Hall {
    /// Begins the review if need be. It goes on whether or not anyone waits for it.
    pub(crate) async fn follow_review(
        self: &Arc<Self>,
        snapshot: Arc<Snapshot>,
    ) -> Result<watch::Receiver<Stage>, ApiError> {
        if !snapshot.game.is_over() {
            return Err(
                ErrorCode::GameInProgress.saying("the game is in progress; its review comes when it ends")
            );
        }
        let mut under_way = self.lab.reviews.under_way.lock().await;
        if let Some(stage) = under_way.get(&snapshot.id) {
            let mut stage = stage.clone();
            stage.mark_unchanged();
            return Ok(stage);
        }
        if let Some(review) = self.store().load_review(snapshot.id.clone()).await? {
            return Ok(watch::channel(Ok(ReviewStage::Done(review))).1);
        }
        let reviewer = Reviewer::new(&self.machines().engines, self.lab.cores.clone())?;
        if under_way.len() >= MOST_WAITING {
            return Err(ErrorCode::TooManyGames
                .saying(format!("{MOST_WAITING} reviews are waiting; ask again later")));
        }
        let (publisher, stage) = watch::channel(Ok(ReviewStage::Working(0)));
        under_way.insert(snapshot.id.clone(), stage.clone());
        let hall = self.clone();
        tokio::spawn(async move {
            let review = hall.review_and_keep(reviewer, &snapshot, &publisher).await;
            hall.lab.reviews.under_way.lock().await.remove(&snapshot.id);
            publisher.send_modify(|stage| *stage = review.map(ReviewStage::Done));
        });
        Ok(stage)
    }

    /// `None` if no review of the game has been begun.
    pub(crate) async fn review_so_far(&self, game: &GameId) -> Result<Option<ReviewStage>, ApiError> {
        if let Some(stage) = self.lab.reviews.under_way.lock().await.get(game) {
            return stage.borrow().clone().map(Some);
        }
        Ok(self.store().load_review(game.clone()).await?.map(ReviewStage::Done))
    }

    pub(crate) async fn await_review(self: &Arc<Self>, snapshot: Arc<Snapshot>) -> Result<Review, ApiError> {
        let (line, mut stage) = (self.switchboard.admit()?, self.follow_review(snapshot).await?);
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
        mut reviewer: Reviewer,
        snapshot: &Snapshot,
        publisher: &watch::Sender<Stage>,
    ) -> Result<Review, ApiError> {
        let _engine = self.lab.reviews.engines.acquire().await;
        let progress = |searched| publisher.send_modify(|stage| *stage = Ok(ReviewStage::Working(searched)));
        let review = reviewer.review(snapshot.game.log(), progress).await?;
        self.store().commit(vec![LabChange::Review(snapshot.id.clone(), review.clone()).into()]).await?;
        Ok(review)
    }
}
