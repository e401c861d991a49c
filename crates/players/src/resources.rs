//! What machines think with, and the questions that are put to GNU Chess and Stockfish when they hold no seat.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use game::{Engine, Game, Level, Score, notation::legal_line};
use jev::services::Models;
use shakmaty::{Chess, Move, Position};
use tokio_util::sync::CancellationToken;
use uci::{Job, Program, Supervision, Time};
use wire::ModelModes;

use crate::{
    Caller, Core, Fault, MaiaConfig, MaiaFiles, Priority,
    cores::CoreShare,
    engine::{UciEngine, job, score_for},
    own_search,
};

/// Where Debian and Homebrew put both engines. A service's or a desktop program's PATH often lacks them.
const PACKAGE_FOLDERS: [&str; 3] = ["/usr/games", "/opt/homebrew/bin", "/usr/local/bin"];
const IDLE_PROCESS_LIFE: Duration = Duration::from_secs(120);
const READING_PATIENCE: Duration = Duration::from_secs(30);

/// What the operator has said of engines.
#[derive(Debug, Clone, Default)]
pub struct EngineConfig {
    pub gnuchess: Option<PathBuf>,
    pub stockfish: Option<PathBuf>,
    pub maia: MaiaConfig,
    pub supervision: Supervision,
    /// Set if another program has started this one, and lends it functions to play.
    pub caller: Option<Arc<dyn Caller>>,
}

pub struct Resources {
    engines: EngineConfig,
    /// Where each engine was last found, which spares a search of PATH at every move.
    found: Mutex<HashMap<Engine, PathBuf>>,
    pub maia: MaiaFiles,
    pub(crate) models: Models,
    /// Cancelled when the process will wait no longer for the answers that its runs are paying for.
    pub giving_up: CancellationToken,
    files: Mutex<HashMap<String, Arc<str>>>,
    /// The cores and processes of each priority, in the order of [`Priority`].
    shares: [CoreShare; 5],
}

/// A search that is no seat's move: a hint, the eval bar's reading, a review.
pub struct Question {
    pub(crate) engine: Engine,
    pub(crate) level: Level,
    pub(crate) job: Job,
}

#[derive(Debug, Clone)]
pub struct EngineFinding {
    pub best: Move,
    /// The principal variation, which begins with `best`.
    pub line: Vec<Move>,
    pub score: Option<Score>,
}

impl Question {
    /// Asks for the move that the engine would play at this level.
    pub fn at_level(game: &Game, engine: Engine, level: Level) -> Self {
        Self {
            engine,
            level,
            job: Job { depth: level.depth(engine), ..job(game, Time::Move(level.time_cap())) },
        }
    }

    /// Asks Stockfish at full strength, for `time`.
    pub fn for_time(game: &Game, time: Duration) -> Self {
        Self { engine: Engine::Stockfish, level: Level::STRONGEST, job: job(game, Time::Move(time)) }
    }

    /// Asks Stockfish at full strength, for `time` or until it reaches `depth`.
    pub fn for_time_or_depth(game: &Game, time: Duration, depth: u8) -> Self {
        let question = Self::for_time(game, time);
        Self { job: Job { depth: Some(depth), ..question.job }, ..question }
    }

    /// Asks Stockfish at full strength, for a number of nodes, so that a busy machine changes nothing.
    pub fn for_nodes(start: Chess, moves: Vec<Move>, nodes: u64) -> Self {
        let job = Job {
            start,
            moves,
            depth: None,
            nodes: Some(nodes),
            time: Time::Untold { patience: READING_PATIENCE },
        };
        Self { engine: Engine::Stockfish, level: Level::STRONGEST, job }
    }
}

impl EngineFinding {
    pub fn reading(&self) -> Result<Score, Fault> {
        self.score.ok_or_else(|| Fault::Infrastructure("the engine failed: it gave no score".into()))
    }
}

impl Resources {
    /// `lab_cores` is how many searches runs and reviews together may have at once.
    pub fn new(engines: EngineConfig, models: Models, lab_cores: usize) -> Arc<Self> {
        // More than there are cores, so that one long search does not hold up every other game.
        let at_once = std::thread::available_parallelism().map_or(1, usize::from).clamp(4, 16);
        let shares = [2 * at_once, at_once, lab_cores, 1, at_once / 2]
            .map(|cores| CoreShare::new(cores, engines.supervision.clone()));
        let maia = MaiaFiles::new(engines.maia.clone());
        Arc::new(Self {
            engines,
            maia,
            found: Mutex::default(),
            files: Mutex::default(),
            giving_up: CancellationToken::new(),
            models,
            shares,
        })
    }

    pub fn modes(&self) -> ModelModes {
        ModelModes { judge: self.models.judge.mode(), planner: self.models.planner.mode() }
    }

    pub fn check(&self, engine: Engine) -> Result<(), Fault> {
        self.locate(engine).map(drop)
    }

    /// Finds an engine's program. One that is installed or moved later needs no restart.
    pub(crate) fn locate(&self, engine: Engine) -> Result<Program, Fault> {
        let (given, args) = match engine {
            Engine::GnuChess => (&self.engines.gnuchess, vec!["--uci".into()]),
            Engine::Stockfish => (&self.engines.stockfish, Vec::new()),
        };
        let name = engine.as_str();
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let search = || match given {
            Some(path) => which::which(path).ok(),
            None => find_program(name),
        };
        let path = found.remove(&engine).filter(|path| path.exists()).or_else(search).ok_or_else(|| {
            Fault::Infrastructure(format!(
                "{} was not found on the server; install it ({}) or give its path with --{name}",
                engine.label(),
                how_to_install(engine)
            ))
        })?;
        found.insert(engine, path.clone());
        Ok(Program { path, args, ..Program::default() })
    }

    /// Reads a file that a spec names, only once: an edit must not change a player in the middle of a run.
    pub(crate) fn read_once(&self, path: &str) -> std::io::Result<Arc<str>> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if !files.contains_key(path) {
            let text = std::fs::read_to_string(path)?;
            files.insert(path.into(), text.trim_start_matches('\u{feff}').replace("\r\n", "\n").into());
        }
        Ok(files[path].clone())
    }

    pub(crate) fn caller(&self) -> Option<&dyn Caller> {
        self.engines.caller.as_deref()
    }

    pub(crate) fn share(&self, priority: Priority) -> &CoreShare {
        &self.shares[priority as usize]
    }

    pub async fn core(&self, priority: Priority) -> Result<Core, Fault> {
        self.share(priority).core().await
    }

    /// Puts a question to an engine. Questions with one `purpose` may share a hash table, and do for certain while
    /// `keeper` lives.
    pub async fn ask(
        self: &Arc<Self>,
        question: Question,
        priority: Priority,
        purpose: u64,
        keeper: Weak<()>,
    ) -> Result<EngineFinding, Fault> {
        let Question { engine, level, job } = question;
        let answer = UciEngine::installed(self.clone(), engine, level)
            .consult(&job, priority, purpose, keeper)
            .await?;

        let position = job.position();
        let line = Some(legal_line(&position, answer.line)).filter(|line| line.first() == Some(&answer.best));
        let score = answer.score.map(|score| score_for(position.turn(), score));
        Ok(EngineFinding { best: answer.best, line: line.unwrap_or_else(|| vec![answer.best]), score })
    }

    /// Our own search's score for the game's position, after looking at it for `time`.
    pub async fn own_reading(&self, game: &Game, time: Duration, priority: Priority) -> Result<Score, Fault> {
        own_search::reading(self.core(priority).await?, game, time).await
    }

    /// The name that the engine gives itself.
    pub async fn name_of(self: &Arc<Self>, engine: Engine) -> Result<String, Fault> {
        let engine = UciEngine::installed(self.clone(), engine, Level::STRONGEST);
        Ok(engine.greet(Priority::Lab).await?.name().into())
    }

    /// Ends every idle engine. One that is still there when the program ends may be killed without a word.
    pub async fn dismiss_all(&self) {
        futures::future::join_all(self.shares.iter().map(|share| share.pool.dismiss_all())).await;
    }

    pub fn dismiss_idle(&self) {
        for share in &self.shares {
            share.pool.dismiss_idle(IDLE_PROCESS_LIFE);
        }
    }
}

/// Looks for a program on PATH, beside this program, and where a package manager puts it.
fn find_program(name: &str) -> Option<PathBuf> {
    let beside = std::env::current_exe().ok().and_then(|own| Some(own.parent()?.to_owned()));
    let folders = beside.into_iter().chain(PACKAGE_FOLDERS.map(PathBuf::from));
    [PathBuf::new()].into_iter().chain(folders).find_map(|folder| which::which(folder.join(name)).ok())
}

fn how_to_install(engine: Engine) -> String {
    match (std::env::consts::OS, engine) {
        ("windows", _) => format!("put it beside this program, as {engine}.exe"),
        ("macos", Engine::GnuChess) => "brew install gnu-chess".into(),
        ("macos", _) => format!("brew install {engine}"),
        _ => format!("on Debian: apt-get install {engine}"),
    }
}
