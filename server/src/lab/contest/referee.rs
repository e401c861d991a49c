//! Seeing one game through: moving for its machines, and holding its agents to the deadline.

use std::{sync::Arc, time::Duration};

use app::{
    game::{Command, Game, Guard, Lapse, Round, Score},
    wire::{ApiError, ErrorCode, Snapshot},
};
use shakmaty::ByColor;
use uci::{Job, Program, Time};

use super::{Contest, Lane, adjudicator};
use crate::{
    hall::Hall,
    hash::quick_hash,
    lab::{
        Entrant,
        player::{Effort, Kind},
    },
    machine::{Question, score_for},
    now,
    table::Table,
};

/// For an outside engine that was given no limit and no clock.
const USUAL_MOVE_TIME: Duration = Duration::from_millis(100);

pub struct Referee<'a> {
    contest: &'a Contest,
    hall: &'a Hall,
    table: &'a Table,
    round: Round,
}

/// A command that comes too late, because the game has moved on or ended, is no fault.
pub async fn rule(table: &Table, command: Command) -> Result<(), ApiError> {
    match table.run(vec![command]).await {
        Err(refusal) if !matches!(refusal.code, ErrorCode::GameOver | ErrorCode::StalePly) => Err(refusal),
        _ => Ok(()),
    }
}

impl<'a> Referee<'a> {
    pub fn new(contest: &'a Contest, hall: &'a Hall, table: &'a Table, round: Round) -> Self {
        Self { contest, hall, table, round }
    }

    /// Gives the game once it is over.
    pub async fn oversee(&self, lane: &mut Lane) -> Result<Arc<Snapshot>, ApiError> {
        let mut scores = Vec::new();
        loop {
            let snapshot = self.table.snapshot();
            let game = &snapshot.game;
            if game.is_over() {
                return Ok(snapshot);
            }
            if let Some(winner) = adjudicator::verdict(&self.contest.terms, &scores, game.log().len()) {
                rule(self.table, Command::Adjudicate(winner)).await?;
                continue;
            }
            let has_moved_on =
                |now: &Snapshot| now.game.is_over() || now.game.position_changes() != game.position_changes();
            let (command, score) = tokio::select! {
                biased;
                _ = self.table.until(has_moved_on) => continue,
                turn = self.turn(lane, &snapshot) => turn?,
            };
            scores.push(score);
            rule(self.table, command).await?;
        }
    }

    /// What ends the turn, unless an agent's move or the clock does first.
    async fn turn(&self, lane: &mut Lane, snapshot: &Snapshot) -> Result<(Command, Option<Score>), ApiError> {
        let (game, terms) = (&snapshot.game, &self.contest.terms);
        let entrant = Entrant::playing(game.turn(), self.round);
        let forfeit = |lapse| {
            Ok((Command::Forfeit(lapse, Guard { color: None, ply: Some(game.log().len() + 1) }), None))
        };
        if terms.players[entrant].is_agent() {
            // After a restart, an agent that the server itself cut off gets time to come back.
            self.contest.until(|standing| standing.present[entrant]).await;
            tokio::time::sleep(terms.deadline()).await;
            return forfeit(Lapse::Deadline);
        }
        let core = self.hall.lab.cores.reserve().await?;
        let Some((program, job)) = self.engine_job(entrant, snapshot)? else {
            self.start_clock(game).await?;
            let (played, judgement) = self.hall.machines().own_move(core, &snapshot.id, game).await?;
            let lead = judgement.as_ref().and_then(|judgement| Some(judgement.chosen()?.search_cp));
            return Ok((
                Command::Reply(played, judgement),
                lead.map(|lead| score_for(game.turn(), uci::Score::Centipawns(lead))),
            ));
        };
        let answer = match lane.prepare(Some(entrant), &program).await {
            Ok(()) => {
                self.start_clock(game).await?;
                lane.search(Some(entrant), &program, &job).await
            }
            Err(error) => Err(error),
        };
        match answer {
            Ok(answer) => Ok((
                Command::Reply(answer.best, None),
                answer.score.map(|score| score_for(game.turn(), score)),
            )),
            Err(uci::Error::Start(_) | uci::Error::Ended | uci::Error::EndlessLine) => forfeit(Lapse::Crash),
            Err(uci::Error::Overran) => forfeit(Lapse::Stall),
            Err(uci::Error::IllegalMove) => forfeit(Lapse::IllegalMove),
        }
    }

    async fn start_clock(&self, game: &Game) -> Result<(), ApiError> {
        if game.clock().is_some() { rule(self.table, Command::StartClock).await } else { Ok(()) }
    }

    /// `None` if our own search is to move.
    fn engine_job(
        &self,
        entrant: Entrant,
        Snapshot { id, game, .. }: &Snapshot,
    ) -> Result<Option<(Program, Job)>, ApiError> {
        let (terms, player) = (&self.contest.terms, &self.contest.terms.players[entrant]);
        let effort = Some(player.effort.or(terms.limit)).filter(|&effort| effort != Effort::default());
        let limited = |job: Job, effort: Effort| Job {
            depth: effort.depth,
            nodes: effort.nodes,
            time: effort.movetime().map_or(Time::Untold { patience: terms.deadline() }, Time::Move),
            ..job
        };
        if let Kind::Uci { program, options } = &player.kind {
            let ((start, moves), options, time) =
                (game.log().recent(), options.clone(), Time::Move(USUAL_MOVE_TIME));
            let job = Job { start, moves, options, depth: None, nodes: None, time, session: quick_hash(id) };
            let mut job = effort.into_iter().fold(job, limited);
            if let Some(clock) = game.clock().filter(|_| effort.and_then(Effort::movetime).is_none()) {
                let left = ByColor::new_with(|color| clock.left(color, now()));
                job.time = Time::Clocks { left, increment: clock.control.increment };
            }
            return Ok(Some((program.clone(), job)));
        }
        let Some(mut question) = Question::of_turn(id, game) else { return Ok(None) };
        if let (Kind::Engine(..), Some(effort)) = (&player.kind, effort) {
            question.job = limited(question.job, effort);
        }
        Ok(Some((self.hall.machines().engines.locate(question.engine)?, question.on_clock(game, now()).job)))
    }
}
