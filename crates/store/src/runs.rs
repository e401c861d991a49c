//! Runs and reviews. What is JSON here is the lab's to read.

use std::collections::BTreeMap;

use game::{GameId, MatchId, Moment, Round};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Change, Error, Fault, Hashes, Store};

#[derive(Debug, Clone)]
pub struct RunRecord {
    pub id: MatchId,
    pub created: Moment,
    pub status: String,
    pub config: String,
    pub key_hashes: Hashes,
    pub identities: Option<String>,
    pub stopped: Option<String>,
    /// Of which it is a pairing.
    pub tournament: Option<MatchId>,
}

impl RunRecord {
    /// Its tournament's id, or else its own.
    pub fn group(&self) -> &MatchId {
        self.tournament.as_ref().unwrap_or(&self.id)
    }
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
            Self::Run(RunRecord { id, created, status, config, key_hashes, identities, stopped, tournament }) => database.execute(
                "INSERT INTO matches VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
                 ON CONFLICT (id) DO UPDATE SET status = ?3, terms = ?4, key_hashes = ?5, identities = ?6, stopped = ?7",
                params![&**id, created.0 as i64, status, config, serde_json::to_string(key_hashes)?, identities, stopped, tournament.as_deref()],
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
    /// The match with this id, or the pairings of the tournament.
    pub async fn load_runs(&self, id: MatchId) -> Result<Vec<RunRecord>, Error> {
        self.read(move |database| runs(database, "id = ?1 OR tournament = ?1 ORDER BY seq", [&*id])).await
    }

    pub async fn first_run(&self) -> Result<Option<RunRecord>, Error> {
        Ok(self.read(|database| runs(database, "TRUE ORDER BY seq LIMIT 1", [])).await?.pop())
    }

    pub async fn unfinished_runs(&self) -> Result<Vec<RunRecord>, Error> {
        self.read(|database| runs(database, "status = 'running'", [])).await
    }

    /// Newest first. A tournament's first pairing stands for all of them.
    pub async fn list_runs(&self, before: Option<MatchId>, limit: u32) -> Result<Vec<RunRecord>, Error> {
        let older = "(?1 IS NULL OR seq < (SELECT min(seq) FROM matches WHERE id = ?1 OR tournament = ?1))
            AND NOT EXISTS (SELECT 1 FROM matches AS other WHERE other.tournament = matches.tournament AND other.seq < matches.seq)
            ORDER BY seq DESC LIMIT ?2";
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

pub(super) fn runs(
    database: &Connection,
    test: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<RunRecord>, Fault> {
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
            tournament: text("tournament").ok().map(MatchId::from),
        })
    };
    database
        .prepare_cached(&format!("SELECT * FROM matches WHERE {test}"))?
        .query_and_then(values, record)?
        .collect()
}
