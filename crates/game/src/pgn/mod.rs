//! Games as PGN.

mod comments;
mod export;
mod glyphs;
mod import;
mod line_ends;
mod reader;
mod sheet;
mod tokens;
mod tree;

pub use export::{Additions, Format, Include, write};
pub use glyphs::Glyph;
pub use import::{Imported, LONGEST, PgnError, read, read_as};
pub use line_ends::LineFeeds;
pub use reader::{Entry, Reader};
pub use sheet::Sheet;
pub use tokens::result;
pub use tree::{Node, NodeId, Part, Tree};
