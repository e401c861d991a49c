//! Games as PGN.

mod export;
mod import;
mod tokens;

pub use export::{Format, Include, write, write_with_tags};
pub use import::{Imported, LONGEST, PgnError, read, read_all};
