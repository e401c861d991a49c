//! Reading a data folder, beside whatever else has it open.

use std::path::{Path, PathBuf};

use game::{Game, GameId, Overview};
use rusqlite::Connection;
use tempfile::TempDir;

use super::{
    DatabaseError, Durability, Error, OpenError, Progress, Record, Selection,
    copy::Copy,
    migrations::{self, FORMAT, OldParts},
    open::{self, DATABASE, Opening},
    read,
};

pub struct Reader {
    pub(crate) database: Connection,
    folder: PathBuf,
    /// The temporary folder that holds `database`, if that is a copy.
    _copy: Option<TempDir>,
}

impl Reader {
    /// Opens a data folder for reading. A folder of an older format is converted, or if it cannot be written,
    /// read from a converted copy. A folder with nothing in it reads as empty.
    pub fn open(folder: &Path, progress: Progress) -> Result<Self, OpenError> {
        let path = folder.join(DATABASE);
        let has_old_parts = !OldParts::of(folder).is_empty();
        if !has_old_parts && !path.exists() {
            return Self::empty(folder).map_err(|error| OpenError::unusable(folder, error));
        }

        // While another process makes the database, it may not be readable yet.
        let is_current = open::inspect(&path).is_ok_and(|(_, format)| format == FORMAT);
        if has_old_parts || !is_current {
            let Ok(opening) = Opening::of(folder) else {
                return Ok(Self::of_copy(Copy::of_folder(folder, progress)?, folder));
            };
            opening.writer(Durability::PowerCut, progress)?;
        }
        Self::of_current(folder)
    }

    pub(crate) fn of_copy(copy: Copy, original: &Path) -> Self {
        Self { database: copy.database, folder: original.into(), _copy: Some(copy.folder) }
    }

    /// Opens a folder whose database is already up to date.
    pub(crate) fn of_current(folder: &Path) -> Result<Self, OpenError> {
        let database = open::read_only(&folder.join(DATABASE));
        Ok(Self {
            database: database.map_err(|error| OpenError::unusable(folder, error))?,
            folder: folder.into(),
            _copy: None,
        })
    }

    fn empty(folder: &Path) -> rusqlite_migration::Result<Self> {
        let mut database = Connection::open_in_memory()?;
        migrations::migrate(&mut database)?;
        Ok(Self { database, folder: folder.into(), _copy: None })
    }

    /// Whether the folder has a database at all.
    pub fn is_stored(&self) -> bool {
        self.database.path().is_some_and(|path| !path.is_empty())
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs `work` so that all it reads is as it stood at one moment, whatever other processes write meanwhile.
    pub fn at_one_moment<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let _snapshot = self.read(|database| Ok(database.unchecked_transaction()?))?;
        work()
    }

    pub fn record(&self, id: GameId) -> Result<Option<Record>, Error> {
        self.read(|database| read::game(database, id))
    }

    /// The selected games, newest first.
    pub fn archive(&self, selection: &Selection) -> Result<Vec<Overview>, Error> {
        Ok(self.read(|database| read::archive(database, selection))?.unwrap_or_default())
    }

    /// Loads a game that a run says it has, so a missing one is an error.
    pub fn game(&self, id: &GameId) -> Result<Game, Error> {
        let missing = || Error::Unreadable(format!("game {id} is missing"));
        Ok(self.record(id.clone())?.ok_or_else(missing)?.game)
    }

    pub(crate) fn read<'a, T>(
        &'a self,
        query: impl FnOnce(&'a Connection) -> Result<T, DatabaseError>,
    ) -> Result<T, Error> {
        query(&self.database).map_err(|fault| Error::Unreadable(fault.to_string()))
    }
}
