//! SQLite: an append-only log of events, and a summary row for each game.

mod format;
mod lab;
mod open;
mod read;
mod summary;
mod write;

use std::{
    fs::File,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use app::{
    game::{Event, Game, Moment},
    wire::{ApiError, Archive, ArchiveQuery, ErrorCode, GameId, Quality, Sticky},
};
pub use lab::{LabChange, MatchGame, MatchRecord};
pub use open::OpenError;
use rusqlite::Connection;
use shakmaty::ByColor;

use crate::table::Keys;

/// A game as it is kept.
#[derive(Debug, Clone)]
pub struct Record {
    pub id: GameId,
    pub game: Game,
    /// How many events it has had.
    pub revision: u64,
    pub keys: Keys,
}

/// What outlasts the main table's games.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub main_game: Option<GameId>,
    pub sticky: ByColor<Sticky>,
    pub quality: Quality,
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
    Settings(Settings),
    Lab(Box<LabChange>),
    /// The server is up: after a crash, running clocks are charged to here and no further.
    Alive(Moment),
}

/// Which games to list.
#[derive(Debug, Clone)]
pub struct Selection {
    pub query: ArchiveQuery,
    pub naming: Naming,
    /// Only the games of runs, or only the others.
    pub in_run: Option<bool>,
}

/// How much of a name the query's `player` has to be.
#[derive(Debug, Clone, Copy)]
pub enum Naming {
    Whole,
    Part,
}

impl From<ArchiveQuery> for Selection {
    fn from(query: ArchiveQuery) -> Self {
        Self { query, naming: Naming::Whole, in_run: None }
    }
}

/// What a server needs to carry on where the last one stopped.
#[derive(Debug, Default)]
pub struct Inheritance {
    pub settings: Settings,
    pub last_alive: Moment,
    /// The main table's game, and those that move or run out of time by themselves.
    pub games: Vec<Record>,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("a record cannot be read: {0}")]
    Record(String),
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Record(error.to_string())
    }
}

/// What a commit is sure to outlast.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    PowerCut,
    /// A power cut may take the last commits, whole. It suits machines, which simply play those moves again.
    Crash,
}

pub struct Store {
    reader: Arc<Mutex<Connection>>,
    writer: write::Writer,
    /// Last, so that it is released only when both connections are closed.
    _lock: File,
}

impl Store {
    pub fn open(folder: &Path, durability: Durability) -> Result<(Self, Inheritance), OpenError> {
        let open::Opened { lock, reader, writer, inheritance } = open::open(folder, durability)?;
        let store =
            Self { reader: Arc::new(Mutex::new(reader)), writer: write::Writer::start(writer), _lock: lock };
        Ok((store, inheritance))
    }

    /// Returns once all of `changes` are on disk, or none of them.
    pub async fn commit(&self, changes: Vec<Change>) -> Result<(), ApiError> {
        self.writer.commit(changes).await.map_err(|fault| {
            let advice = "nothing was changed; free some disk space and try again";
            ErrorCode::StorageUnavailable.saying(format!("the server cannot save ({fault}): {advice}"))
        })
    }

    pub async fn load(&self, id: GameId) -> Result<Option<Record>, ApiError> {
        self.read(move |database| read::game(database, id)).await
    }

    /// `None` if the query's `before` names no game.
    pub async fn list(&self, selection: Selection) -> Result<Option<Archive>, ApiError> {
        self.read(move |database| read::archive(database, &selection)).await
    }

    async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, ApiError> {
        let reader = self.reader.clone();
        let work = tokio::task::spawn_blocking(move || {
            query(&reader.lock().unwrap_or_else(PoisonError::into_inner))
        });
        let outcome = work.await.map_err(|error| ErrorCode::Internal.saying(error))?;
        outcome.map_err(|fault| {
            ErrorCode::StorageUnavailable.saying(format!("the database cannot be read: {fault}"))
        })
    }
}
