//! Playing a run's games at ordinary tables, from wherever it had got to.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use game::{
    Command, ForfeitReason, Game, GameId, Limit, Name, Occupant, Pairing, PerHint, PlayerSpec, Round, Seat,
    Setup, Status, pgn::Imported,
};
use games::{Refereeing, Table, date, storage_error};
use jev::play::seeded_rng;
use lab_wire::{Entrant, Holder, MatchStatus};
use players::{Cost, Priority};
use rand::Rng;
use shakmaty::{ByColor, Color};
use store::{Change, Hashes, Record, RunChange, RunGame};
use wire::{ApiError, ErrorCode, Role};

use super::{Identities, Run, Standing, identity::machine};
use crate::{
    Lab, Outcome,
    format::{Next, Trial},
    impact,
    puzzles::Puzzle,
    runner::{self, Host},
    threads::Place,
};

/// How long a run that has ended by itself waits for the requests in flight, to count them.
const LAST_ANSWERS: Duration = Duration::from_secs(60);

struct Playing<'a> {
    run: &'a Run,
    lab: &'a Lab,
    /// The games that an earlier call left unfinished. They go on first, each against its own rung.
    begun: Vec<Trial>,
}

impl Run {
    /// Plays until the run has finished or is asked to stop. After an error, or if the future is dropped, the games
    /// stay as they stand, and a later call takes them up.
    pub(super) async fn play(&self, lab: &Lab) -> Result<(), ApiError> {
        let mut fault = self.shared.fault.subscribe();
        let until_stopped = async {
            tokio::select! {
                biased;
                () = self.until(|standing| standing.stopped.is_some()) => None,
                Ok(fault) = fault.wait_for(Option::is_some) => fault.clone(),
                cause = self.account.until_closed() => Some(ErrorCode::MatchRules.saying(cause)),
            }
        };
        let played = runner::run(&Playing::new(self, lab).await?, until_stopped).await;
        let played = played.and_then(|stop| stop.map(|refusal| refusal.map_or(Ok(()), Err)).transpose());
        let mut tables = Default::default();
        self.standing.send_modify(|standing| tables = std::mem::take(&mut standing.tables));
        for table in tables.values() {
            table.referee(None);
            table.run(Vec::new()).await.ok();
        }
        if !matches!(played, Ok(Some(()))) {
            tokio::time::timeout(LAST_ANSWERS, self.account.until_settled()).await.ok();
        }
        // A game whose beginning was cut short is known only to the disk, once all that was sent there has arrived.
        lab.games.commit(Vec::new()).await.ok();
        let games = lab.games.store().games_of_run(self.id.clone()).await.map_err(storage_error)?;
        self.standing.send_modify(|standing| {
            standing.games = games.into_iter().map(|(round, game)| (round, game.id)).collect()
        });
        self.conclude(lab, if played?.is_some() { MatchStatus::Stopped } else { MatchStatus::Finished }).await
    }

    pub(super) async fn confirm_identities(&self, lab: &Lab) -> Result<(), ApiError> {
        let began = self.standing.borrow().identities.clone();
        let found = Identities::confirm(began.as_ref(), &self.config, lab.games.players()).await?;
        self.standing.send_modify(|standing| standing.identities = Some(found));
        lab.games.commit(vec![RunChange::Run(self.record(MatchStatus::Running)).into()]).await
    }

    async fn conclude(&self, lab: &Lab, status: MatchStatus) -> Result<(), ApiError> {
        let unscored: Vec<_> = {
            let standing = self.standing.borrow();
            let unscored =
                standing.games.iter().filter(|(round, _)| !standing.results.outcomes.contains_key(round));
            unscored.map(|(_, id)| id.clone()).collect()
        };
        for id in unscored {
            match lab.games.cache.find(&id).await?.run(vec![Command::Abort]).await {
                Err(refusal) if refusal.code != ErrorCode::GameOver => return Err(refusal),
                _ => {}
            }
        }
        let record = self.record(status);
        let stopped = record.stopped.clone();
        lab.games.commit(vec![RunChange::Run(record).into()]).await?;
        self.standing.send_modify(|standing| (standing.status, standing.stopped) = (status, stopped));
        Ok(())
    }

    /// An agent's key is also its token in each of its games.
    fn token_hashes(&self, round: Round) -> Hashes {
        let seat = |(holder, hash): (&String, &String)| {
            Some((
                Role::seat(holder.parse::<Holder>().ok()?.entrant()?.color(round)).to_string(),
                hash.clone(),
            ))
        };
        self.key_hashes.iter().filter_map(seat).collect()
    }
}

impl Host for Playing<'_> {
    type Played = (GameId, Outcome);

    fn next(&self, running: &[Trial]) -> Next {
        let results = &self.run.standing.borrow().results;
        let waits = |trial: &&Trial| !running.contains(trial) && !results.outcomes.contains_key(&trial.round);
        self.begun
            .iter()
            .find(waits)
            .map_or_else(|| self.run.format.next(results, running), |&trial| Next::Play(trial))
    }

    fn room(&self, running: usize) -> BoxFuture<'_, ()> {
        let config = &self.run.config;
        let has_slot = move |Standing { slots, .. }: &Standing| {
            !config.has_agent() || running < slots.taken.len() + slots.free().count()
        };
        self.run.until(move |standing| running < config.concurrency as usize && has_slot(standing)).boxed()
    }

    fn play(&self, trial: Trial) -> BoxFuture<'_, Result<Self::Played, ApiError>> {
        self.play_game(trial).boxed()
    }

    fn record(&self, round: Round, (id, outcome): Self::Played) -> BoxFuture<'_, Result<(), ApiError>> {
        let (Self { run, lab, .. }, slot) = (self, self.slot_of(round));
        let game = RunGame { id, outcome: Some(crate::json(&outcome)), slot };
        async move {
            lab.games.commit(vec![RunChange::Game(run.id.clone(), round, game).into()]).await?;
            run.standing.send_modify(|standing| {
                let was_late = [ForfeitReason::Deadline.as_str(), Status::Timeout.as_str()]
                    .contains(&outcome.ending.as_str());
                standing.slots.release(round, outcome.forfeiter().filter(|_| was_late));
                standing.tables.remove(&round);
                standing.results.add(round, outcome);
            });
            Ok(())
        }
        .boxed()
    }
}

impl<'a> Playing<'a> {
    async fn new(run: &'a Run, lab: &'a Lab) -> Result<Self, ApiError> {
        let (mut playing, mut taken) = (Self { run, lab, begun: Vec::new() }, BTreeMap::new());
        let games = lab.games.store().games_of_run(run.id.clone()).await.map_err(storage_error)?;
        let scheduled = run.config.schedule().filter_map(|round| Some((round, games.get(&round)?)));
        for (round, game) in scheduled.filter(|(_, game)| game.outcome.is_none()) {
            if let Some(table) = playing.earlier_table(round).await? {
                let rung =
                    table.snapshot().game.seats()[Entrant::B.color(round)].spec().and_then(PlayerSpec::rung);
                playing.begun.push(Trial { round, rung: rung.unwrap_or_default() });
                // An agent whose key still holds goes on with its game unasked.
                taken.extend(
                    (run.config.has_agent() && !run.shared.has_new_keys).then_some((round, game.slot)),
                );
            }
        }
        let scale = run.scale(lab);
        run.standing.send_modify(|standing| {
            (standing.slots.taken, standing.measuring) = (taken, None);
            standing.results.use_scale(&scale);
        });
        Ok(playing)
    }

    fn slot_of(&self, round: Round) -> u32 {
        self.run.standing.borrow().slots.taken.get(&round).copied().unwrap_or(0)
    }

    async fn take_slot(&self, round: Round) {
        let standing = &self.run.standing;
        while !standing.borrow().slots.taken.contains_key(&round) {
            self.run.until(|standing| standing.slots.free().next().is_some()).await;
            standing.send_modify(|Standing { slots, .. }| {
                let free = slots.free().next();
                slots.taken.extend(free.map(|slot| (round, slot)));
            });
        }
    }

    async fn play_game(&self, trial: Trial) -> Result<(GameId, Outcome), ApiError> {
        let (Self { run, lab, .. }, round) = (self, trial.round);
        let measured_rung = run.measured_rung(lab, trial.rung).await?;
        let puzzle = match &run.config.puzzles {
            Some(set) => Some(lab.puzzle(set, run.config.seed, round.pair).await?),
            None => None,
        };
        if run.config.has_agent() {
            self.take_slot(round).await;
        }
        let earlier = self.earlier_table(round).await?;
        let boards = if run.config.has_agent() { &lab.agent_boards } else { &lab.machine_boards };
        let _boards = (run.shared.boards.acquire().await, boards.acquire().await);
        let (players, place) = (self.players(trial)?, lab.threads.place());
        let table = match earlier {
            Some(table) => table,
            None => self.begin(round, players.clone(), puzzle.clone(), &place).await?,
        };
        table.token_hashes.send_replace(run.token_hashes(round));
        let can_spend = players.iter().any(|player| lab.games.players().cost(player) != Cost::Free);
        table.referee(Some(Refereeing {
            machines: players.map(|spec| (spec.kind() != Occupant::AGENT).then_some(spec)),
            deadline: Duration::from_secs(run.config.deadline),
            models_have_deadline: run.config.models_have_deadline,
            adjudication: run.config.adjudication(),
            account: can_spend.then(|| run.account.clone()),
        }));
        run.standing.send_modify(|standing| drop(standing.tables.insert(round, table.clone())));

        let last = table.until(|now| now.game.is_over() || now.is_stuck).await;
        let held_up = || {
            ErrorCode::EngineUnavailable
                .saying(last.engine_error.as_deref().unwrap_or("a game's table has stopped"))
        };
        let mut outcome =
            Outcome::of(last.game.finished().ok_or_else(held_up)?, round, run.config.is_rating());
        (outcome.measured_rung, outcome.puzzle) = (measured_rung, puzzle.map(|puzzle| puzzle.facts));
        for entrant in Entrant::BOTH {
            outcome.counts[entrant].absorb(
                &impact::measure(&lab.games.players().resources, &last.game, entrant.color(round)).await,
            );
        }
        Ok((last.id.clone(), outcome))
    }

    /// A run aborts its games as it ends. If it goes on after all, they are played afresh.
    async fn earlier_table(&self, round: Round) -> Result<Option<Arc<Table>>, ApiError> {
        let Some(id) = self.run.standing.borrow().games.get(&round).cloned() else { return Ok(None) };
        Ok(Some(self.lab.games.cache.find(&id).await?)
            .filter(|table| table.snapshot().game.status() != Status::Aborted))
    }

    fn players(&self, Trial { round, rung }: Trial) -> Result<ByColor<PlayerSpec>, ApiError> {
        let is_older =
            self.run.standing.borrow().identities.as_ref().is_none_or(|identities| identities.is_older);
        let of = |color| {
            machine(
                &self.run.config,
                self.lab.games.players(),
                Entrant::playing(color, round),
                rung,
                is_older,
            )
        };
        Ok(ByColor { white: of(Color::White)?, black: of(Color::Black)? })
    }

    async fn opening(&self, pair: u32) -> Result<Imported, ApiError> {
        let shared = self.run.shared.clone();
        if !shared.openings.needs_a_core() {
            return Ok(shared.openings.of_pair(pair, &|| false).unwrap_or_default());
        }
        let priority = if self.run.config.has_agent() { Priority::Attended } else { Priority::Lab };
        let core = self.lab.games.players().resources.core(priority).await?;
        Ok(core.run(move |is_cancelled| shared.openings.of_pair(pair, is_cancelled)).await?)
    }

    async fn begin(
        &self,
        round: Round,
        players: ByColor<PlayerSpec>,
        puzzle: Option<Puzzle>,
        place: &Place,
    ) -> Result<Arc<Table>, ApiError> {
        let Self { run, lab, .. } = self;
        let (config, seed, names) = (&run.config, run.config.seed, run.config.names());
        let (opening, solution) = match puzzle {
            Some(Puzzle { start, lead, solution, .. }) => {
                (Imported { start, moves: Vec::from_iter(lead), ..Imported::default() }, Some(solution))
            }
            None => (self.opening(round.pair).await?, None),
        };
        let pairing =
            config.pairing.as_ref().map(|pairing| format!(" of {}", pairing.number)).unwrap_or_default();
        let seats = ByColor::new_with(|color| Seat {
            name: Name::new(&names[Entrant::playing(color, round)]),
            ..Seat::new(Occupant::of(players[color].clone()))
        });
        let setup = Setup {
            start: opening.start,
            opening: opening.moves,
            solution,
            hint_limits: PerHint::new_with(|_| Limit::AtMost(config.hints)),
            timing: config.timing(round)?,
            pace: Duration::ZERO,
            seed: Some(seeded_rng(&format!("game {seed} {round}{pairing}")).random()),
            max_plies: config.max_plies,
            private: true,
            pairing: Some(Pairing {
                match_id: run.id.to_string(),
                round,
                tries: config.tries,
                aids: !config.unaided,
            }),
            ..Setup::new(seats)
        };
        let id = GameId::from_random_bits(rand::random());
        let entry = RunChange::Game(
            run.id.clone(),
            round,
            RunGame { id: id.clone(), outcome: None, slot: self.slot_of(round) },
        );
        let record = Record {
            id: id.clone(),
            game: Game::new(setup, date()),
            revision: 0,
            token_hashes: run.token_hashes(round),
        };
        lab.games.commit(vec![Change::Create(record.clone().into()), entry.into()]).await?;
        run.standing.send_modify(|standing| drop(standing.games.insert(round, id)));
        let _on_its_thread = place.enter();
        Ok(lab.games.cache.admit(record))
    }
}
