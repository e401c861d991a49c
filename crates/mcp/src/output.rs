//! What a tool answers.

use games::GameAccess;
use shakmaty::Color;
use wire::{ApiError, Digest, Extent, Snapshot};

/// The lines of a tool's answer, or its refusal.
pub type ToolOutput = Result<Vec<String>, ApiError>;

/// The position as an agent usually reads it.
pub fn digest<'a>(access: &GameAccess, snapshot: &'a Snapshot, reader: Option<Color>) -> Digest<'a> {
    Digest::new(snapshot, access.audience(), reader, Extent::Usual)
}
