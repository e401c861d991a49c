//! What every kind that has a UCI engine behind it shares.

use std::{
    path::Path,
    sync::{Arc, Weak},
    time::Duration,
};

use game::{Engine, ForfeitReason, Game, Level, MoveReport, Score, Variant};
use shakmaty::Color;
use uci::{CHESS960, Job, Lease, Program, Session, Time, check_option};
use wire::Limits;

use crate::{
    DrawAnswer, EngineTrace, Fault, Priority, Ready, Resources, Turn, Version, hash, program, quick_hash,
};

pub const DRAW_DELIBERATION: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub struct UciEngine {
    pub resources: Arc<Resources>,
    /// The engine's name in messages, which anyone may read.
    pub label: String,
    pub source: EngineSource,
    pub options: Vec<(String, String)>,
    /// Whether each game has a new process.
    pub restarts: bool,
}

#[derive(Clone)]
pub enum EngineSource {
    Installed(Engine),
    Given(Program),
}

impl UciEngine {
    pub fn installed(resources: Arc<Resources>, engine: Engine, level: Level) -> Self {
        let options = (engine == Engine::Stockfish).then(|| ("Skill Level".into(), level.to_string()));
        Self {
            resources,
            label: engine.label().into(),
            source: EngineSource::Installed(engine),
            options: options.into_iter().collect(),
            restarts: false,
        }
    }

    pub fn locate(&self) -> Result<Program, Fault> {
        match &self.source {
            EngineSource::Installed(engine) => self.resources.locate(*engine),
            EngineSource::Given(given) => program::locate(given, Path::new("."))
                .map_err(|fault| Fault::Infrastructure(format!("{} {fault}", self.label))),
        }
    }

    /// Waits for a core and a process of this engine. Sessions with different `purpose`s share no hash table, so that a
    /// weak seat learns nothing from a strong hint.
    pub async fn lease(
        &self,
        variant: Variant,
        priority: Priority,
        purpose: u64,
        keeper: Weak<()>,
    ) -> Result<Lease, Fault> {
        self.check_variant(variant)?;

        let chess960 = (!variant.is_standard()).then(|| (CHESS960.into(), "true".into()));
        // The game decides UCI_Chess960: an engine that is told otherwise misreads castling.
        let given = self.options.iter().filter(|(name, _)| !name.eq_ignore_ascii_case(CHESS960));
        let options = given.cloned().chain(chess960).collect();

        let share = self.resources.share(priority);
        let core = share.core().await?;
        let program = Program { is_background: priority == Priority::Analysis, ..self.locate()? };
        let session = Session { id: purpose, program, options, keeper, is_exclusive: self.restarts };
        share.lease(session, core).await.map_err(|error| Fault::Infrastructure(self.failure(error)))
    }

    /// Refuses a variant that an installed engine cannot play. For those two, that is known without starting them.
    pub fn check_variant(&self, variant: Variant) -> Result<(), Fault> {
        match self.source {
            EngineSource::Installed(engine) if !engine.plays(variant) => {
                Err(Fault::Unfit(format!("{} cannot play Chess960; Stockfish can", self.label)))
            }
            _ => Ok(()),
        }
    }

    /// Checks the variant and the options against what the engine itself declares, before it is sent any option.
    pub async fn vet(&self, variant: Variant) -> Result<(), Fault> {
        if self.options.is_empty() && variant.is_standard() {
            return Ok(());
        }

        let lease = Self { options: Vec::new(), ..self.clone() }.greet(Priority::Attended).await?;
        let refusal = |fault| Fault::Unfit(format!("{} {fault}", self.label));
        if !variant.is_standard() && check_option(lease.declared(), CHESS960, "true").is_err() {
            return Err(refusal(format!("cannot play Chess960: it has no option {CHESS960}")));
        }

        // A wrapper may pass options on without declaring any.
        if lease.declared().is_empty() {
            tracing::warn!("{} declares no options, so those that it is given cannot be checked", self.label);
            return Ok(());
        }
        self.options
            .iter()
            .try_for_each(|(name, value)| check_option(lease.declared(), name, value))
            .map_err(refusal)
    }

    /// Leases a process that is wanted only for what it says of itself.
    pub async fn greet(&self, priority: Priority) -> Result<Lease, Fault> {
        self.lease(Variant::Standard, priority, rand::random(), Arc::downgrade(&Arc::new(()))).await
    }

    pub async fn version(&self) -> Result<Version, Fault> {
        let path = self.locate()?.path;
        let hashing = hash::of_file(path);
        let name = self.greet(Priority::Lab).await?.name().to_owned();
        let sha256 = hashing.await.map_err(|error| Fault::Infrastructure(self.failure(error)))?;
        Ok(Version::Program { name, sha256 })
    }

    pub async fn prepare(&self, turn: &Turn, job: Job) -> Result<Ready, Fault> {
        let color = turn.game.turn();
        let engine = self.clone();
        let purpose = quick_hash((&turn.id, color));
        let mut lease = self.lease(turn.game.variant(), turn.priority, purpose, turn.keeper.clone()).await?;
        // On a core that it shares with another game, an engine could lose on time through no fault of its own.
        if turn.priority == Priority::Lab {
            lease.await_core_for_each_thread(self.resources.share(turn.priority).size).await;
        }

        lease.hurry_on(turn.hurry.clone());
        let trace = lease.trace().map(EngineTrace);
        let ready = Ready::new(move |_| async move {
            let answer = lease.search(&job, drop).await.map_err(|error| engine.own_fault(error))?;
            let score = answer.score.map(|score| score_for(color, score));
            Ok((answer.best, MoveReport { score, depth: answer.depth, ..MoveReport::default() }))
        });
        Ok(Ready { trace, ..ready })
    }

    /// Answers a draw offer by a short search. An engine that gives no score declines.
    pub async fn answer_draw(&self, turn: &Turn, color: Color) -> Result<DrawAnswer, Fault> {
        let job = job(&turn.game, Time::Move(DRAW_DELIBERATION));
        let found = self.consult(&job, turn.priority, quick_hash(&turn.id), Weak::new()).await?;
        let score = found.score.map(|score| score_for(turn.game.turn(), score));
        Ok(DrawAnswer {
            accepts: score.is_some_and(|score| turn.game.machine_takes_draw(color, score)),
            grounds: None,
        })
    }

    /// Runs a search that is not a move of a game, so a process that fails is simply replaced.
    pub async fn consult(
        &self,
        job: &Job,
        priority: Priority,
        purpose: u64,
        keeper: Weak<()>,
    ) -> Result<uci::SearchResult, Fault> {
        let mut retries = 2;
        loop {
            let lease = self.lease(Variant::of(&job.start), priority, purpose, keeper.clone()).await?;
            match lease.search(job, drop).await {
                Err(error) if retries > 0 => tracing::warn!("restarting {}: {error}", self.label),
                answer => return answer.map_err(|error| Fault::Infrastructure(self.failure(error))),
            }
            retries -= 1;
        }
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> String {
        format!("{} failed: {cause}", self.label)
    }

    fn own_fault(&self, failure: uci::EngineFailure) -> Fault {
        let reason = match failure.error {
            uci::Error::Start(_) => return Fault::Infrastructure(self.failure(failure)),
            uci::Error::Ended | uci::Error::EndlessLine => ForfeitReason::Crash,
            uci::Error::Overran => ForfeitReason::Stall,
            uci::Error::IllegalMove => ForfeitReason::IllegalMove,
        };
        Fault::Player(reason, self.failure(failure))
    }
}

/// A job that holds the whole game, from which an engine knows the move number and every repetition.
pub fn job(game: &Game, time: Time) -> Job {
    let log = game.log();
    Job {
        start: log.start().clone(),
        moves: log.after(0).map(|ply| ply.played).collect(),
        depth: None,
        nodes: None,
        time,
    }
}

/// A job under `limits`. If there is no time among them, the engine is told of none.
pub fn limited_job(turn: &Turn, limits: Limits) -> Job {
    let time = limits.movetime().map_or(Time::Untold { patience: turn.patience }, Time::Move);
    Job { depth: limits.depth, nodes: limits.nodes, ..job(&turn.game, time) }
}

/// Limits a job to what the clock allows for this move, for an engine whose time we share out ourselves.
pub fn within_clock(job: Job, turn: &Turn) -> Job {
    Job {
        time: turn.allowance(turn.game.turn()).map_or(job.time, |allowance| job.time.at_most(allowance)),
        ..job
    }
}

/// Converts a search's score, which is for the side to move, to a game's, which is for White.
pub fn score_for(turn: Color, score: uci::Score) -> Score {
    match score {
        uci::Score::Centipawns(lead) => Score::Centipawns(lead.saturating_mul(turn.fold_wb(1, -1))),
        uci::Score::Mate(moves) => Score::Mate { winner: turn ^ (moves <= 0), moves: moves.unsigned_abs() },
    }
}
