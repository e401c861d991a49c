//! Finding games by any part of what the archive shows of their players.

use rusqlite::{Connection, functions::FunctionFlags};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// In SQL, the names and kinds of a game's players, and their levels and rungs in words and as specs, folded.
pub const SHOWN_PLAYERS: &str = "fold(players
    || iif(white_type = 'engine', printf('%slevel%s\n%s:%s\n', white_engine, white_level, white_engine, white_level), '')
    || iif(black_type = 'engine', printf('%slevel%s\n%s:%s\n', black_engine, black_level, black_engine, black_level), '')
    || iif(white_type = 'sparring', printf('%s\n%s\n', replace(white_player, ':', 'rung'), white_player), '')
    || iif(black_type = 'sparring', printf('%s\n%s\n', replace(black_player, ':', 'rung'), black_player), ''))";

/// The text without accents, spaces and hyphens: the page writes "Müller" and "GNU Chess", and people type
/// "muller" and "gnuchess".
pub fn fold(text: &str) -> String {
    text.nfd().filter(|&symbol| !is_combining_mark(symbol) && !matches!(symbol, ' ' | '-')).collect()
}

pub fn teach_fold(database: &Connection) -> rusqlite::Result<()> {
    database.create_scalar_function("fold", 1, FunctionFlags::SQLITE_DETERMINISTIC, |call| {
        Ok(fold(&call.get::<Option<String>>(0)?.unwrap_or_default()))
    })
}
