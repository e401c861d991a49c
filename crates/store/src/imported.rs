//! Games that came as PGN from any tool. What is JSON here is the lab's to read.

use game::GameId;
use rusqlite::{Connection, OptionalExtension, Row};

use super::{DatabaseError, Error, Reader};

/// An imported game, but for its PGN.
#[derive(Debug, Clone)]
pub struct ImportedGame {
    pub pool: String,
    pub id: GameId,
    pub summary: String,
}

impl ImportedGame {
    /// The most games that one transaction holds, since other processes cannot write during it.
    pub const AT_A_TIME: usize = 1000;

    /// Stores the game unless it is there already. Gives 1 if it is new, and else 0.
    pub(crate) fn write(&self, database: &Connection, pgn: &str) -> Result<usize, DatabaseError> {
        let mut insert = database.prepare_cached(
            "INSERT OR IGNORE INTO imported_games (pool, id, summary, pgn) VALUES (?, ?, ?, ?)",
        )?;
        Ok(insert.execute([&self.pool, &*self.id, &self.summary, pgn])?)
    }

    pub(crate) fn delete(&self, database: &Connection) -> Result<(), DatabaseError> {
        let mut delete = database.prepare_cached("DELETE FROM imported_games WHERE pool = ? AND id = ?")?;
        delete.execute([&self.pool, &*self.id])?;
        Ok(())
    }

    pub(crate) fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            pool: row.get("pool")?,
            id: row.get::<_, String>("id")?.into(),
            summary: row.get("summary")?,
        })
    }
}

impl Reader {
    /// Every imported game, in the order in which they came to this folder.
    pub fn imported_games(&self) -> Result<Vec<ImportedGame>, Error> {
        self.read(|database| {
            let mut select =
                database.prepare_cached("SELECT pool, id, summary FROM imported_games ORDER BY seq")?;
            Ok(select.query_map([], ImportedGame::read)?.collect::<Result<_, _>>()?)
        })
    }

    pub fn imported_pgn(&self, id: &GameId) -> Result<Option<String>, Error> {
        self.read(|database| {
            let mut select = database.prepare_cached("SELECT pgn FROM imported_games WHERE id = ?")?;
            Ok(select.query_row([&**id], |row| row.get(0)).optional()?)
        })
    }
}
