//! Reading a data folder, beside whatever else has it open.

use std::path::{Path, PathBuf};

use game::{Game, GameId};
use rusqlite::Connection;

use super::{
    Durability, Error, Fault, OpenError, Record, migrations,
    open::{self, DATABASE, Opening},
    read,
};

pub struct Reader {
    pub(crate) database: Connection,
    folder: PathBuf,
}

impl Reader {
    /// A folder that has no database reads as empty.
    pub fn open(folder: &Path) -> Result<Self, OpenError> {
        if !folder.join(DATABASE).exists() {
            return Self::empty(folder).map_err(|error| OpenError::unusable(folder, error));
        }
        drop(Opening::of(folder)?.writer(Durability::PowerCut)?);
        Self::of_current(folder)
    }

    /// The folder's database is up to date.
    pub(crate) fn of_current(folder: &Path) -> Result<Self, OpenError> {
        let database = open::read_only(&folder.join(DATABASE));
        Ok(Self {
            database: database.map_err(|error| OpenError::unusable(folder, error))?,
            folder: folder.into(),
        })
    }

    fn empty(folder: &Path) -> rusqlite_migration::Result<Self> {
        let mut database = Connection::open_in_memory()?;
        migrations::migrate(&mut database)?;
        Ok(Self { database, folder: folder.into() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// All that `work` reads is as it stood at one moment, whatever other processes write meanwhile.
    pub fn at_one_moment<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let _snapshot = self.read(|database| Ok(database.unchecked_transaction()?))?;
        work()
    }

    pub fn record(&self, id: GameId) -> Result<Option<Record>, Error> {
        self.read(|database| read::game(database, id))
    }

    /// For a game that a run says it has.
    pub fn game(&self, id: &GameId) -> Result<Game, Error> {
        let missing = || Error::Unreadable(format!("game {id} is missing"));
        Ok(self.record(id.clone())?.ok_or_else(missing)?.game)
    }

    pub(crate) fn read<'a, T>(
        &'a self,
        query: impl FnOnce(&'a Connection) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        query(&self.database).map_err(|fault| Error::Unreadable(fault.to_string()))
    }
}
