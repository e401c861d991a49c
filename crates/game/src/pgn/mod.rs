//! Games as PGN.

mod export;
mod import;
mod tokens;

pub use export::{Additions, Format, Include, write};
pub use import::{Imported, LONGEST, PgnError, read, read_all};
