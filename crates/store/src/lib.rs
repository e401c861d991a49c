//! SQLite: an append-only log of events, and a summary row for each game.

mod copy;
mod format;
mod imported;
mod locks;
mod merge;
mod migrations;
mod open;
mod read;
mod reader;
mod runs;
mod search;
mod spending;
mod summary;
mod transfer;
mod write;

use std::{
    collections::BTreeMap,
    fs::File,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use game::{EngineSetting, Event, Game, GameId, MatchId, Moment, Overview, Status};
pub use imported::ImportedGame;
pub use locks::RunLock;
pub use merge::Merged;
pub use open::OpenError;
use open::Opening;
pub use reader::Reader;
pub use runs::{Keeper, Listing, Revision, RunChange, RunGame, RunRecord, ScoredGame};
use shakmaty::{ByColor, Chess, Position};
pub use spending::Spending;

/// For this long after a write has succeeded, the disk is taken to be healthy.
const HEALTH_LASTS: Duration = Duration::from_secs(1);

/// A callback that is told how many parts of a long job are done, and how many there are.
pub type Progress<'a> = &'a dyn Fn(usize, usize);

/// The SHA-256 of each role's token, in hex.
pub type Hashes = BTreeMap<String, String>;

/// A game as it is kept.
#[derive(Debug, Clone)]
pub struct Record {
    pub id: GameId,
    pub game: Game,
    /// How many events the game has had.
    pub revision: u64,
    pub token_hashes: Hashes,
    /// The game was begun in another data folder.
    pub is_imported: bool,
    /// How the game's rematch stood when the game was loaded, as JSON.
    pub rematch: Option<String>,
}

/// The main table's settings, which outlast its games.
#[derive(Debug, Clone, Default)]
pub struct MainTableRecord {
    pub main_game: Option<GameId>,
    pub sticky: ByColor<EngineSetting>,
    pub eval_quality: String,
}

#[derive(Debug, Clone)]
pub enum Change {
    Create(Box<Record>),
    /// `game` is the result of `events`, which follow `revision` earlier ones.
    Append {
        id: GameId,
        game: Box<Game>,
        revision: u64,
        events: Vec<Event>,
    },
    /// How a game's rematch stands, as JSON.
    Rematch(GameId, String),
    Settings(MainTableRecord),
    Run(Box<RunChange>),
    /// The server is up: after a crash, running clocks are charged to here and no further.
    Alive(Moment),
    /// A write that only shows whether the disk takes any.
    Probe(Moment),
}

/// Which games to list.
#[derive(Debug, Clone)]
pub struct Selection {
    pub status: StatusTest,
    pub player: Option<String>,
    pub naming: Naming,
    /// `Some(true)` lists only the games of runs, and `Some(false)` only the others.
    pub in_run: Option<bool>,
    /// Only games older than this one.
    pub before: Option<GameId>,
    pub limit: usize,
}

#[derive(Debug, Clone, Copy)]
pub enum StatusTest {
    Any,
    Is(Status),
    Finished,
}

/// How much of a name a selection's `player` has to be.
#[derive(Debug, Clone, Copy)]
pub enum Naming {
    Whole,
    Part,
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("cannot save ({0}): nothing was changed; free some disk space and try again")]
    Unwritable(String),
    #[error("the database cannot be read: {0}")]
    Unreadable(String),
}

/// What a server needs to carry on where the last one stopped.
#[derive(Debug, Default)]
pub struct RecoveredState {
    pub settings: MainTableRecord,
    pub last_alive: Moment,
    /// The main table's game, and those that move or run out of time by themselves.
    pub games: Vec<Record>,
}

/// A failure inside the store. Callers get it as an `Error` or an `OpenError`.
#[derive(Debug, thiserror::Error)]
enum DatabaseError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("a record cannot be read: {0}")]
    Record(String),
}

impl From<serde_json::Error> for DatabaseError {
    fn from(error: serde_json::Error) -> Self {
        Self::Record(error.to_string())
    }
}

/// What a commit is sure to outlast.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    PowerCut,
    /// A commit outlasts a crash, but a power cut may take the last commits, whole. That suits machines, which
    /// simply play those moves again.
    Crash,
}

/// What a process is to a data folder, which has one server at a time and any number of commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A server keeps the main table and the other games outside runs.
    Server,
    /// A command plays only its own run.
    Command,
}

pub struct Store {
    pub role: Role,
    folder: PathBuf,
    reader: Arc<Mutex<Reader>>,
    writer: write::Writer,
    /// The server's lock. It is the last field, so that it is released only when both connections are closed.
    _server_lock: Option<File>,
}

impl Store {
    /// Opens a data folder, and gives the state that a server carries on from. A command has nothing to recover.
    pub fn open(
        folder: &Path,
        role: Role,
        durability: Durability,
        progress: Progress,
    ) -> Result<(Self, RecoveredState), OpenError> {
        let opening = Opening::of(folder)?;
        opening.check()?;
        let writer = opening.writer(durability, progress)?;
        let reader = Reader::of_current(folder)?;

        let (server_lock, recovered) = match role {
            Role::Command => (None, RecoveredState::default()),
            Role::Server => {
                let lock = opening.server_lock()?;
                let recovered = read::recovered(&reader.database)
                    .map_err(|fault| OpenError::damaged(&folder.join(open::DATABASE), fault))?;
                (Some(lock), recovered)
            }
        };

        let store = Self {
            role,
            folder: folder.into(),
            reader: Arc::new(Mutex::new(reader)),
            writer: write::Writer::start(writer),
            _server_lock: server_lock,
        };
        Ok((store, recovered))
    }

    /// Takes a run's lock, or gives `None` if it is already held.
    pub fn lock_run(&self, run: &MatchId) -> Result<Option<RunLock>, Error> {
        RunLock::take(&self.folder, run).map_err(|error| Error::Unwritable(error.to_string()))
    }

    /// Opens a second reader for long work, which would hold up the store's own.
    pub fn another_reader(&self) -> Result<Reader, Error> {
        Reader::of_current(&self.folder).map_err(|error| Error::Unreadable(error.to_string()))
    }

    /// Returns once all of `changes` are on disk, or none of them.
    pub async fn commit(&self, changes: Vec<Change>) -> Result<(), Error> {
        self.writer.commit(changes).await.map_err(Error::Unwritable)
    }

    /// Finds out whether the disk takes writes, by making one.
    pub async fn check_health(&self, now: Moment) -> Result<(), Error> {
        if self.writer.succeeded_within(HEALTH_LASTS) {
            Ok(())
        } else {
            self.commit(vec![Change::Probe(now)]).await
        }
    }

    pub async fn load(&self, id: GameId) -> Result<Option<Record>, Error> {
        self.read(move |reader| reader.record(id)).await
    }

    /// The record with what other processes have added to its game.
    pub async fn catch_up(&self, record: Record) -> Result<Record, Error> {
        self.read(move |reader| reader.read(|database| read::caught_up(database, record))).await
    }

    /// The selected games, newest first. `None` if the selection's `before` names no game.
    pub async fn list(&self, selection: Selection) -> Result<Option<Vec<Overview>>, Error> {
        self.read(move |reader| reader.read(|database| read::archive(database, &selection))).await
    }

    /// Up to `most` games in progress that have these pieces and this side to move, each with whether it is
    /// private. The private ones come first.
    pub async fn games_standing_at(&self, position: &Chess, most: u32) -> Result<Vec<(GameId, bool)>, Error> {
        let placement = format!("{} {}", position.board(), position.turn().char());
        self.read(move |reader| reader.read(|database| read::games_standing_at(database, &placement, most)))
            .await
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Reader) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let reader = self.reader.clone();
        let work = tokio::task::spawn_blocking(move || {
            query(&reader.lock().unwrap_or_else(PoisonError::into_inner))
        });
        work.await.map_err(|error| Error::Unreadable(error.to_string()))?
    }
}
