//! Taking hold of the database, or leaving it untouched with a reason.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::{Durability, Fault, RecoveredState, locks, read};

pub const DATABASE: &str = "games.sqlite";
/// "CChs" in the file's header tells our databases from other programs'.
const APPLICATION_ID: i32 = 0x4343_6873;
/// A format's number is its place in this list. A released entry never changes.
pub const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
    include_str!("migrations/4.sql"),
    include_str!("migrations/5.sql"),
    include_str!("migrations/6.sql"),
    include_str!("migrations/7.sql"),
    include_str!("migrations/8.sql"),
    include_str!("migrations/9.sql"),
];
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
        "{} has format {found}, from a newer computer-chess; this one reads up to format {}, so upgrade it",
        path.display(),
        MIGRATIONS.len()
    )]
    Newer { path: PathBuf, found: i64 },
    #[error(
        "{} is damaged or is not a computer-chess database ({reason}); it was left untouched: restore a backup, \
         or move it away to start afresh",
        path.display()
    )]
    Damaged { path: PathBuf, reason: String },
}

pub struct Opened {
    pub lock: File,
    pub reader: Connection,
    pub writer: Connection,
    pub recovered: RecoveredState,
}

pub fn open(folder: &Path, durability: Durability) -> Result<Opened, OpenError> {
    let path = folder.join(DATABASE);
    let unusable =
        |reason: &dyn ToString| OpenError::Unusable { path: folder.into(), reason: reason.to_string() };
    let lock = fs::create_dir_all(folder).and_then(|()| locks::try_take(&folder.join(locks::SERVER)));
    let lock = lock.map_err(|error| unusable(&error))?.ok_or_else(|| OpenError::InUse(folder.into()))?;
    let recovered = match path.metadata() {
        Ok(file) => inspect(&path, file.len() <= WHOLLY_CHECKED_BYTES)?,
        Err(_) => RecoveredState::default(),
    };
    let writer = migrate(&path, durability).map_err(|error| unusable(&error))?;
    let reader = read_only(&path).map_err(|error| unusable(&error))?;
    Ok(Opened { lock, reader, writer, recovered })
}

pub fn read_only(path: &Path) -> rusqlite::Result<Connection> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    database.busy_timeout(LONGEST_WAIT)?;
    Ok(database)
}

fn damaged(path: &Path, reason: &dyn ToString) -> OpenError {
    OpenError::Damaged { path: path.into(), reason: reason.to_string().replace('\n', " ") }
}

/// Comes before any migration, so that a file which is refused has not been changed.
fn inspect(path: &Path, wholly: bool) -> Result<RecoveredState, OpenError> {
    let unreadable = |error: rusqlite::Error| damaged(path, &Fault::from(error));
    let database = read_only(path).map_err(unreadable)?;
    let number = |sql| database.query_row(sql, [], |row| row.get::<_, i64>(0)).map_err(unreadable);
    let format = number("PRAGMA user_version")?;
    if format == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0 {
        return Ok(RecoveredState::default());
    }
    if number("PRAGMA application_id")? != i64::from(APPLICATION_ID) || format < 1 {
        return Err(damaged(path, &"its header is another program's"));
    }
    if format > MIGRATIONS.len() as i64 {
        return Err(OpenError::Newer { path: path.into(), found: format });
    }
    if wholly {
        let verdict: String =
            database.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)).map_err(unreadable)?;
        if verdict != "ok" {
            return Err(damaged(path, &verdict));
        }
    }
    read::recovered(&database).map_err(|fault| damaged(path, &fault))
}

fn migrate(path: &Path, durability: Durability) -> rusqlite_migration::Result<Connection> {
    let mut database = Connection::open(path)?;
    database.busy_timeout(LONGEST_WAIT)?;
    // A transaction that began by reading could not wait for another process's write, and would fail at once.
    database.set_transaction_behavior(TransactionBehavior::Immediate);
    database.pragma_update(None, "journal_mode", "WAL")?;
    database.pragma_update(
        None,
        "synchronous",
        if durability == Durability::PowerCut { "FULL" } else { "NORMAL" },
    )?;
    // On macOS a plain sync leaves the data in the drive's cache. Elsewhere this changes nothing.
    database.pragma_update(None, "fullfsync", durability == Durability::PowerCut)?;
    // Filing events would otherwise need a writable temporary folder.
    database.pragma_update(None, "temp_store", "MEMORY")?;
    let stamped = |sql| {
        M::up_with_hook(sql, |step: &rusqlite::Transaction| {
            Ok(step.pragma_update(None, "application_id", APPLICATION_ID)?)
        })
    };
    Migrations::from_iter(MIGRATIONS.iter().copied().map(stamped)).to_latest(&mut database)?;
    Ok(database)
}
