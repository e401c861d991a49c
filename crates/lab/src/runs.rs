//! What a request can do with runs: start, find, list, stop and resume them.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::Duration,
};

use game::{MatchId, MatchStatus, excerpt};
use games::storage_error;
use lab_wire::{ExtentTerms, MatchList, MatchListQuery, NewKeys, NewRun, RunView};
use players::{Origin, needs_the_operator};
use store::{Keeper, Listing, Reader, RunChange, RunRecord};
use tokio::time::Instant;
use wire::{ApiError, ErrorCode};

use crate::{Lab, OwnedRun, Run, RunConfig, RunPart};

/// The most runs that may be unfinished at once. One that waits holds no board, and costs only its memory.
const MOST_UNFINISHED: usize = 1000;
const MOST_FINAL_VIEWS: usize = 1000;
/// How often a process looks for requests to stop its runs.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);
const STOP_PATIENCE: Duration = Duration::from_secs(30);
/// How long a resumption waits for a run: enough for an owner that has stored a run's stop to let go of it.
const HANDOVER: Duration = Duration::from_secs(10);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn unknown(id: &MatchId) -> ApiError {
    ErrorCode::NoMatch.saying(format!("no match has the id {:?}; GET /api/matches lists them", excerpt(id)))
}

impl Lab {
    /// Begins the run that a request asks for. The run plays by itself from here on.
    pub async fn start_run(self: &Arc<Self>, request: NewRun) -> Result<NewKeys, ApiError> {
        self.games.check_is_server()?;
        let config = self.config_of(request).await?;
        if lock(&self.playing).len() >= MOST_UNFINISHED {
            let advice = "stop one, or ask the operator to: computer-chess runs";
            return Err(ErrorCode::TooManyGames
                .saying(format!("at most {MOST_UNFINISHED} matches can be unfinished; {advice}")));
        }
        let (owned, keys) = self.begin(config, None).await?;
        let view = RunPart::whole(owned.run.clone()).view();
        tokio::spawn(self.clone().keep_playing(owned));
        Ok(NewKeys { keys, view })
    }

    pub(crate) async fn config_of(self: &Arc<Self>, mut request: NewRun) -> Result<RunConfig, ApiError> {
        let mistakes_of = request.mistakes_of.take();
        let config = RunConfig::new(request, self.games.players(), Origin::Request)?;
        let Some(name) = mistakes_of else { return Ok(config) };
        let puzzles = self.puzzles_for_request(&name, config.terms.extent.count).await?;
        Ok(config.with_puzzles(puzzles))
    }

    /// Takes up the runs that the last server left unfinished, unless a command has.
    pub async fn resume_runs(self: &Arc<Self>) -> Result<(), ApiError> {
        let left = self.games.store().read(Reader::runs_left_by_server).await.map_err(storage_error)?;
        for record in left {
            let Some(owned) = self.take_over(&record.id, LOOK_INTERVAL).await? else { continue };
            if owned.run.status() != MatchStatus::Running {
                continue;
            }
            self.register(&owned.run);
            let lab = self.clone();
            tokio::spawn(async move {
                let run = &owned.run;
                match run.versions().confirmed(&run.config, lab.games.players()).await {
                    Ok(versions) => run.adopt(versions),
                    Err(error) => run.ask_to_stop(&error.error),
                }
                lab.keep_playing(OwnedRun { agents_are_playing: true, ..owned }).await;
            });
        }
        Ok(())
    }

    /// Goes on from the same moves with a run that has stopped, or extends one that has finished.
    pub async fn resume_run(
        self: &Arc<Self>,
        part: &RunPart,
        key: Option<&str>,
        extent: ExtentTerms,
    ) -> Result<RunView, ApiError> {
        let run = &part.run;
        self.games.check_is_server()?;
        run.check_operator(self, key, "resume")?;
        let refusal = |cause: String| ErrorCode::MatchRules.saying(cause);
        if !part.is_whole() {
            return Err(refusal(format!("this is part of a larger run; resume that, {}", run.id)));
        }
        if run.status() == MatchStatus::Running {
            return Err(refusal("this run is being played already".into()));
        }
        if run.keeper == Keeper::Elsewhere && run.config.players.iter().any(needs_the_operator) {
            let cause = "this run was imported, and names a program or an address";
            return Err(refusal(format!(
                "{cause}; the operator can resume it: computer-chess runs resume {}",
                run.id
            )));
        }
        for player in &run.config.players {
            self.games.players().check_spending(player)?;
        }

        let held =
            || refusal("another process still holds this run, as while it waits for a paid answer".into());
        let owned = self.take_over(&run.id, HANDOVER).await?.ok_or_else(held)?;
        let config = owned.run.extended(extent, self.games.players())?;
        let (owned, _) = self.go_on(owned, config).await?;
        let view = RunPart::whole(owned.run.clone()).view();
        tokio::spawn(self.clone().keep_playing(owned));
        Ok(view)
    }

    /// Stops a run for a request, and gives the run as it then stands.
    pub async fn stop_run(&self, part: &RunPart, key: Option<&str>) -> Result<RunView, ApiError> {
        part.run.check_operator(self, key, "stop")?;
        let cause = match key {
            Some(_) => "it was stopped with its key",
            None if self.settings.trusts_callers => "it was stopped with the access token",
            None => "it was stopped on request",
        };
        self.stop(&part.run.id, cause).await?;
        Ok(self.find_run(part.id()).await?.view())
    }

    /// Stops a run, whether this process, another or none is playing it. Its games stay at their moves.
    pub async fn stop(&self, id: &MatchId, cause: &str) -> Result<(), ApiError> {
        let began = Instant::now();
        while began.elapsed() < STOP_PATIENCE {
            if let Some(run) = self.played_here(id) {
                run.ask_to_stop(cause);
                return match run.until_ended().await {
                    Some(obstacle) => Err(ErrorCode::StorageUnavailable.saying(obstacle)),
                    None => Ok(()),
                };
            }
            let wanted = id.clone();
            let record =
                self.games.store().read(move |reader| reader.run(&wanted)).await.map_err(storage_error)?;
            if record.is_none_or(|record| record.status != MatchStatus::Running) {
                return Ok(());
            }
            if let Some(owned) = self.take_over(id, Duration::ZERO).await? {
                owned.run.ask_to_stop(cause);
                return if owned.run.status() == MatchStatus::Running {
                    owned.play(self).await
                } else {
                    Ok(())
                };
            }
            self.games.commit(vec![RunChange::RequestStop(id.clone(), cause.into()).into()]).await?;
            tokio::time::sleep(LOOK_INTERVAL).await;
        }
        Err(ErrorCode::MatchRules
            .saying("the process that plays this run has been asked to stop it, and has not yet"))
    }

    /// Passes on to this process's runs what other processes ask of them, for as long as the lab lives.
    pub(crate) async fn heed_stop_requests(lab: Weak<Self>) {
        loop {
            tokio::time::sleep(LOOK_INTERVAL).await;
            let Some(lab) = lab.upgrade() else { return };
            if lock(&lab.playing).is_empty() {
                continue;
            }
            for (id, cause) in lab.games.store().read(Reader::stop_requests).await.unwrap_or_default() {
                if let Some(run) = lab.played_here(&id) {
                    run.ask_to_stop(&cause);
                }
            }
        }
    }

    /// A run, or one pairing of a tournament.
    pub async fn find_run(&self, id: &MatchId) -> Result<RunPart, ApiError> {
        self.games.check_confinement(Some(id))?;
        let run = match self.played_here(id) {
            Some(run) => run,
            None => self.load(id).await?.into(),
        };
        if run.listing == Listing::Removed {
            return Err(unknown(id));
        }
        Ok(RunPart::named(run, id))
    }

    pub async fn list_runs(
        &self,
        MatchListQuery { limit, before }: MatchListQuery,
    ) -> Result<MatchList, ApiError> {
        self.games.check_confinement(None)?;
        let limit = limit.unwrap_or(20);
        let reading = self.games.store().read(move |reader| reader.shown_runs(before.as_ref(), limit + 1));
        let mut records = reading.await.map_err(storage_error)?;
        let has_more = records.len() > limit as usize;
        records.truncate(limit as usize);

        let next_before = records.last().filter(|_| has_more).map(|record| record.id.clone());
        let mut list = MatchList { matches: Vec::new(), tournaments: Vec::new(), next_before };
        for record in records {
            match self.view(record).await? {
                RunView::Match(view) => list.matches.push(*view),
                RunView::Tournament(view) => list.tournaments.push(*view),
            }
        }
        Ok(list)
    }

    async fn view(&self, RunRecord { id, status, revision, .. }: RunRecord) -> Result<RunView, ApiError> {
        if let Some(run) = self.played_here(&id) {
            return Ok(RunPart::whole(run).view());
        }
        if let Some((_, view)) = lock(&self.final_views).get(&id).filter(|(known, _)| *known == revision) {
            return Ok(view.clone());
        }
        // A run that has stopped still gains the answers that were in flight, for as long as its owner holds it.
        let wanted = id.clone();
        let is_live = self.games.store().read(move |reader| Ok(reader.is_live(&wanted))).await;
        let view = RunPart::whole(self.load(&id).await?.into()).view();
        if status != MatchStatus::Running && matches!(is_live, Ok(false)) {
            let mut kept = lock(&self.final_views);
            if kept.len() >= MOST_FINAL_VIEWS {
                kept.clear();
            }
            kept.insert(id, (revision, view.clone()));
        }
        Ok(view)
    }

    /// The run that has this id or a pairing with it, if this process is playing it.
    fn played_here(&self, id: &MatchId) -> Option<Arc<Run>> {
        let playing = lock(&self.playing);
        let with_pairing =
            || playing.values().find(|run| run.pairings.iter().any(|pairing| pairing.id == *id));
        playing.get(id).or_else(with_pairing).cloned()
    }

    /// For a command's server: an agent is offered nothing but this run.
    pub fn confine_to(&self, run: &Run) {
        let pairings = run.pairings.iter().map(|pairing| pairing.id.clone());
        self.games.confine_to(pairings.chain([run.id.clone()]).collect());
    }

    pub(crate) fn register(&self, run: &Arc<Run>) {
        run.mark_as_played_here();
        lock(&self.playing).insert(run.id.clone(), run.clone());
    }

    async fn keep_playing(self: Arc<Self>, owned: OwnedRun) {
        if let Err(error) = owned.play(&self).await {
            tracing::warn!("run {}: {error}", owned.run.id);
        }
        lock(&self.playing).remove(&owned.run.id);
    }
}
