//! Limits on a machine's search.

use std::time::Duration;

use game::{PlayerSpec, SpecError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ranges, read_options, within};

/// Limits on each search. Any of them takes the place of a level's own depth and time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Limits {
    /// Engines and Jev search this many plies, 1 to 64.
    #[serde(deserialize_with = "ranges::depth")]
    pub depth: Option<u8>,
    /// Stockfish searches this many nodes.
    #[serde(deserialize_with = "within::<_, _, 1, 1_000_000_000>")]
    pub nodes: Option<u64>,
    /// Engines and Jev search this long, up to 60000.
    #[serde(deserialize_with = "ranges::search_ms")]
    pub movetime_ms: Option<u64>,
}

impl Limits {
    pub fn of(spec: &PlayerSpec) -> Result<Self, SpecError> {
        read_options(spec, |key| Self::default().options().iter().any(|&(known, _)| known == key))
    }

    /// The limits as the options of a spec, each with its key.
    pub fn options(self) -> [(&'static str, Option<u64>); 3] {
        [("depth", self.depth.map(u64::from)), ("nodes", self.nodes), ("movetime_ms", self.movetime_ms)]
    }

    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    pub fn movetime(self) -> Option<Duration> {
        self.movetime_ms.map(Duration::from_millis)
    }
}
