//! A player's profile. It is worked out afresh from the games and their reviews, which are what is kept.

mod answers;
mod play;
mod record;
mod summary;
mod worst;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use answers::GameAnswers;
use futures::{StreamExt, TryStreamExt, stream};
use game::Engine;
use games::storage_error;
use lab_wire::{Peer, Profile, Score};
pub(crate) use play::{JudgedMove, ReviewedSide};
pub(crate) use record::Examined;
pub use record::Record;
use store::Reader;
use tokio::sync::{Mutex, watch};
use wire::ApiError;

use crate::{Lab, leaderboard::apart};

const FEWEST_GAMES: u32 = 10;

/// How far the reviews of one player's games have come.
#[derive(Debug, Clone)]
pub struct Reviewing {
    pub done: usize,
    pub all: usize,
    /// Set once the reviews have ended.
    pub outcome: Option<Result<(), ApiError>>,
}

/// A player's pool, and its name.
type PlayerInPool = (Option<String>, String);

/// The players whose games are being reviewed.
#[derive(Default)]
pub struct Jobs(Mutex<HashMap<PlayerInPool, watch::Receiver<Reviewing>>>);

impl Record {
    /// The player's profile, from the reviews that are stored. No review is begun.
    pub fn profile(&self, reader: &Reader) -> Result<Profile, store::Error> {
        Ok(self.profile_of(&self.examine(reader)?))
    }

    fn profile_of(&self, examined: &[Examined]) -> Profile {
        let halves = own_halves(examined);
        let answers: Vec<_> = examined.iter().map(GameAnswers::of).collect();
        let illegal_shares = answers::by_fault(&answers);
        let mut score = Score::default();
        for game in &self.games {
            score += game.score;
        }
        let is_mock = |game: &Examined| {
            game.subject.game.log().after(0).any(|ply| ply.color == game.facts.color && ply.is_mock())
        };

        let mut profile = Profile {
            player: self.name.clone(),
            pool: self.pool.clone(),
            summary: Vec::new(),
            score,
            losses_by: self.endings(|score| score.losses),
            draws_by: self.endings(|score| score.draws),
            wins_by: self.endings(|score| score.wins),
            examined_games: examined.len(),
            reviewed_games: halves.len(),
            complete: halves.len() == examined.len(),
            too_few_games: score.games < FEWEST_GAMES,
            illegal_by: illegal_shares.iter().map(|(fault, share)| (fault.clone(), share.count)).collect(),
            illegal_shares,
            illegal_by_move: answers::by_move(&answers),
            play: play::play(&halves),
            rung: self.peer(examined),
            worst_moves: worst::moves(&halves),
            engine_match: play::engine_match(&halves),
            overrides: play::overrides(&halves),
            mock: examined.iter().any(is_mock),
        };
        profile.summary = summary::sentences(&profile, &halves);
        profile
    }

    fn endings(&self, count: fn(Score) -> u32) -> BTreeMap<String, u32> {
        let mut endings = BTreeMap::new();
        for game in self.games.iter().filter(|game| count(game.score) > 0) {
            *endings.entry(game.ending.clone()).or_default() += 1;
        }
        endings
    }

    fn peer(&self, examined: &[Examined]) -> Option<Peer> {
        let player = self.nearest_rung.clone()?;
        let together = examined.iter().filter(|game| game.facts.opponent == player);
        let halves: Vec<_> = together.filter_map(|game| ReviewedSide::of(game, !game.facts.color)).collect();
        (!halves.is_empty()).then(|| Peer { games: halves.len(), play: play::play(&halves), player })
    }
}

pub(crate) fn own_halves(examined: &[Examined]) -> Vec<ReviewedSide<'_>> {
    examined.iter().filter_map(|game| ReviewedSide::of(game, game.facts.color)).collect()
}

impl Lab {
    pub async fn record(&self, name: &str, pool: Option<String>) -> Result<Arc<Record>, ApiError> {
        let pools = self.pools().await?;
        let reader = self.games.store().another_reader().map_err(storage_error)?;
        let name = name.to_owned();
        apart(move || Record::find(&reader, &pools, &name, pool.as_deref()).map(Arc::new)).await
    }

    /// Works out a profile on a blocking thread, from the reviews that are stored. No review is begun.
    pub async fn profile_so_far(&self, record: &Arc<Record>) -> Result<Profile, ApiError> {
        let reader = self.games.store().another_reader().map_err(storage_error)?;
        let record = record.clone();
        apart(move || record.profile(&reader).map_err(storage_error)).await
    }

    /// Has the player's games reviewed, and waits for that no longer than `patience`.
    pub async fn await_reviews(
        self: &Arc<Self>,
        record: &Arc<Record>,
        patience: Duration,
    ) -> Result<Reviewing, ApiError> {
        let mut progress = self.review_games(record).await?;
        let ending = tokio::time::timeout(patience, progress.wait_for(|now| now.outcome.is_some()));
        self.games.streams.admit()?.wait_for(async { drop(ending.await) }).await;
        let now = progress.borrow().clone();
        now.outcome.clone().transpose()?;
        Ok(now)
    }

    pub async fn is_reviewing(&self, record: &Record) -> bool {
        self.profiles.0.lock().await.contains_key(&(record.pool.clone(), record.name.clone()))
    }

    /// Begins the reviews that are missing. They go on whether or not anyone waits for them.
    pub async fn review_games(
        self: &Arc<Self>,
        record: &Arc<Record>,
    ) -> Result<watch::Receiver<Reviewing>, ApiError> {
        let key = (record.pool.clone(), record.name.clone());
        let mut jobs = self.profiles.0.lock().await;
        if let Some(progress) = jobs.get(&key) {
            return Ok(progress.clone());
        }

        let examined = self.examine(record).await?;
        let all = examined.len();
        let missing: Vec<_> =
            examined.into_iter().filter(|game| game.review.is_none()).map(|game| game.subject).collect();
        let outcome = missing.is_empty().then_some(Ok(()));
        let (publisher, progress) = watch::channel(Reviewing { done: all - missing.len(), all, outcome });
        if missing.is_empty() {
            return Ok(progress);
        }
        self.games.players().resources.check(Engine::Stockfish)?;

        jobs.insert(key.clone(), progress.clone());
        let lab = self.clone();
        tokio::spawn(async move {
            // No more are queued than can be searched, so that a single game's review need not wait for them all.
            let reviews = stream::iter(missing)
                .map(|subject| lab.clone().review_now(subject))
                .buffer_unordered(lab.reviews.at_once);
            let count = |_| {
                publisher.send_modify(|progress| progress.done += 1);
                std::future::ready(Ok(()))
            };
            let outcome = reviews.try_for_each(count).await;
            lab.profiles.0.lock().await.remove(&key);
            publisher.send_modify(|progress| progress.outcome = Some(outcome));
        });
        Ok(progress)
    }

    pub(crate) async fn examine(&self, record: &Arc<Record>) -> Result<Vec<Examined>, ApiError> {
        let reader = self.games.store().another_reader().map_err(storage_error)?;
        let record = record.clone();
        apart(move || record.examine(&reader).map_err(storage_error)).await
    }
}
