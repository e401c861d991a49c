//! Starting runs, finding them, and keeping them going.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use game::{MatchId, excerpt};
use games::{date, keys, storage_error};
use lab_wire::{Budget, Holder, MatchKeys, MatchList, MatchListQuery, MatchStatus, NewKeys, RunView};
use store::{RunChange, RunRecord};
use wire::{ApiError, ErrorCode};

use crate::{
    Book, Lab, RunConfig, RunGroup, json,
    openings::Openings,
    operator,
    run::{Identities, Keeper, stored},
};

const RETRY_AFTER: Duration = Duration::from_secs(2);
/// A command gives up on a disk that has failed this often.
const MOST_TRIES: u32 = 4;
/// One that waits holds no board, and costs only its memory.
const MOST_UNFINISHED: usize = 1000;
const MOST_FINAL_VIEWS: usize = 1000;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn unknown(id: &MatchId) -> ApiError {
    ErrorCode::NoMatch.saying(format!("no match has the id {:?}; GET /api/matches lists them", excerpt(id)))
}

impl Lab {
    /// For a request: a match, or a tournament's pairings. It plays by itself from here on.
    pub async fn start_run(self: &Arc<Self>, configs: Vec<RunConfig>) -> Result<NewKeys, ApiError> {
        if lock(&self.running).len() + configs.len() > MOST_UNFINISHED {
            let advice = "stop one, or ask the operator to: computer-chess runs";
            return Err(ErrorCode::TooManyGames
                .saying(format!("at most {MOST_UNFINISHED} matches can be unfinished; {advice}")));
        }
        let (group, keys) = self.enter(configs, Keeper::Server, Vec::new()).await?;
        self.register(&group);
        tokio::spawn(self.clone().keep_playing(group.clone()));
        Ok(NewKeys { keys, view: group.view() })
    }

    /// For a command, which then calls [`Lab::play_hosted`]. It goes on with the run that this database was made for,
    /// whatever others have been posted to the command's server.
    pub async fn host_run(
        &self,
        configs: Vec<RunConfig>,
        book: Option<Book>,
    ) -> Result<(Arc<RunGroup>, MatchKeys), ApiError> {
        let earlier = match self.games.store().first_run().await.map_err(storage_error)? {
            Some(first) => self.records(first.group()).await?,
            None => Vec::new(),
        };
        let (group, keys) = self.enter(configs, Keeper::Command(book), earlier).await?;
        operator::forget_request(&self.settings.data_dir, &group.id);
        self.register(&group);
        Ok((group, keys))
    }

    /// An error is no player's fault, and leaves every game at its move.
    pub async fn play_hosted(&self, group: &RunGroup) -> Result<(), ApiError> {
        for _ in 1..MOST_TRIES {
            match group.play(self).await {
                Err(error) if error.code == ErrorCode::StorageUnavailable => {
                    tokio::time::sleep(RETRY_AFTER).await
                }
                played => return played,
            }
        }
        group.play(self).await
    }

    /// Takes up the runs that the last server left unfinished. One with a book belongs to a command.
    pub async fn resume_runs(self: &Arc<Self>) -> Result<(), ApiError> {
        let unfinished = self.games.store().unfinished_runs().await.map_err(storage_error)?;
        for id in BTreeSet::from_iter(unfinished.iter().map(RunRecord::group)) {
            let group = self.load(id).await?;
            if group.first().config.book.is_none() && group.first().config.measures.is_none() {
                self.register(&group);
                let lab = self.clone();
                tokio::spawn(async move {
                    match group.confirm_identities(&lab).await {
                        Err(error) if error.code != ErrorCode::StorageUnavailable => {
                            group.ask_to_stop(&error.error)
                        }
                        _ => {}
                    }
                    lab.keep_playing(group).await;
                });
            }
        }
        Ok(())
    }

    /// For a request. The games that were in play when it stopped are played afresh.
    pub async fn resume_run(
        self: &Arc<Self>,
        stopped: &RunGroup,
        key: Option<&str>,
        budget: Option<Budget>,
    ) -> Result<RunView, ApiError> {
        let group =
            RunGroup::load(self, stopped.id.clone(), stopped.resumed(self, key, budget)?, Keeper::Server)
                .await?;
        if !self.register(&group) {
            return Err(ErrorCode::MatchRules.saying("the match has not stopped yet"));
        }
        group.confirm_identities(self).await.inspect_err(|_| self.unregister(&group))?;
        lock(&self.final_views).remove(&group.id);
        tokio::spawn(self.clone().keep_playing(group.clone()));
        Ok(group.view())
    }

    /// For the operator, where nothing is playing the run.
    pub async fn stop_dormant(&self, id: &MatchId) -> Result<(), ApiError> {
        let group = self.load(id).await?;
        group.ask_to_stop(operator::STOPPED);
        group.play(self).await
    }

    /// A match, a rating, a tournament, or one pairing.
    pub async fn find_run(&self, id: &MatchId) -> Result<Arc<RunGroup>, ApiError> {
        if let Some(group) = lock(&self.running).get(id) {
            return Ok(group.clone());
        }
        let group = self.load(id).await?;
        let whole = group.first().tournament.as_ref().unwrap_or(id);
        if operator::is_removed(&self.settings.home_dir, whole) { Err(unknown(id)) } else { Ok(group) }
    }

    pub async fn list_runs(&self, query: MatchListQuery) -> Result<MatchList, ApiError> {
        let limit = query.limit.unwrap_or(20);
        let records = self.games.store().list_runs(query.before, limit + 1).await.map_err(storage_error)?;
        let next_before =
            (records.len() > limit as usize).then(|| records[limit as usize - 1].group().clone());
        let mut list = MatchList { matches: Vec::new(), tournaments: Vec::new(), next_before };
        for record in records.into_iter().take(limit as usize) {
            if operator::is_listed(&self.settings.home_dir, &record, &stored(&record.config)?) {
                match self.view(record.group()).await? {
                    RunView::Match(view) => list.matches.push(*view),
                    RunView::Tournament(view) => list.tournaments.push(*view),
                }
            }
        }
        Ok(list)
    }

    async fn view(&self, id: &MatchId) -> Result<RunView, ApiError> {
        let running = lock(&self.running).get(id).cloned();
        if let Some(view) =
            running.map(|group| group.view()).or_else(|| lock(&self.final_views).get(id).cloned())
        {
            return Ok(view);
        }
        let view = self.load(id).await?.view();
        if view.state().status != MatchStatus::Running {
            let mut kept = lock(&self.final_views);
            if kept.len() >= MOST_FINAL_VIEWS {
                kept.clear();
            }
            kept.insert(id.clone(), view.clone());
        }
        Ok(view)
    }

    async fn records(&self, id: &MatchId) -> Result<Vec<RunRecord>, ApiError> {
        self.games.store().load_runs(id.clone()).await.map_err(storage_error)
    }

    async fn load(&self, id: &MatchId) -> Result<Arc<RunGroup>, ApiError> {
        RunGroup::load(self, id.clone(), self.records(id).await?, Keeper::Server).await
    }

    /// A run that serves another, and is in no list.
    pub(crate) async fn enter_aside(
        &self,
        id: MatchId,
        config: RunConfig,
    ) -> Result<Arc<RunGroup>, ApiError> {
        let record = RunRecord { id: id.clone(), ..self.checked_record(&config, None).await? };
        self.games.commit(vec![RunChange::Run(record).into()]).await?;
        self.load(&id).await
    }

    /// Checks that the runs can be played, and stores them with new keys.
    async fn enter(
        &self,
        configs: Vec<RunConfig>,
        keeper: Keeper,
        earlier: Vec<RunRecord>,
    ) -> Result<(Arc<RunGroup>, MatchKeys), ApiError> {
        let first = configs.first().ok_or_else(|| ErrorCode::Internal.saying("a run has no match"))?;
        let book = if let Keeper::Command(book) = &keeper { book.clone() } else { None };
        let opening = Openings::new(first, book).plies();
        if first.max_plies <= opening {
            return Err(ApiError::field(
                "max_plies",
                format!("must be above the {opening} plies of an opening"),
            ));
        }
        let key_names = configs
            .iter()
            .flat_map(|config| Holder::ALL.iter().filter_map(|&holder| config.key_name(holder)));
        let (keys, hashes) = keys::issue(key_names);
        let tournament = first
            .pairing
            .as_ref()
            .map(|_| earlier.first().map_or_else(new_id, |record| record.group().clone()));
        let mut records = Vec::new();
        for (number, config) in configs.iter().enumerate() {
            let hash =
                |&holder: &Holder| Some((holder.to_string(), hashes.get(&config.key_name(holder)?)?.clone()));
            let (key_hashes, tournament) =
                (Holder::ALL.iter().filter_map(hash).collect(), tournament.clone());
            records.push(RunRecord {
                key_hashes,
                tournament,
                ..self.checked_record(config, earlier.get(number)).await?
            });
        }
        self.games
            .commit(records.iter().map(|record| RunChange::Run(record.clone()).into()).collect())
            .await?;
        Ok((RunGroup::load(self, records[0].group().clone(), records, keeper).await?, keys))
    }

    /// It has no keys yet.
    async fn checked_record(
        &self,
        config: &RunConfig,
        earlier: Option<&RunRecord>,
    ) -> Result<RunRecord, ApiError> {
        let identities = match earlier {
            Some(record) => {
                let began = record.identities.as_deref().and_then(|json| serde_json::from_str(json).ok());
                Identities::confirm(began.as_ref(), config, self.games.players()).await?
            }
            None => Identities::of_new_run(config, self.games.players()).await?,
        };
        Ok(RunRecord {
            id: earlier.map_or_else(new_id, |record| record.id.clone()),
            created: earlier.map_or_else(date, |record| record.created),
            status: MatchStatus::Running.to_string(),
            config: json(config),
            key_hashes: Default::default(),
            identities: Some(json(&identities)),
            stopped: None,
            tournament: None,
        })
    }

    /// False if it is being played already.
    fn register(&self, group: &Arc<RunGroup>) -> bool {
        let mut running = lock(&self.running);
        let is_new = !running.contains_key(&group.id);
        running.extend(group.with_parts().filter(|_| is_new).map(|part| (part.id.clone(), part)));
        is_new
    }

    fn unregister(&self, group: &Arc<RunGroup>) {
        let mut running = lock(&self.running);
        group.with_parts().for_each(|part| drop(running.remove(&part.id)));
    }

    /// A server waits for its disk for as long as it takes, since it could not even record a stop.
    async fn keep_playing(self: Arc<Self>, group: Arc<RunGroup>) {
        while let Err(error) = group.play(&self).await {
            tracing::warn!("match {}: {error}", group.id);
            let can_save = self.games.store().check_health(games::now()).await.is_ok();
            if can_save && error.code != ErrorCode::StorageUnavailable {
                group.ask_to_stop(&error.error);
            } else {
                group.show_error(Some(&error.error));
                tokio::time::sleep(RETRY_AFTER).await;
                group.show_error(None);
            }
        }
        self.unregister(&group);
    }
}

fn new_id() -> MatchId {
    MatchId::from_random_bits(rand::random())
}
