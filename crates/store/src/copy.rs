//! An up-to-date copy of a database or a data folder that must itself stay as it is.

use std::path::Path;

use rusqlite::Connection;
use tempfile::TempDir;

use super::{
    Durability, OpenError, Progress,
    migrations::OldParts,
    open::{self, DATABASE},
};

pub struct Copy {
    pub database: Connection,
    /// The folder that holds the copy. It is the last field, so that the database is closed before the folder
    /// is deleted.
    pub folder: TempDir,
}

impl Copy {
    pub fn of_database(path: &Path) -> Result<Self, OpenError> {
        let (original, _) = open::inspect(path)?;
        open::check_pages(path, &original)?;
        let folder = temporary_folder()?;
        let copy = folder.path().join(DATABASE);
        write_copy(&original, &copy).map_err(|error| OpenError::unusable(folder.path(), error))?;
        let database =
            open::writer(&copy, Durability::Crash).map_err(|error| OpenError::damaged(path, error))?;
        Ok(Self { database, folder })
    }

    pub fn of_folder(original: &Path, progress: Progress) -> Result<Self, OpenError> {
        let path = original.join(DATABASE);
        let copy = if path.exists() { Self::of_database(&path)? } else { Self::empty()? };
        let faults = OldParts::of(original).add_to(&copy.database, copy.folder.path(), progress)?;
        match faults.into_iter().next() {
            Some(fault) => Err(fault),
            None => Ok(copy),
        }
    }

    fn empty() -> Result<Self, OpenError> {
        let folder = temporary_folder()?;
        let database = open::writer(&folder.path().join(DATABASE), Durability::Crash);
        Ok(Self { database: database.map_err(|error| OpenError::unusable(folder.path(), error))?, folder })
    }
}

fn temporary_folder() -> Result<TempDir, OpenError> {
    TempDir::with_prefix("computer-chess-").map_err(|error| OpenError::unusable(&std::env::temp_dir(), error))
}

/// Writes the database as it stands at one moment, while others go on writing to it. `path` is new or empty.
pub fn write_copy(database: &Connection, path: &Path) -> rusqlite::Result<()> {
    let name = path.to_str().ok_or_else(|| rusqlite::Error::InvalidPath(path.into()))?;
    database.execute("VACUUM INTO ?", [name]).map(drop)
}
