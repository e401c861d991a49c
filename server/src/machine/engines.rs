//! Finding GNU Chess and Stockfish, and putting questions about games to them.

use std::{path::PathBuf, sync::Arc, time::Duration};

use app::{
    game::{Engine, Game, Level, Moment, Score, Seat},
    wire::{ApiError, ErrorCode, GameId},
};
use shakmaty::{Color, Move};
use uci::{Job, Pool, Program, Slot, Time};

use super::{Recipe, score_for};
use crate::hash::quick_hash;

/// Where Debian puts both engines; often missing from PATH.
const GAMES_FOLDER: &str = "/usr/games";
const RUNG_PATIENCE: Duration = Duration::from_secs(30);
const IDLE_PROCESS_LIFE: Duration = Duration::from_secs(120);

/// The programs that the operator named.
#[derive(Debug, Clone, Default)]
pub struct EnginePaths {
    pub gnuchess: Option<PathBuf>,
    pub stockfish: Option<PathBuf>,
}

pub struct Engines {
    paths: EnginePaths,
    gnuchess: Arc<Pool>,
    stockfish: Arc<Pool>,
    eval_bar: Arc<Pool>,
}

/// Searches with different purposes share no hash table, so that a weak seat learns nothing from a strong hint.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Play(Color),
    Advice,
    EvalBar,
}

#[derive(Debug, Clone)]
pub struct Question {
    pub engine: Engine,
    purpose: Purpose,
    turn: Color,
    pub job: Job,
}

#[derive(Debug, Clone, Copy)]
pub struct Finding {
    pub best: Move,
    pub score: Option<Score>,
}

impl Question {
    pub fn new(id: &GameId, game: &Game, engine: Engine, level: Level, purpose: Purpose) -> Self {
        let (start, moves) = game.log().recent();
        let options = match engine {
            Engine::Stockfish => vec![("Skill Level".into(), level.to_string())],
            Engine::GnuChess => Vec::new(),
        };
        let (depth, time) = (level.depth(engine), Time::Move(level.time_cap()));
        let job = Job {
            start,
            moves,
            options,
            depth,
            nodes: None,
            time,
            session: quick_hash((id, purpose, level.get())),
        };
        Self { engine, purpose, turn: game.turn(), job }
    }

    /// For the move of the machine on move, if an engine finds it.
    pub fn of_turn(id: &GameId, game: &Game) -> Option<Self> {
        let (seat, purpose) = (game.machine_to_move()?, Purpose::Play(game.turn()));
        let mut question = Self::new(id, game, engine_behind(seat)?, seat.level, purpose);
        if let Some(Recipe::Stockfish { nodes }) = seat.sparring().map(Recipe::of) {
            question = Self::new(id, game, Engine::Stockfish, Level::STRONGEST, purpose);
            (question.job.nodes, question.job.time) = (Some(nodes), Time::Untold { patience: RUNG_PATIENCE });
        }
        Some(question)
    }

    pub fn within(mut self, time: Duration) -> Self {
        self.job.time = self.job.time.at_most(time);
        self
    }

    /// Keeps within the clock of the side to move, if there is one.
    pub fn on_clock(self, game: &Game, now: Moment) -> Self {
        game.clock()
            .into_iter()
            .fold(self, |question, clock| question.within(clock.allowance(game.turn(), now)))
    }

    pub async fn put_to(self, slot: Slot) -> Result<Finding, ApiError> {
        let Self { engine, turn, job, .. } = self;
        let answer = slot.search(job).await.map_err(|error| failure(engine, error))?;
        Ok(Finding { best: answer.best, score: answer.score.map(|score| score_for(turn, score)) })
    }
}

impl Finding {
    pub fn reading(self, engine: Engine) -> Result<Score, ApiError> {
        self.score.ok_or_else(|| failure(engine, "it gave no score"))
    }
}

/// The engine that a seat cannot play without.
fn engine_behind(seat: &Seat) -> Option<Engine> {
    let is_stockfish = matches!(seat.sparring().map(Recipe::of), Some(Recipe::Stockfish { .. }));
    seat.playing_engine().or(is_stockfish.then_some(Engine::Stockfish))
}

pub fn failure(engine: Engine, cause: impl std::fmt::Display) -> ApiError {
    ErrorCode::EngineUnavailable.saying(format!("{} failed: {cause}", engine.label()))
}

impl Engines {
    pub fn new(paths: EnginePaths, size: usize) -> Self {
        Self { paths, gnuchess: Pool::new(size), stockfish: Pool::new(size), eval_bar: Pool::new(1) }
    }

    /// Looks afresh each time, so an engine that is installed later needs no restart.
    pub fn locate(&self, engine: Engine) -> Result<Program, ApiError> {
        let (given, args) = match engine {
            Engine::GnuChess => (&self.paths.gnuchess, vec!["--uci".into()]),
            Engine::Stockfish => (&self.paths.stockfish, Vec::new()),
        };
        let name = engine.as_str();
        let found = match given {
            Some(path) => which::which(path),
            None => which::which(name).or_else(|_| which::which_in(name, Some(GAMES_FOLDER), "/")),
        };
        found.map(|path| Program { path, args }).map_err(|_| {
            ErrorCode::EngineUnavailable.saying(format!(
                "{} was not found on the server; install it (on Debian: apt-get install {name}) or give its path \
                 with --{name}",
                engine.label()
            ))
        })
    }

    /// The program that `seat` needs, if it needs one.
    pub fn locate_for(&self, seat: &Seat) -> Result<Option<Program>, ApiError> {
        engine_behind(seat).map(|engine| self.locate(engine)).transpose()
    }

    pub async fn reserve(&self, question: &Question) -> Result<Slot, ApiError> {
        let pool = match (question.purpose, question.engine) {
            (Purpose::EvalBar, _) => &self.eval_bar,
            (_, Engine::GnuChess) => &self.gnuchess,
            (_, Engine::Stockfish) => &self.stockfish,
        };
        let slot = pool.clone().reserve(self.locate(question.engine)?, question.job.session).await;
        slot.map_err(|error| failure(question.engine, error))
    }

    pub async fn ask(&self, question: Question) -> Result<Finding, ApiError> {
        let slot = self.reserve(&question).await?;
        question.put_to(slot).await
    }

    pub fn dismiss_idle(&self) {
        for pool in [&self.gnuchess, &self.stockfish, &self.eval_bar] {
            pool.dismiss_idle(IDLE_PROCESS_LIFE);
        }
    }
}
