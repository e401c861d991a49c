//! Starting runs, finding them, and keeping them going.

use std::{
    collections::hash_map::Entry,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use game::{MatchId, excerpt};
use games::{date, keys, storage_error};
use store::{RunChange, RunRecord};
use wire::{
    ApiError, ErrorCode,
    lab::{Budget, Holder, MatchKeys, MatchList, MatchListQuery, MatchStatus, MatchView, NewKeys},
};

use crate::{Book, Lab, Run, RunConfig, json, openings::Openings, operator, run::Identities};

const RETRY_AFTER: Duration = Duration::from_secs(2);
/// A command gives up on a disk that has failed this often.
const MOST_TRIES: u32 = 4;
/// One that waits holds no board, and costs only its memory.
const MOST_UNFINISHED: usize = 1000;
const MOST_FINAL_VIEWS: usize = 1000;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Lab {
    /// For a request: the run plays by itself from here on.
    pub async fn start_run(self: &Arc<Self>, config: RunConfig) -> Result<NewKeys, ApiError> {
        if lock(&self.running).len() >= MOST_UNFINISHED {
            let advice = "stop one, or ask the operator to: computer-chess runs";
            return Err(
                ErrorCode::TooManyGames.saying(format!("{MOST_UNFINISHED} matches are unfinished; {advice}"))
            );
        }
        let (run, keys) = self.enter(config, None, None).await?;
        let run = self.register(run);
        tokio::spawn(self.clone().keep_playing(run.clone()));
        Ok(NewKeys { keys, view: run.view() })
    }

    /// For a command, which then calls [`Lab::play_hosted`]. It goes on with the run that this database was made for,
    /// whatever others have been posted to the command's server.
    pub async fn host_run(
        &self,
        config: RunConfig,
        book: Option<Book>,
    ) -> Result<(Arc<Run>, MatchKeys), ApiError> {
        let earlier = self.games.store().first_run().await.map_err(storage_error)?;
        let (run, keys) = self.enter(config, book.as_ref(), earlier).await?;
        operator::forget_request(&self.settings.data_dir, &run.id);
        Ok((self.register(run.hosted(book)), keys))
    }

    /// An error is no player's fault, and leaves every game at its move.
    pub async fn play_hosted(&self, run: &Run) -> Result<(), ApiError> {
        for _ in 1..MOST_TRIES {
            match run.play(self).await {
                Err(error) if error.code == ErrorCode::StorageUnavailable => {
                    tokio::time::sleep(RETRY_AFTER).await
                }
                played => return played,
            }
        }
        run.play(self).await
    }

    /// Takes up the runs that the last server left unfinished. One with a book belongs to a command.
    pub async fn resume_runs(self: &Arc<Self>) -> Result<(), ApiError> {
        for record in self.games.store().unfinished_runs().await.map_err(storage_error)? {
            let run = Run::load(self, record).await?;
            if run.config.book.is_none() && run.config.measures.is_none() {
                let (lab, run) = (self.clone(), self.register(run));
                tokio::spawn(async move {
                    match run.confirm_identities(&lab).await {
                        Err(error) if error.code != ErrorCode::StorageUnavailable => {
                            run.ask_to_stop(&error.error)
                        }
                        _ => {}
                    }
                    lab.keep_playing(run).await;
                });
            }
        }
        Ok(())
    }

    /// For a request. The games that were in play when it stopped are played afresh.
    pub async fn resume_run(
        self: &Arc<Self>,
        stopped: &Run,
        key: Option<&str>,
        budget: Option<Budget>,
    ) -> Result<MatchView, ApiError> {
        let run = Arc::new(Run::load(self, stopped.resumed(self, key, budget)?).await?);
        match lock(&self.running).entry(run.id.clone()) {
            Entry::Occupied(_) => return Err(ErrorCode::MatchRules.saying("the match has not stopped yet")),
            Entry::Vacant(place) => place.insert(run.clone()),
        };
        run.confirm_identities(self).await.inspect_err(|_| drop(lock(&self.running).remove(&run.id)))?;
        lock(&self.final_views).remove(&run.id);
        tokio::spawn(self.clone().keep_playing(run.clone()));
        Ok(run.view())
    }

    /// For the operator, where nothing is playing the run.
    pub async fn stop_dormant(&self, id: &MatchId) -> Result<(), ApiError> {
        let run = self.find_run(id).await?;
        run.ask_to_stop(operator::STOPPED);
        run.play(self).await
    }

    pub async fn find_run(&self, id: &MatchId) -> Result<Arc<Run>, ApiError> {
        if let Some(run) = lock(&self.running).get(id) {
            return Ok(run.clone());
        }
        let unknown = || {
            ErrorCode::NoMatch
                .saying(format!("no match has the id {:?}; GET /api/matches lists them", excerpt(id)))
        };
        let record =
            self.games.store().load_run(id.clone()).await.map_err(storage_error)?.ok_or_else(unknown)?;
        Ok(Run::load(self, record).await?.into())
    }

    pub async fn list_runs(&self, query: MatchListQuery) -> Result<MatchList, ApiError> {
        let limit = query.limit.unwrap_or(20);
        let records = self.games.store().list_runs(query.before, limit + 1).await.map_err(storage_error)?;
        let next_before = (records.len() > limit as usize).then(|| records[limit as usize - 1].id.clone());
        let mut matches = Vec::new();
        for record in records.into_iter().take(limit as usize) {
            matches.push(self.view(record).await?);
        }
        Ok(MatchList { matches, next_before })
    }

    async fn view(&self, record: RunRecord) -> Result<MatchView, ApiError> {
        let running = lock(&self.running).get(&record.id).map(|run| run.view());
        if let Some(view) = running.or_else(|| lock(&self.final_views).get(&record.id).cloned()) {
            return Ok(view);
        }
        let view = Run::load(self, record).await?.view();
        if view.status != MatchStatus::Running {
            let mut kept = lock(&self.final_views);
            if kept.len() >= MOST_FINAL_VIEWS {
                kept.clear();
            }
            kept.insert(view.id.clone(), view.clone());
        }
        Ok(view)
    }

    /// A run that serves another, and is in no list.
    pub(crate) async fn enter_aside(&self, id: MatchId, config: RunConfig) -> Result<Arc<Run>, ApiError> {
        let identities = Some(json(&Identities::find(&config, self.games.players(), false).await?));
        let (status, config) = (MatchStatus::Running.to_string(), json(&config));
        let record = RunRecord {
            id,
            created: date(),
            status,
            config,
            key_hashes: Default::default(),
            identities,
            stopped: None,
        };
        self.games.commit(vec![RunChange::Run(record.clone()).into()]).await?;
        Ok(Run::load(self, record).await?.into())
    }

    /// Checks that the run can be played, and stores it with new keys.
    async fn enter(
        &self,
        config: RunConfig,
        book: Option<&Book>,
        earlier: Option<RunRecord>,
    ) -> Result<(Run, MatchKeys), ApiError> {
        let opening = Openings::new(&config, book.cloned()).plies();
        if config.max_plies <= opening {
            return Err(ApiError::field(
                "max_plies",
                format!("must be above the {opening} plies of an opening"),
            ));
        }
        let identities = match &earlier {
            Some(record) => {
                let began = record.identities.as_deref().and_then(|json| serde_json::from_str(json).ok());
                Identities::confirm(began.as_ref(), &config, self.games.players()).await?
            }
            None => Identities::find(&config, self.games.players(), false).await?,
        };
        let is_needed = |holder: &Holder| holder.entrant().is_none_or(|entrant| config.is_agent(entrant));
        let (keys, key_hashes) = keys::issue(Holder::ALL.iter().copied().filter(is_needed));
        let (id, created) = earlier.map_or_else(
            || (MatchId::from_random_bits(rand::random()), date()),
            |record| (record.id, record.created),
        );
        let (status, config, identities) =
            (MatchStatus::Running.to_string(), json(&config), Some(json(&identities)));
        let record = RunRecord { id, created, status, config, key_hashes, identities, stopped: None };
        self.games.commit(vec![RunChange::Run(record.clone()).into()]).await?;
        Ok((Run::load(self, record).await?, keys))
    }

    fn register(&self, run: Run) -> Arc<Run> {
        let run = Arc::new(run);
        lock(&self.running).insert(run.id.clone(), run.clone());
        run
    }

    /// A server waits for its disk for as long as it takes, since it could not even record a stop.
    async fn keep_playing(self: Arc<Self>, run: Arc<Run>) {
        while let Err(error) = run.play(&self).await {
            tracing::warn!("match {}: {error}", run.id);
            let can_save = self.games.store().check_health(games::now()).await.is_ok();
            if can_save && error.code != ErrorCode::StorageUnavailable {
                run.ask_to_stop(&error.error);
            } else {
                run.show_error(Some(error.error));
                tokio::time::sleep(RETRY_AFTER).await;
                run.show_error(None);
            }
        }
        lock(&self.running).remove(&run.id);
    }
}
