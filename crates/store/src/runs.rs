//! Runs and their games. What is JSON here is the lab's to read.

use std::collections::BTreeMap;

use game::{GameId, MatchId, MatchStatus, Moment, Round, keywords};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Change, DatabaseError, Error, Hashes, ImportedGame, Reader, RunLock, format::word};

keywords! {
    /// Who played a run last.
    pub enum Keeper {
        /// A server goes on with its own unfinished runs when it starts.
        Server = "server",
        Command = "command",
        /// The run was imported, so its players may name anyone's programs and addresses.
        Elsewhere = "elsewhere",
    }
}

keywords! {
    pub enum Listing {
        Shown = "shown",
        Removed = "removed",
        /// The run only serves other runs, as the measurement of a rung does.
        Aside = "aside",
    }
}

#[derive(Debug, Clone)]
pub struct RunRecord {
    pub id: MatchId,
    pub created: Moment,
    pub status: MatchStatus,
    pub stopped: Option<String>,
    pub config: String,
    pub versions: String,
    pub key_hashes: Hashes,
    pub keeper: Keeper,
    /// The ids of the run's pairings, in the order of its format.
    pub pairings: Vec<MatchId>,
    /// The store keeps `listing`, `played_games` and `revision`, so writing a record that exists leaves them as
    /// they are.
    pub listing: Listing,
    pub played_games: u32,
    pub revision: i64,
}

#[derive(Debug, Clone)]
pub struct RunGame {
    pub id: GameId,
    /// The game's outcome as JSON, or `None` until the game has been scored.
    pub outcome: Option<String>,
    /// In which of an agent's slots the game is played.
    pub slot: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Revision(String);

pub struct ScoredGame {
    pub round: Round,
    pub id: GameId,
    pub outcome: String,
    /// The game's length and its last position, which tell it from other games.
    pub end: (u32, String),
}

#[derive(Debug, Clone)]
pub enum RunChange {
    /// Adds or updates a run, and forgets any request to stop it.
    Run(RunRecord),
    /// Adds or updates a game of the pairing with this id.
    Game(MatchId, Round, RunGame),
    /// Asks the owner of a run to stop it, for this cause.
    RequestStop(MatchId, String),
    List(MatchId, Listing),
    /// Keeps a material: its name, and its body.
    Material(String, String),
    Review(GameId, String),
    /// Imports a game, with its PGN.
    Import(ImportedGame, String),
    UndoImport(ImportedGame),
}

impl From<RunChange> for Change {
    fn from(change: RunChange) -> Self {
        Self::Run(change.into())
    }
}

impl RunChange {
    pub(super) fn write(&self, database: &Connection) -> Result<(), DatabaseError> {
        match self {
            Self::Run(record) => return record.write(database),
            Self::Game(pairing, round, game) => return game.write(database, pairing, *round),
            Self::Import(game, pgn) => return game.write(database, pgn).map(drop),
            Self::UndoImport(game) => return game.delete(database),
            Self::RequestStop(id, cause) => database.execute(
                "UPDATE runs SET stop_request = ? WHERE id = ? AND status = 'running'",
                params![cause, &**id],
            ),
            Self::List(id, listing) => database.execute(
                "UPDATE runs SET listing = ?, revision = revision + 1 WHERE id = ?",
                params![listing.as_str(), &**id],
            ),
            Self::Material(name, body) => {
                database.execute("REPLACE INTO materials VALUES (?, ?)", [name, body])
            }
            Self::Review(game, review) => {
                database.execute("REPLACE INTO reviews VALUES (?, ?)", params![&**game, review])
            }
        }?;
        Ok(())
    }
}

impl RunRecord {
    pub(crate) fn write(&self, database: &Connection) -> Result<(), DatabaseError> {
        let mut upsert = database.prepare_cached(
            "INSERT INTO runs (id, created_ms, status, stopped, config, versions, key_hashes, keeper, listing)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
             ON CONFLICT (id) DO UPDATE SET status = ?3, stopped = ?4, config = ?5, versions = ?6, key_hashes = ?7,
                 keeper = ?8, stop_request = NULL, revision = revision + 1",
        )?;
        upsert.execute(params![
            &*self.id,
            self.created.0 as i64,
            self.status.as_str(),
            self.stopped,
            self.config,
            self.versions,
            serde_json::to_string(&self.key_hashes)?,
            self.keeper.as_str(),
            self.listing.as_str(),
        ])?;
        let mut insert = database.prepare_cached("INSERT OR IGNORE INTO pairings (id, run) VALUES (?, ?)")?;
        for pairing in &self.pairings {
            insert.execute([&**pairing, &*self.id])?;
        }
        Ok(())
    }

    fn read(database: &Connection, row: &Row) -> Result<Self, DatabaseError> {
        let text = |column| row.get::<_, String>(column);
        let mut select = database.prepare_cached("SELECT id FROM pairings WHERE run = ? ORDER BY seq")?;
        let pairings = select.query_map([text("id")?], |row| row.get::<_, String>(0).map(MatchId::from))?;
        Ok(Self {
            id: text("id")?.into(),
            created: Moment(row.get::<_, i64>("created_ms")?.unsigned_abs()),
            status: word(&text("status")?)?,
            stopped: row.get("stopped")?,
            config: text("config")?,
            versions: text("versions")?,
            key_hashes: serde_json::from_str(&text("key_hashes")?)?,
            keeper: word(&text("keeper")?)?,
            pairings: pairings.collect::<Result<_, _>>()?,
            listing: word(&text("listing")?)?,
            played_games: row.get("played_games")?,
            revision: row.get("revision")?,
        })
    }
}

impl RunGame {
    /// Adds or updates the game of a round. A game that has its outcome stays as it is, so none is counted twice.
    pub(crate) fn write(
        &self,
        database: &Connection,
        pairing: &MatchId,
        round: Round,
    ) -> Result<(), DatabaseError> {
        let mut upsert = database.prepare_cached(
            "INSERT INTO match_games VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET game = ?3, outcome = ?4, slot = ?5 WHERE outcome IS NULL",
        )?;
        let written =
            upsert.execute(params![&**pairing, round.number(), &*self.id, self.outcome, self.slot])?;
        if written > 0 {
            let mut count = database.prepare_cached(
                "UPDATE runs SET played_games = played_games + ?, revision = revision + 1
                 WHERE id = (SELECT run FROM pairings WHERE id = ?)",
            )?;
            count.execute(params![self.outcome.is_some(), &**pairing])?;
        }
        Ok(())
    }
}

impl Reader {
    /// The run that has this id, or a pairing with it.
    pub fn run(&self, id: &MatchId) -> Result<Option<RunRecord>, Error> {
        self.read(|database| run(database, id))
    }

    /// Up to `most` of the runs that are shown and are older than `before`, newest first.
    pub fn shown_runs(&self, before: Option<&MatchId>, most: u32) -> Result<Vec<RunRecord>, Error> {
        const NEWEST_FIRST: &str = "listing = 'shown' ORDER BY created_ms DESC, seq DESC LIMIT ?";
        self.read(|database| match before {
            None => runs(database, NEWEST_FIRST, [most]),
            Some(id) => {
                let is_older = "(created_ms, seq) < (SELECT created_ms, seq FROM runs WHERE id = ?)";
                runs(database, &format!("{is_older} AND {NEWEST_FIRST}"), params![&**id, most])
            }
        })
    }

    /// The runs that are shown or removed, in the order in which they came to this folder.
    pub fn runs_by_arrival(&self) -> Result<Vec<RunRecord>, Error> {
        self.read(|database| runs(database, "listing != 'aside' ORDER BY seq", []))
    }

    /// A value that changes whenever anything that a leaderboard is made from does.
    pub fn results_revision(&self) -> Result<Revision, Error> {
        const SELECT: &str = "SELECT concat_ws(' ', count(*), total(revision),
            (SELECT max(rowid) FROM materials),
            (SELECT count(*) FROM imported_games),
            (SELECT max(seq) FROM imported_games)) FROM runs";
        let revision = |row: &Row| row.get(0).map(Revision);
        self.read(|database| Ok(database.prepare_cached(SELECT)?.query_row([], revision)?))
    }

    /// How many games of a pairing were begun, and have no outcome.
    pub fn unscored_games(&self, pairing: &MatchId) -> Result<u32, Error> {
        const SELECT: &str = "SELECT count(*) FROM match_games WHERE match = ? AND outcome IS NULL";
        self.read(|database| {
            Ok(database.prepare_cached(SELECT)?.query_row([&**pairing], |row| row.get(0))?)
        })
    }

    /// The runs that a server was playing when it ended.
    pub fn runs_left_by_server(&self) -> Result<Vec<RunRecord>, Error> {
        self.read(|database| {
            runs(database, "status = 'running' AND keeper = 'server' AND listing = 'shown'", [])
        })
    }

    /// Each run that is asked to stop, with the cause.
    pub fn stop_requests(&self) -> Result<Vec<(MatchId, String)>, Error> {
        self.read(|database| {
            let mut select = database
                .prepare_cached("SELECT id, stop_request FROM runs WHERE stop_request IS NOT NULL")?;
            let requests = select.query_map([], |row| Ok((row.get::<_, String>(0)?.into(), row.get(1)?)))?;
            Ok(requests.collect::<Result<_, _>>()?)
        })
    }

    /// Whether some process holds the run's lock.
    pub fn is_live(&self, run: &MatchId) -> bool {
        RunLock::is_held(self.folder(), run)
    }

    pub fn games_of(&self, pairing: &MatchId) -> Result<BTreeMap<Round, RunGame>, Error> {
        self.read(|database| games_of(database, pairing))
    }

    /// A pairing's scored games, in the order of the schedule.
    pub fn scored_games(&self, pairing: &MatchId) -> Result<Vec<ScoredGame>, Error> {
        let game = |row: &Row| {
            Ok(ScoredGame {
                round: Round::numbered(row.get(0)?),
                id: row.get::<_, String>(1)?.into(),
                outcome: row.get(2)?,
                end: (row.get(3)?, row.get(4)?),
            })
        };
        let select = "SELECT number, game, outcome, plies, fen FROM match_games JOIN games ON games.id = game
            WHERE match = ? AND outcome IS NOT NULL ORDER BY number";
        self.read(|database| database.prepare_cached(select)?.query_and_then([&**pairing], game)?.collect())
    }

    pub fn material(&self, name: &str) -> Result<Option<String>, Error> {
        self.text("SELECT body FROM materials WHERE name = ?", name)
    }

    /// The body of each material whose name begins with `prefix`.
    pub fn materials(&self, prefix: &str) -> Result<Vec<String>, Error> {
        self.read(|database| {
            let mut select = database
                .prepare_cached("SELECT body FROM materials WHERE name BETWEEN ?1 AND ?1 || x'ff'")?;
            Ok(select.query_map([prefix], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    pub fn review(&self, game: &GameId) -> Result<Option<String>, Error> {
        self.text("SELECT body FROM reviews WHERE game = ?", game)
    }

    fn text(&self, select: &str, key: &str) -> Result<Option<String>, Error> {
        self.read(|database| {
            Ok(database.prepare_cached(select)?.query_row([key], |row| row.get(0)).optional()?)
        })
    }
}

pub(crate) fn run(database: &Connection, id: &MatchId) -> Result<Option<RunRecord>, DatabaseError> {
    Ok(runs(database, "id = coalesce((SELECT run FROM pairings WHERE id = ?1), ?1)", [&**id])?.pop())
}

pub(crate) fn runs(
    database: &Connection,
    test: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<RunRecord>, DatabaseError> {
    let mut select = database.prepare_cached(&format!("SELECT * FROM runs WHERE {test}"))?;
    select.query_and_then(values, |row| RunRecord::read(database, row))?.collect()
}

pub(crate) fn games_of(
    database: &Connection,
    pairing: &MatchId,
) -> Result<BTreeMap<Round, RunGame>, DatabaseError> {
    let game = |row: &Row| {
        let game = RunGame { id: row.get::<_, String>(1)?.into(), outcome: row.get(2)?, slot: row.get(3)? };
        Ok((Round::numbered(row.get(0)?), game))
    };
    let mut select =
        database.prepare_cached("SELECT number, game, outcome, slot FROM match_games WHERE match = ?")?;
    select.query_and_then([&**pairing], game)?.collect()
}
