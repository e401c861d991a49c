//! The runs that are started, stopped and resumed together: a tournament's pairings, or one match by itself.

use std::{future::pending, path::PathBuf, sync::Arc};

use futures::future::join_all;
use game::{MatchId, Round, Usage};
use games::{Account, storage_error};
use lab_wire::{
    Both, Budget, MatchStatus, Next, PairingReport, RunState, RunView, Slot, TournamentReport, TournamentView,
};
use store::RunRecord;
use tokio::sync::Semaphore;
use wire::{ApiError, ErrorCode, Patience};

use super::{Run, Shared, stored};
use crate::{
    Book, Lab, RunConfig,
    openings::Openings,
    operator,
    report::{Field, Origin},
};

pub struct RunGroup {
    pub id: MatchId,
    /// Never empty.
    pub runs: Vec<Arc<Run>>,
    home_dir: PathBuf,
}

/// Who plays a group's games.
pub enum Keeper {
    Server,
    /// It has just issued the keys.
    Command(Option<Book>),
}

impl RunGroup {
    pub(crate) async fn load(
        lab: &Lab,
        id: MatchId,
        records: Vec<RunRecord>,
        keeper: Keeper,
    ) -> Result<Arc<Self>, ApiError> {
        let config: RunConfig = stored(&records.first().ok_or_else(|| crate::runs::unknown(&id))?.config)?;
        let (book, has_new_keys) = match keeper {
            Keeper::Server => (None, false),
            Keeper::Command(book) => (book, true),
        };
        let (openings, boards) = (Openings::new(&config, book), Semaphore::new(config.concurrency as usize));
        let shared = Arc::new(Shared { openings, boards, has_new_keys, fault: Default::default() });
        let (mut spending, mut runs) = (Vec::new(), Vec::new());
        for RunRecord { id, .. } in &records {
            let of = async |is_a| lab.games.store().spending(id.clone(), is_a).await.map_err(storage_error);
            spending.push(Both { a: of(true).await?, b: of(false).await? });
        }
        for (record, account) in
            records.into_iter().zip(Account::sharing(config.budget.map(|budget| budget.0), spending))
        {
            runs.push(Run::load(lab, record, shared.clone(), account).await?.into());
        }
        Ok(Arc::new(Self { id, runs, home_dir: lab.settings.home_dir.clone() }))
    }

    /// Itself, and each pairing as a group of its own.
    pub(crate) fn with_parts(self: &Arc<Self>) -> impl Iterator<Item = Arc<Self>> {
        let alone = |run: &Arc<Run>| {
            Arc::new(Self { id: run.id.clone(), runs: vec![run.clone()], home_dir: self.home_dir.clone() })
        };
        self.runs.iter().filter(|run| run.id != self.id).map(alone).chain([self.clone()])
    }

    /// Its terms are those of every pairing.
    pub fn first(&self) -> &Run {
        &self.runs[0]
    }

    /// `None` for a tournament.
    pub fn as_match(&self) -> Option<&Run> {
        Some(self.first()).filter(|run| run.id == self.id)
    }

    /// Pairing by pairing.
    pub fn schedule(&self) -> impl Iterator<Item = (Arc<Run>, Round)> + use<> {
        self.runs
            .clone()
            .into_iter()
            .flat_map(|run| run.config.schedule().map(move |round| (run.clone(), round)))
    }

    pub fn status(&self) -> MatchStatus {
        MatchStatus::of_all(self.runs.iter().map(|run| run.status()))
    }

    pub fn view(&self) -> RunView {
        match self.as_match() {
            Some(run) => RunView::Match(run.view().into()),
            None => RunView::Tournament(self.as_tournament().into()),
        }
    }

    pub fn as_tournament(&self) -> TournamentView {
        let (mut field, mut pairings, mut states) = (Field::default(), Vec::new(), Vec::new());
        for run in &self.runs {
            let view = run.view();
            let players = Both::new_with(|entrant| {
                let (name, identity) = (
                    &view.report.players[entrant],
                    view.report.identities.as_ref().map(|both| &*both[entrant]),
                );
                field.enter(name, name, identity, Some(&self.home_dir))
            });
            let tally = &run.standing.borrow().results.tally;
            field.add(players, tally.score(), tally.counts());
            pairings.push(PairingReport { id: Some(run.id.clone()), report: view.report });
            states.push(view.state);
        }
        TournamentView {
            state: self.sum_up(&states),
            gauntlet: self.first().config.pairing.as_ref().is_some_and(|pairing| pairing.gauntlet),
            report: TournamentReport { standings: field.rank(Origin::Ladder), pairings },
        }
    }

    fn sum_up(&self, states: &[RunState]) -> RunState {
        let (status, mut usage) = (self.status(), Usage::default());
        let is_running = status == MatchStatus::Running;
        states.iter().for_each(|state| usage += state.usage);
        let mut waiting_for: Vec<_> = states.iter().flat_map(|state| state.waiting_for.clone()).collect();
        // An agent takes its pairings in turn, and is absent from those that it has yet to reach.
        waiting_for.retain(|name| {
            let own = |(run, state): &(&Arc<Run>, &RunState)| {
                state.status == MatchStatus::Running && run.config.names().iter().any(|player| player == name)
            };
            self.runs.iter().zip(states).find(own).is_some_and(|(_, state)| state.waiting_for.contains(name))
        });
        waiting_for.sort();
        waiting_for.dedup();
        let likely = |(run, state): (&Arc<Run>, &RunState)| match state.status {
            MatchStatus::Running
                if state.usage.requests > 0
                    || state.played_games == 0 && run.config.schedule().next().is_some() =>
            {
                state.likely_cost_usd
            }
            _ => state.usage.cost_usd,
        };
        RunState {
            id: self.id.clone(),
            status,
            planned_games: states.iter().map(|state| state.planned_games).sum(),
            played_games: states.iter().map(|state| state.played_games).sum(),
            usage,
            seed: (!is_running).then_some(self.first().config.seed),
            waiting_for,
            playing: states.iter().flat_map(|state| state.playing.clone()).collect(),
            error: states.iter().find_map(|state| state.error.clone()),
            stopped: states.iter().find_map(|state| state.stopped.clone()).filter(|_| !is_running),
            complete: status == MatchStatus::Finished,
            likely_cost_usd: self
                .runs
                .iter()
                .zip(states)
                .map(likely)
                .sum::<Option<f64>>()
                .filter(|&cost| is_running && cost > 0.0),
            ..states[0].clone()
        }
    }

    /// Plays until every run has finished or stopped. After an error the games stay as they stand.
    pub(crate) async fn play(&self, lab: &Lab) -> Result<(), ApiError> {
        let fault = &self.first().shared.fault;
        fault.send_replace(None);
        let running = self.runs.iter().filter(|run| run.status() == MatchStatus::Running);
        let playing = running.map(|run| async move {
            if let Err(error) = run.play(lab).await {
                fault.send_modify(|first| *first = first.take().or(Some(error)));
            }
        });
        let watching = async {
            operator::stop_requested(&lab.settings.data_dir, &self.id).await;
            self.ask_to_stop(operator::STOPPED);
            pending().await
        };
        tokio::select! {
            biased;
            () = watching => {}
            _ = join_all(playing) => {}
        }
        fault.borrow().clone().map_or(Ok(()), Err)?;
        operator::forget_request(&lab.settings.data_dir, &self.id);
        Ok(())
    }

    pub(crate) async fn confirm_identities(&self, lab: &Lab) -> Result<(), ApiError> {
        for run in self.runs.iter().filter(|run| run.status() == MatchStatus::Running) {
            run.confirm_identities(lab).await?;
        }
        Ok(())
    }

    /// The name of the player whose key this is. The stop key has none.
    pub fn owner_of(&self, key: Option<&str>) -> Result<Option<String>, ApiError> {
        let run = self.runs.iter().find(|run| run.holder(key).is_ok()).map_or(self.first(), |run| run);
        Ok(run.holder(key)?.entrant().map(|entrant| run.config.names()[entrant].clone()))
    }

    fn check_operator(&self, lab: &Lab, key: Option<&str>, deed: &str) -> Result<(), ApiError> {
        if !(key.is_none() && lab.settings.trusts_callers) && self.owner_of(key)?.is_some() {
            return Err(ErrorCode::WrongToken
                .saying(format!("an agent's key cannot {deed} its match; this takes the stop key")));
        }
        Ok(())
    }

    /// Returns once it has ended, or is held up. Games in play are aborted, and do not count.
    pub async fn stop(&self, lab: &Lab, key: Option<&str>) -> Result<(), ApiError> {
        self.check_operator(lab, key, "stop")?;
        self.ask_to_stop(if key.is_none() {
            "it was stopped with the access token"
        } else {
            "it was stopped with its key"
        });
        for run in &self.runs {
            run.until(|standing| standing.status != MatchStatus::Running || standing.error.is_some()).await;
        }
        let error = self.runs.iter().find_map(|run| run.standing.borrow().error.clone());
        error.map_or(Ok(()), |error| Err(ErrorCode::StorageUnavailable.saying(error)))
    }

    pub(crate) fn ask_to_stop(&self, cause: &str) {
        self.runs.iter().for_each(|run| run.ask_to_stop(cause));
    }

    pub(crate) fn show_error(&self, error: Option<&str>) {
        self.runs
            .iter()
            .for_each(|run| run.standing.send_modify(|standing| standing.error = error.map(String::from)));
    }

    /// The records with which it goes on after a stop.
    pub(crate) fn resumed(
        &self,
        lab: &Lab,
        key: Option<&str>,
        budget: Option<Budget>,
    ) -> Result<Vec<RunRecord>, ApiError> {
        self.check_operator(lab, key, "resume")?;
        if let Some(tournament) = self.as_match().and_then(|run| run.tournament.as_ref()) {
            return Err(ErrorCode::MatchRules
                .saying(format!("this is a pairing; resume its tournament, {tournament}")));
        }
        if self.status() != MatchStatus::Stopped || self.first().config.book.is_some() {
            return Err(
                ErrorCode::MatchRules.saying("only a match of this server's that has stopped can be resumed")
            );
        }
        let resumed = |run: &Arc<Run>| {
            run.config.players.iter().try_for_each(|player| lab.games.players().check_spending(player))?;
            let config = RunConfig { budget: budget.or(run.config.budget), ..run.config.clone() };
            Ok(RunRecord { config: crate::json(&config), ..run.record(MatchStatus::Running) })
        };
        self.runs.iter().map(resumed).collect()
    }

    pub async fn until_agents_know(&self) {
        for run in &self.runs {
            run.until(|standing| standing.slots.are_all_informed()).await;
        }
    }

    /// Every agent takes its pairings in the same order, so no two can wait for each other.
    pub async fn next(
        &self,
        lab: &Lab,
        key: Option<&str>,
        slot: Slot,
        patience: Patience,
    ) -> Result<Next, ApiError> {
        self.owner_of(key)?;
        let in_turn = async {
            let mut next = Next::NotYet { done: false };
            for run in self.runs.iter().filter(|run| run.holder(key).is_ok()) {
                next = run.next(key, slot).await?;
                if !matches!(next, Next::Done { .. }) {
                    break;
                }
            }
            Ok::<_, ApiError>(next)
        };
        let answered =
            lab.games.streams.admit()?.wait_for(tokio::time::timeout(patience.timeout(), in_turn)).await;
        let mut next = answered.and_then(Result::ok).unwrap_or(Ok(Next::NotYet { done: false }))?;
        if let Next::Done { tournament, .. } = &mut next {
            *tournament = self.as_match().is_none().then(|| self.as_tournament().report);
        }
        Ok(next)
    }
}
