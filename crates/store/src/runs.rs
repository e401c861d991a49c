//! Runs and reviews. What is JSON here is the lab's to read.

use std::{
    collections::BTreeMap,
    fs::{File, TryLockError},
    path::Path,
};

use game::{GameId, MatchId, Moment, Round};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Change, Error, Fault, Hashes, Store, open};

#[derive(Debug, Clone)]
pub struct RunRecord {
    pub id: MatchId,
    pub created: Moment,
    pub status: String,
    pub config: String,
    pub key_hashes: Hashes,
    pub identities: Option<String>,
    pub stopped: Option<String>,
}

#[derive(Debug, Clone)]
pub struct RunGame {
    pub id: GameId,
    /// `None` while it is played, and for good if the run ended first.
    pub outcome: Option<String>,
    /// In which of an agent's slots it is played.
    pub slot: u32,
}

#[derive(Debug, Clone)]
pub enum RunChange {
    Run(RunRecord),
    Game(MatchId, Round, RunGame),
    Review(GameId, String),
}

impl From<RunChange> for Change {
    fn from(change: RunChange) -> Self {
        Self::Run(change.into())
    }
}

impl RunChange {
    pub(super) fn write(&self, database: &Connection) -> Result<(), Fault> {
        match self {
            Self::Run(RunRecord { id, created, status, config, key_hashes, identities, stopped }) => database.execute(
                "INSERT INTO matches VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7)
                 ON CONFLICT (id) DO UPDATE SET status = ?3, terms = ?4, key_hashes = ?5, identities = ?6, stopped = ?7",
                params![&**id, created.0 as i64, status, config, serde_json::to_string(key_hashes)?, identities, stopped],
            ),
            Self::Game(id, round, game) => {
                let mut replace = database.prepare_cached("REPLACE INTO match_games VALUES (?, ?, ?, ?, ?)")?;
                replace.execute(params![&**id, round.number(), &*game.id, game.outcome, game.slot])
            }
            Self::Review(game, review) => database.execute("REPLACE INTO reviews VALUES (?, ?)", params![&**game, review]),
        }?;
        Ok(())
    }
}

impl Store {
    pub async fn load_run(&self, id: MatchId) -> Result<Option<RunRecord>, Error> {
        Ok(self.read(move |database| runs(database, "id = ?", [&*id])).await?.pop())
    }

    pub async fn first_run(&self) -> Result<Option<RunRecord>, Error> {
        Ok(self.read(|database| runs(database, "TRUE ORDER BY seq LIMIT 1", [])).await?.pop())
    }

    pub async fn unfinished_runs(&self) -> Result<Vec<RunRecord>, Error> {
        self.read(|database| runs(database, "status = 'running'", [])).await
    }

    /// Newest first.
    pub async fn list_runs(&self, before: Option<MatchId>, limit: u32) -> Result<Vec<RunRecord>, Error> {
        let older = "?1 IS NULL OR seq < (SELECT seq FROM matches WHERE id = ?1) ORDER BY seq DESC LIMIT ?2";
        self.read(move |database| runs(database, older, params![before.as_deref(), limit])).await
    }

    pub async fn games_of_run(&self, id: MatchId) -> Result<BTreeMap<Round, RunGame>, Error> {
        let game = |row: &Row| {
            Ok((
                Round::numbered(row.get("number")?),
                RunGame {
                    id: row.get::<_, String>("game")?.into(),
                    outcome: row.get("outcome")?,
                    slot: row.get("slot")?,
                },
            ))
        };
        self.read(move |database| {
            database
                .prepare_cached("SELECT * FROM match_games WHERE match = ?")?
                .query_and_then([&*id], game)?
                .collect()
        })
        .await
    }

    pub async fn load_review(&self, game: GameId) -> Result<Option<String>, Error> {
        self.read(move |database| {
            Ok(database
                .query_row("SELECT body FROM reviews WHERE game = ?", [&*game], |row| row.get(0))
                .optional()?)
        })
        .await
    }
}

/// The runs in a folder, each with its count of scored games. It changes nothing, and works beside the folder's server.
pub fn peek_runs(folder: &Path) -> Result<Vec<(RunRecord, u32)>, Error> {
    let path = folder.join(open::DATABASE);
    let peek = || {
        let database = open::read_only(&path)?;
        if !database.table_exists(None, "matches")? {
            return Ok(Vec::new());
        }
        let mut count = database.prepare("SELECT count(outcome) FROM match_games WHERE match = ?")?;
        let with_count =
            |run: RunRecord| Ok::<_, Fault>((run.clone(), count.query_row([&*run.id], |row| row.get(0))?));
        runs(&database, "TRUE", [])?.into_iter().map(with_count).collect()
    };
    if !path.exists() {
        return Ok(Vec::new());
    }
    peek().map_err(|fault: Fault| Error::Unreadable(format!("{}: {fault}", path.display())))
}

/// Whether a server or a command has the folder open.
pub fn is_in_use(folder: &Path) -> bool {
    File::open(folder.join(open::LOCK))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn runs(database: &Connection, test: &str, values: impl rusqlite::Params) -> Result<Vec<RunRecord>, Fault> {
    let record = |row: &Row| {
        let text = |column| row.get::<_, String>(column);
        Ok(RunRecord {
            id: text("id")?.into(),
            created: Moment(row.get::<_, i64>("created_ms")?.unsigned_abs()),
            status: text("status")?,
            config: text("terms")?,
            key_hashes: serde_json::from_str(&text("key_hashes")?)?,
            // A folder that is only peeked at may be of a format without these.
            identities: text("identities").ok(),
            stopped: text("stopped").ok(),
        })
    };
    database
        .prepare_cached(&format!("SELECT * FROM matches WHERE {test}"))?
        .query_and_then(values, record)?
        .collect()
}
