//! Playing whatever a run's format asks for, so many games at a time, from wherever the run had got to.

use std::{collections::BTreeSet, pin::pin, sync::Arc, time::Duration};

use futures::{FutureExt, StreamExt, stream::FuturesUnordered};
use game::{Command, Entrant, ForfeitReason, GameId, MatchStatus, PlayerSpec, Status};
use games::{Custody, Halt, storage_error};
use store::{RunChange, RunGame, RunRecord};
use tokio::sync::OwnedMutexGuard;
use wire::{ApiError, ErrorCode};

use super::{Run, RunProgress, game::Referee};
use crate::{
    Book, Lab, Outcome,
    format::{Fixture, Next, Trial},
    openings::Openings,
};

/// How long a run that has finished waits for the requests in flight, to count them.
const LAST_ANSWERS: Duration = Duration::from_secs(60);
const RETRY_AFTER: Duration = Duration::from_secs(2);
/// A command gives up on a disk that has failed this often. A server waits for as long as it takes.
const MOST_TRIES: u32 = 4;

/// A run that this process holds, and that nothing else in it may play.
pub struct OwnedRun {
    pub run: Arc<Run>,
    pub(crate) custody: Arc<Custody>,
    /// The run's book, if it is in memory already.
    pub(crate) book: Option<Book>,
    /// Set if the agents have not been told of a stop, so that their games go on before they ask.
    pub(crate) agents_are_playing: bool,
    pub(crate) _turn: OwnedMutexGuard<()>,
}

enum RunnerStep {
    /// Begin this game, with its agents in this slot.
    Begin(Trial, u32),
    Wait,
    Finish,
}

impl OwnedRun {
    pub fn with_book(self, book: Option<Book>) -> Self {
        Self { book, ..self }
    }

    /// Plays until the run has finished or stopped, and has stored that. It fails only if the disk does.
    pub async fn play(&self, lab: &Lab) -> Result<(), ApiError> {
        let run = &self.run;
        let mut tries = 0;
        let mut is_stopping = false;
        loop {
            let Err(error) = self.play_once(lab).await else { return Ok(()) };
            let can_save = lab.games.store().check_health(games::now()).await.is_ok();
            if can_save && error.code != ErrorCode::StorageUnavailable && !is_stopping {
                is_stopping = true;
                run.ask_to_stop(&error.error);
                continue;
            }
            tries += 1;
            if tries >= MOST_TRIES && lab.games.store().role == store::Role::Command {
                return Err(error);
            }
            tracing::warn!("run {}: {error}", run.id);
            run.standing.send_modify(|standing| standing.error = Some(error.error));
            tokio::time::sleep(RETRY_AFTER).await;
            run.standing.send_modify(|standing| standing.error = None);
        }
    }

    /// Makes one attempt to play the run to its end. After an error every game stays at its move, and a later call
    /// takes it up.
    async fn play_once(&self, lab: &Lab) -> Result<(), ApiError> {
        let run = &self.run;
        let played =
            if run.stopped().is_some() { Ok(MatchStatus::Stopped) } else { self.play_games(lab).await };

        let mut tables = Default::default();
        run.standing.send_modify(|standing| {
            tables = std::mem::take(&mut standing.tables);
            standing.measuring = None;
        });
        for table in tables.values() {
            table.halt(Halt::Pause);
            table.run(Vec::new()).await.ok();
        }
        // A game whose beginning was cut short is known only to the disk, once all that was sent there has arrived.
        lab.games.commit(Vec::new()).await.ok();
        let unscored = self.unscored_games(lab).await?;
        self.conclude(lab, played?, unscored).await
    }

    async fn play_games(&self, lab: &Lab) -> Result<MatchStatus, ApiError> {
        let run = &self.run;
        let openings = Openings::of_run(lab, &run.config, self.book.clone()).await?;
        let referee = Referee { run, lab, custody: &self.custody, openings: openings.into() };
        let begun = self.begun_trials(lab).await?;

        let mut playing = FuturesUnordered::new();
        let mut running = Vec::new();
        let mut arrivals = run.standing.subscribe();
        let mut stop = pin!(run.until(|standing| standing.stopped.is_some()));
        let mut closed = pin!(run.account.until_closed());
        loop {
            let step = run.next_step(&arrivals.borrow_and_update(), &begun, &running);
            let wanted = match step {
                RunnerStep::Finish => return Ok(MatchStatus::Finished),
                RunnerStep::Begin(trial, slot) => Some((trial, slot)),
                RunnerStep::Wait => None,
            };
            let is_paid = |trial: &Trial| run.is_paid(lab, trial.fixture.pairing);
            let paid_games = match wanted {
                Some((trial, _)) if run.config.budget().is_some() && is_paid(&trial) => {
                    running.iter().filter(|trial| is_paid(trial)).count()
                }
                _ => 0,
            };
            let affordable = run.account.until_it_affords_another(paid_games).map(|()| wanted);
            tokio::select! {
                biased;
                // A game that has ended is scored, even if the run is about to stop.
                Some((fixture, played)) = playing.next() => {
                    let played: Result<_, ApiError> = played;
                    self.score(lab, fixture, played?).await?;
                    running.retain(|trial: &Trial| trial.fixture != fixture);
                }
                () = &mut stop => return Ok(MatchStatus::Stopped),
                closure = &mut closed => {
                    run.ask_to_stop(&closure.to_string());
                    return Ok(MatchStatus::Stopped);
                }
                Some((trial, slot)) = affordable => {
                    let fixture = trial.fixture;
                    let agents = run.agents_in(fixture.pairing);
                    run.standing.send_modify(|standing| standing.slots.take(fixture, slot, agents));
                    running.push(trial);
                    playing.push(referee.play(trial, slot).map(move |played| (fixture, played)));
                }
                _ = arrivals.changed(), if run.config.has_outsider() => {}
            }
        }
    }

    /// Every game that the disk has without an outcome.
    async fn unscored_games(&self, lab: &Lab) -> Result<Vec<(Fixture, RunGame)>, ApiError> {
        let run = self.run.clone();
        let reading = lab.games.store().read(move |reader| {
            let mut unscored = Vec::new();
            for (number, pairing) in run.pairings.iter().enumerate() {
                let games =
                    reader.games_of(&pairing.id)?.into_iter().filter(|(_, game)| game.outcome.is_none());
                unscored.extend(games.map(|(round, game)| (Fixture { pairing: number, round }, game)));
            }
            Ok(unscored)
        });
        let unscored = reading.await.map_err(storage_error)?;
        self.run.standing.send_modify(|standing| {
            standing.games.extend(unscored.iter().map(|(fixture, game)| (*fixture, game.id.clone())));
        });
        Ok(unscored)
    }

    /// The games that were left unfinished. They go on first, each against the opponent that it has.
    async fn begun_trials(&self, lab: &Lab) -> Result<Vec<Trial>, ApiError> {
        let run = &self.run;
        let mut begun = Vec::new();
        for (fixture, stored) in self.unscored_games(lab).await? {
            if !run.standing.borrow().results.awaits(fixture) {
                continue;
            }
            let game = &lab.games.cache.find(&stored.id).await?.snapshot().game;
            let rung = game.seats()[Entrant::B.color(fixture.round)].spec().and_then(PlayerSpec::rung);
            let opponent = run.pairings[fixture.pairing].lineup.rival.opponent(rung);
            begun.push(Trial { fixture, opponent });
            if self.agents_are_playing && !game.is_over() {
                let agents = run.agents_in(fixture.pairing);
                run.standing.send_modify(|standing| standing.slots.take(fixture, stored.slot, agents));
            }
        }
        Ok(begun)
    }

    async fn score(
        &self,
        lab: &Lab,
        fixture: Fixture,
        (id, outcome): (GameId, Outcome),
    ) -> Result<(), ApiError> {
        let run = &self.run;
        let pairing = &run.pairings[fixture.pairing];
        let slot = run.standing.borrow().slots.slot_of(fixture).unwrap_or(0);
        let game = RunGame { id, outcome: Some(crate::json(&outcome)), slot };
        lab.games.commit(vec![RunChange::Game(pairing.id.clone(), fixture.round, game).into()]).await?;

        let was_late =
            [ForfeitReason::Deadline.as_str(), Status::Timeout.as_str()].contains(&outcome.ending.as_str());
        let late_player = match outcome.forfeiter().filter(|_| was_late) {
            Some(Entrant::A) => Some(pairing.lineup.player),
            Some(Entrant::B) => pairing.lineup.rival.player(),
            None => None,
        };
        run.standing.send_modify(|standing| {
            standing.slots.release(fixture, late_player);
            standing.tables.remove(&fixture);
            standing.results.add(fixture, outcome);
        });
        Ok(())
    }

    async fn conclude(
        &self,
        lab: &Lab,
        status: MatchStatus,
        unscored: Vec<(Fixture, RunGame)>,
    ) -> Result<(), ApiError> {
        let run = &self.run;
        for (fixture, game) in unscored {
            let has_outsider = !run.agents_in(fixture.pairing).is_empty();
            if status == MatchStatus::Stopped && !has_outsider {
                continue;
            }
            let table = lab.games.cache.find(&game.id).await?;
            let commands = if status == MatchStatus::Finished {
                vec![Command::Abort]
            } else {
                table.halt(Halt::Adjourn);
                Vec::new()
            };
            match table.run(commands).await {
                Err(refusal) if refusal.code != ErrorCode::GameOver => return Err(refusal),
                _ => {}
            }
        }
        if status == MatchStatus::Finished {
            tokio::time::timeout(LAST_ANSWERS, run.account.until_settled()).await.ok();
        }

        let stopped = run.stopped().filter(|_| status == MatchStatus::Stopped);
        let record = RunRecord { status, stopped: stopped.clone(), ..run.record() };
        lab.games.commit(vec![RunChange::Run(record).into()]).await?;
        run.standing.send_modify(|standing| {
            standing.status = status;
            standing.stopped = stopped;
        });
        Ok(())
    }
}

impl Run {
    /// Marks the run as live: from here on its progress is kept up by this process.
    pub(crate) fn mark_as_played_here(&self) {
        self.standing.send_modify(|standing| standing.is_played_here = true);
    }

    /// Takes the versions that have been confirmed, which may say more than those that were stored.
    pub(crate) fn adopt(&self, versions: crate::identity::Versions) {
        self.standing.send_modify(|standing| {
            standing.results.use_scale(&standing.scales, versions.stockfish());
            standing.versions = versions;
        });
    }

    fn is_paid(&self, lab: &Lab, pairing: usize) -> bool {
        let cost = |player: usize| lab.games.players().cost(&self.config.players[player]);
        self.pairings[pairing].lineup.players().any(|player| cost(player).is_paid())
    }

    pub(super) fn agents_in(&self, pairing: usize) -> Vec<usize> {
        self.pairings[pairing].lineup.players().filter(|&player| self.config.is_outsider(player)).collect()
    }

    /// What the runner does next. Of the games that can begin, it takes one that was begun before, or else the one of
    /// the earliest round.
    fn next_step(&self, standing: &RunProgress, begun: &[Trial], running: &[Trial]) -> RunnerStep {
        let waits = |trial: &&Trial| !running.contains(trial) && standing.results.awaits(trial.fixture);
        let mut candidates = Vec::new();
        let mut is_finished = true;
        // Every agent takes its pairings in the same order, so no two can wait for each other.
        let mut wanted_agents = BTreeSet::new();
        for pairing in 0..self.pairings.len() {
            let left_over = begun.iter().filter(waits).find(|trial| trial.fixture.pairing == pairing);
            let next = match left_over {
                Some(&trial) => Next::Play(trial),
                None => self.format.next(pairing, &standing.results, running),
            };
            is_finished &= next == Next::Done;
            let Next::Play(trial) = next else { continue };

            let agents = self.agents_in(pairing);
            let is_their_turn = agents.iter().all(|agent| !wanted_agents.contains(agent));
            let free_slot = || standing.slots.free(&agents).filter(|_| is_their_turn);
            if let Some(slot) = standing.slots.slot_of(trial.fixture).or_else(free_slot) {
                candidates.push((left_over.is_none(), trial, slot));
            }
            wanted_agents.extend(agents);
        }

        if is_finished {
            return RunnerStep::Finish;
        }
        let first =
            candidates.into_iter().min_by_key(|&(is_new, trial, _)| (is_new, trial.fixture.round.pair));
        let has_room = running.len() < self.config.concurrency() as usize;
        match first {
            Some((_, trial, slot)) if has_room => RunnerStep::Begin(trial, slot),
            _ => RunnerStep::Wait,
        }
    }
}
