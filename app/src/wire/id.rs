//! The name of a game.

use std::{fmt, ops::Deref};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A short URL-safe string.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub struct GameId(String);

impl GameId {
    /// Ten symbols that are hard to confuse, so 50 of the bits count.
    pub fn from_random_bits(bits: u64) -> Self {
        const SYMBOLS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
        Self((0..10).map(|place| char::from(SYMBOLS[(bits >> (5 * place)) as usize % 32])).collect())
    }
}

impl From<String> for GameId {
    fn from(id: String) -> Self {
        Self(id)
    }
}

impl Deref for GameId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}
