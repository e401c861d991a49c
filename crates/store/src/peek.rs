//! Reading a data folder of any format, beside whatever has it open. It changes nothing.

use std::path::{Path, PathBuf};

use game::{Game, GameId, MatchId, Round};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Error, Fault, RunRecord, open, read, runs::runs};

pub struct Peek {
    database: Connection,
    path: PathBuf,
}

pub struct ScoredGame {
    pub round: Round,
    pub id: GameId,
    pub outcome: String,
    /// Its length and its last position, which tell it from other games.
    pub end: (u32, String),
}

impl Peek {
    /// `None` if the folder has no database.
    pub fn open(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(open::DATABASE);
        if !path.exists() {
            return Ok(None);
        }
        let peek =
            Self { database: open::read_only(&path).map_err(|fault| unreadable(&path, fault.into()))?, path };
        let format: u32 =
            peek.read(|database| Ok(database.query_row("PRAGMA user_version", [], |row| row.get(0))?))?;
        if format as usize > open::MIGRATIONS.len() {
            return Err(Error::Unreadable(
                open::OpenError::Newer { path: peek.path, found: format.into() }.to_string(),
            ));
        }
        Ok(Some(peek))
    }

    /// Oldest first.
    pub fn runs(&self) -> Result<Vec<RunRecord>, Error> {
        self.read(|database| {
            if database.table_exists(None, "matches")? {
                runs(database, "TRUE ORDER BY seq", [])
            } else {
                Ok(Vec::new())
            }
        })
    }

    pub fn count_scored(&self, run: &MatchId) -> Result<u32, Error> {
        let count = "SELECT count(outcome) FROM match_games WHERE match = ?";
        self.read(|database| Ok(database.query_row(count, [&**run], |row| row.get(0))?))
    }

    /// In the order of the schedule.
    pub fn scored_games(&self, run: &MatchId) -> Result<Vec<ScoredGame>, Error> {
        let game = |row: &Row| {
            let (round, id) = (Round::numbered(row.get(0)?), row.get::<_, String>(1)?.into());
            Ok(ScoredGame { round, id, outcome: row.get(2)?, end: (row.get(3)?, row.get(4)?) })
        };
        let select = "SELECT number, game, outcome, plies, fen FROM match_games JOIN games ON games.id = game
            WHERE match = ? AND outcome IS NOT NULL ORDER BY number";
        self.read(|database| database.prepare_cached(select)?.query_and_then([&**run], game)?.collect())
    }

    /// The version of the model that answered for the run's first player, or for its second.
    pub fn model(&self, run: &MatchId, is_a: bool) -> Result<Option<String>, Error> {
        self.read(|database| {
            if !database.table_exists(None, "match_usage")? {
                return Ok(None);
            }
            let mut select =
                database.prepare_cached("SELECT model FROM match_usage WHERE match = ? AND is_a = ?")?;
            Ok(select.query_row(params![&**run, is_a], |row| row.get(0)).optional()?.flatten())
        })
    }

    pub fn game(&self, id: &GameId) -> Result<Game, Error> {
        let missing = || Fault::Record(format!("game {id} is missing"));
        self.read(|database| Ok(read::game(database, id.clone())?.ok_or_else(missing)?.game))
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, Error> {
        query(&self.database).map_err(|fault| unreadable(&self.path, fault))
    }
}

fn unreadable(path: &Path, fault: Fault) -> Error {
    Error::Unreadable(format!("{}: {fault}", path.display()))
}

/// Whether a server or a command has the folder open.
pub fn is_in_use(folder: &Path) -> bool {
    super::locks::is_held(&folder.join(super::locks::SERVER))
}
