//! Taking hold of the database, or leaving it untouched with a reason.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::{
    Durability, Progress, locks,
    migrations::{self, APPLICATION_ID, FORMAT, OldParts},
    read,
};

pub const DATABASE: &str = "games.sqlite";
/// The file that a process locks while it opens the folder, so that only one makes or converts the database.
const OPENING_LOCK: &str = "opening.lock";
/// Checking every page takes time in proportion to the file, so start-up does it only up to this size.
const WHOLLY_CHECKED_BYTES: u64 = 8 << 20;
/// How long a write waits for those of other processes. Only one that was suspended in a commit takes so long.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot use {}: {reason}; make it writable, or choose another --data-dir", path.display())]
    Unusable { path: PathBuf, reason: String },
    #[error("another server is using {}; stop it, or choose another --data-dir", .0.display())]
    InUse(PathBuf),
    #[error(
        "an older computer-chess is using {}, so the data folder cannot be converted yet; stop it, or let it finish",
        .0.display()
    )]
    InOlderUse(PathBuf),
    #[error(
        "{} has format {found}, from a newer computer-chess; this one reads up to format {FORMAT}, so upgrade it",
        path.display()
    )]
    Newer { path: PathBuf, found: usize },
    #[error(
        "{} is damaged or is not a computer-chess database ({reason}); it was left untouched: restore a backup, \
         or move it away to start afresh",
        path.display()
    )]
    Damaged { path: PathBuf, reason: String },
}

impl OpenError {
    pub(crate) fn unusable(path: &Path, reason: impl ToString) -> Self {
        Self::Unusable { path: path.into(), reason: reason.to_string() }
    }

    pub(crate) fn damaged(path: &Path, reason: impl ToString) -> Self {
        Self::Damaged { path: path.into(), reason: reason.to_string().replace('\n', " ") }
    }
}

/// A data folder that no other process is opening.
pub struct Opening<'a> {
    pub folder: &'a Path,
    _lock: File,
}

impl<'a> Opening<'a> {
    /// Takes the folder's opening lock, waiting for any other process that is opening the folder.
    pub fn of(folder: &'a Path) -> Result<Self, OpenError> {
        let lock = || {
            create_private_folder(folder)?;
            let file = File::create(folder.join(OPENING_LOCK))?;
            file.lock().map(|()| file)
        };
        Ok(Self { folder, _lock: lock().map_err(|error| OpenError::unusable(folder, error))? })
    }

    /// Checks the pages of a database that is small enough.
    pub fn check(&self) -> Result<(), OpenError> {
        let path = self.folder.join(DATABASE);
        match path.metadata() {
            Ok(file) if file.len() <= WHOLLY_CHECKED_BYTES => check_pages(&path, &inspect(&path)?.0),
            _ => Ok(()),
        }
    }

    /// The connection that writes, to a database that is up to date.
    pub fn writer(&self, durability: Durability, progress: Progress) -> Result<Connection, OpenError> {
        let path = self.folder.join(DATABASE);
        let format = if path.exists() { inspect(&path)?.1 } else { 0 };
        // A server of today's format takes its lock only once the database is up to date.
        if format < FORMAT && locks::is_held(&self.folder.join(locks::SERVER)) {
            return Err(OpenError::InOlderUse(self.folder.into()));
        }
        let old_parts = OldParts::of(self.folder);
        old_parts.check_unused()?;

        let unusable = |error: &dyn ToString| OpenError::unusable(self.folder, error.to_string());
        if !old_parts.is_empty() {
            let database = writer(&path, Durability::PowerCut).map_err(|error| unusable(&error))?;
            for fault in old_parts.add_to(&database, self.folder, progress)? {
                tracing::warn!("a run was left out of the conversion: {fault}");
            }
            let shelf = old_parts.move_away().map_err(|error| unusable(&error))?;
            tracing::info!(
                "the data folder was converted; its old files are in {}, which can be deleted",
                shelf.display()
            );
        }
        writer(&path, durability).map_err(|error| unusable(&error))
    }

    pub fn server_lock(&self) -> Result<File, OpenError> {
        let lock = locks::try_take(&self.folder.join(locks::SERVER));
        lock.map_err(|error| OpenError::unusable(self.folder, error))?
            .ok_or_else(|| OpenError::InUse(self.folder.into()))
    }
}

pub fn read_only(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(path, flags)?;
    database.busy_timeout(LONGEST_WAIT)?;

    // SQLite reads beside a log, which it cannot make in a read-only folder. With no log there, nothing is writing.
    let probe = database.query_row("PRAGMA schema_version", [], |_| Ok(()));
    let lacks_log = probe.is_err_and(|error| {
        matches!(error.sqlite_error_code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
    });
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    if lacks_log && !Path::new(&log).exists() {
        let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        return Connection::open_with_flags(
            format!("file:{name}?immutable=1"),
            flags | OpenFlags::SQLITE_OPEN_URI,
        );
    }
    Ok(database)
}

/// Opens a database of ours for reading, and gives its format, which is 0 if it is empty. Nothing is changed.
pub fn inspect(path: &Path) -> Result<(Connection, usize), OpenError> {
    let damaged = |error: rusqlite::Error| OpenError::damaged(path, error);
    let database = read_only(path).map_err(damaged)?;
    let number = |sql| database.query_row(sql, [], |row| row.get::<_, i64>(0)).map_err(damaged);
    let format = usize::try_from(number("PRAGMA user_version")?).unwrap_or(0);

    if format == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0 {
        return Ok((database, 0));
    }
    if number("PRAGMA application_id")? != i64::from(APPLICATION_ID) || format == 0 {
        return Err(OpenError::damaged(path, "its header is another program's"));
    }
    if format > FORMAT {
        return Err(OpenError::Newer { path: path.into(), found: format });
    }
    read::settings(&database).map_err(|fault| OpenError::damaged(path, fault))?;
    Ok((database, format))
}

pub fn check_pages(path: &Path, database: &Connection) -> Result<(), OpenError> {
    match database.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0)) {
        Ok(verdict) if verdict == "ok" => Ok(()),
        Ok(verdict) => Err(OpenError::damaged(path, verdict)),
        Err(error) => Err(OpenError::damaged(path, error)),
    }
}

/// Opens the database for writing, and makes or migrates it.
pub fn writer(path: &Path, durability: Durability) -> rusqlite_migration::Result<Connection> {
    let mut database = Connection::open(path)?;
    database.busy_timeout(LONGEST_WAIT)?;
    // A transaction that began by reading could not wait for another process's write, and would fail at once.
    database.set_transaction_behavior(TransactionBehavior::Immediate);
    database.pragma_update(None, "journal_mode", "WAL")?;
    let outlasts_power_cut = durability == Durability::PowerCut;
    database.pragma_update(None, "synchronous", if outlasts_power_cut { "FULL" } else { "NORMAL" })?;
    // On macOS a plain sync leaves the data in the drive's cache. Elsewhere this changes nothing.
    database.pragma_update(None, "fullfsync", outlasts_power_cut)?;
    // Filing events would otherwise need a writable temporary folder.
    database.pragma_update(None, "temp_store", "MEMORY")?;
    migrations::migrate(&mut database)?;
    Ok(database)
}

/// A new data folder is for its owner alone, since it will hold private reasoning and the players' addresses.
fn create_private_folder(folder: &Path) -> std::io::Result<()> {
    if let Some(parent) = folder.parent() {
        fs::create_dir_all(parent)?;
    }
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
