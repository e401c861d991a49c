//! Who holds what in a data folder. The system frees each of these locks when its process dies.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use game::MatchId;

/// A server holds this file for as long as it runs.
pub const SERVER: &str = "games.lock";
const RUNS: &str = "locks";

/// Only the holder of a run's lock plays that run, or writes to its games.
#[derive(Debug)]
pub struct RunLock {
    _file: File,
}

impl RunLock {
    /// Takes the run's lock, or gives `None` if this process or another holds it.
    pub fn take(folder: &Path, run: &MatchId) -> io::Result<Option<Self>> {
        fs::create_dir_all(folder.join(RUNS))?;
        Ok(try_take(&run_file(folder, run))?.map(|file| Self { _file: file }))
    }

    /// Whether any process holds the run's lock. Asking holds the lock for an instant, so whoever wants to take
    /// it must try more than once.
    pub fn is_held(folder: &Path, run: &MatchId) -> bool {
        is_held(&run_file(folder, run))
    }
}

/// The path of a run's lock file. The file is never deleted: two processes could then lock two files of the same name.
fn run_file(folder: &Path, run: &MatchId) -> PathBuf {
    folder.join(RUNS).join(&**run)
}

pub fn try_take(path: &Path) -> io::Result<Option<File>> {
    let file = File::create(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

pub fn is_held(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
