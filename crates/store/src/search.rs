//! Finding games by any part of what the archive shows of their players.

use rusqlite::{Connection, functions::FunctionFlags};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// In SQL, the names and kinds of a game's players with their levels and rungs, folded.
pub const SHOWN_PLAYERS: &str = "fold(players
    || iif(white_type = 'engine', 'level' || white_level || char(10), '')
    || iif(black_type = 'engine', 'level' || black_level || char(10), '')
    || iif(white_type = 'sparring', replace(white_player, 'sparring:', 'rung') || char(10), '')
    || iif(black_type = 'sparring', replace(black_player, 'sparring:', 'rung'), ''))";

/// Without accents, spaces and hyphens: the page writes "Müller" and "GNU Chess", and people type "muller" and "gnuchess".
pub fn fold(text: &str) -> String {
    text.nfd().filter(|&symbol| !is_combining_mark(symbol) && !matches!(symbol, ' ' | '-')).collect()
}

pub fn teach_fold(database: &Connection) -> rusqlite::Result<()> {
    database.create_scalar_function("fold", 1, FunctionFlags::SQLITE_DETERMINISTIC, |call| {
        Ok(fold(&call.get::<Option<String>>(0)?.unwrap_or_default()))
    })
}
