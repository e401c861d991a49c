//! Matches and reviews.

use std::collections::BTreeMap;

use app::{
    game::{Moment, Round},
    wire::{ApiError, GameId, Review},
};
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde_json::{from_str, to_string};

use super::{Change, Fault, Store, format::word};
use crate::{
    lab::{Holder, MatchId, MatchStatus, Outcome, Terms},
    table::Keys,
};

#[derive(Debug, Clone)]
pub struct MatchRecord {
    pub id: MatchId,
    pub created: Moment,
    pub status: MatchStatus,
    pub terms: Terms,
    pub keys: Keys<Holder>,
    pub games: BTreeMap<Round, MatchGame>,
}

#[derive(Debug, Clone)]
pub struct MatchGame {
    pub id: GameId,
    /// `None` while it is played, and for good if the match ended first.
    pub outcome: Option<Outcome>,
}

#[derive(Debug, Clone)]
pub enum LabChange {
    /// All but its games.
    Match(Box<MatchRecord>),
    Concluded(MatchId, MatchStatus),
    Game(MatchId, Round, MatchGame),
    Review(GameId, Review),
}

impl From<LabChange> for Change {
    fn from(change: LabChange) -> Self {
        Self::Lab(change.into())
    }
}

impl LabChange {
    pub(super) fn write(&self, database: &Connection) -> Result<(), Fault> {
        match self {
            Self::Match(record) => {
                let MatchRecord { id, created, status, terms, keys, .. } = &**record;
                let hashes: BTreeMap<_, _> = keys.hashes().collect();
                database.execute(
                    "INSERT INTO matches VALUES (NULL, ?1, ?2, ?3, ?4, ?5)
                     ON CONFLICT (id) DO UPDATE SET status = ?3, terms = ?4, key_hashes = ?5",
                    params![&**id, created.0 as i64, status.as_str(), to_string(terms)?, to_string(&hashes)?],
                )
            }
            Self::Concluded(id, status) => {
                database.execute("UPDATE matches SET status = ? WHERE id = ?", [status.as_str(), id])
            }
            Self::Game(id, round, game) => {
                let outcome = game.outcome.as_ref().map(to_string).transpose()?;
                let mut replace = database.prepare_cached("REPLACE INTO match_games VALUES (?, ?, ?, ?)")?;
                replace.execute(params![&**id, round.number(), &*game.id, outcome])
            }
            Self::Review(game, review) => {
                database.execute("REPLACE INTO reviews VALUES (?, ?)", params![&**game, to_string(review)?])
            }
        }?;
        Ok(())
    }
}

impl Store {
    pub async fn load_match(&self, id: MatchId) -> Result<Option<MatchRecord>, ApiError> {
        Ok(self.read(move |database| matches(database, "id = ?", [&*id])).await?.pop())
    }

    pub async fn running_matches(&self) -> Result<Vec<MatchRecord>, ApiError> {
        self.read(|database| matches(database, "status = 'running'", [])).await
    }

    /// Newest first.
    pub async fn list_matches(
        &self,
        before: Option<MatchId>,
        limit: u32,
    ) -> Result<Vec<MatchRecord>, ApiError> {
        let older = "?1 IS NULL OR seq < (SELECT seq FROM matches WHERE id = ?1) ORDER BY seq DESC LIMIT ?2";
        self.read(move |database| matches(database, older, params![before.as_deref(), limit])).await
    }

    pub async fn load_review(&self, game: GameId) -> Result<Option<Review>, ApiError> {
        self.read(move |database| {
            let body =
                database.query_row("SELECT body FROM reviews WHERE game = ?", [&*game], |row| row.get(0));
            Ok(body.optional()?.map(|body: String| from_str(&body)).transpose()?)
        })
        .await
    }
}

fn matches(
    database: &Connection,
    test: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<MatchRecord>, Fault> {
    let record = |row: &Row| {
        let text = |column| row.get::<_, String>(column);
        let id = MatchId::from(text("id")?);
        Ok(MatchRecord {
            created: Moment(row.get::<_, i64>("created_ms")?.unsigned_abs()),
            status: word(&text("status")?)?,
            terms: from_str(&text("terms")?)?,
            keys: from_str::<BTreeMap<_, _>>(&text("key_hashes")?)?.into_iter().collect(),
            games: games(database, &id)?,
            id,
        })
    };
    database
        .prepare_cached(&format!("SELECT * FROM matches WHERE {test}"))?
        .query_and_then(values, record)?
        .collect()
}

fn games(database: &Connection, id: &str) -> Result<BTreeMap<Round, MatchGame>, Fault> {
    let game = |row: &Row| {
        let outcome = row.get::<_, Option<String>>("outcome")?.as_deref().map(from_str).transpose()?;
        Ok((
            Round::numbered(row.get("number")?),
            MatchGame { id: row.get::<_, String>("game")?.into(), outcome },
        ))
    };
    database
        .prepare_cached("SELECT * FROM match_games WHERE match = ?")?
        .query_and_then([id], game)?
        .collect()
}
