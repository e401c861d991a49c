//! A rating in the terms that people know.

use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

/// A range of ratings among people. An end is null where the anchors cannot tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
pub struct HumanRating {
    pub low: Option<u32>,
    pub high: Option<u32>,
    /// The rating scale, which is `lichess rapid`.
    pub scale: &'static str,
}

/// A player that is rated both on the ladder and among people.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct HumanAnchor {
    pub player: &'static str,
    /// The player's rating on the ladder.
    pub elo: f64,
    /// The rating of the player's bot on lichess.
    pub lichess_rapid: u32,
}

impl HumanRating {
    /// A range in lichess rapid, or `None` if neither end is known.
    pub fn new(low: Option<u32>, high: Option<u32>) -> Option<Self> {
        if low.is_none() && high.is_none() {
            return None;
        }
        Some(Self { low, high, scale: "lichess rapid" })
    }
}

/// Writes the range as "about 1550 to 1750 in lichess rapid".
impl fmt::Display for HumanRating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.low, self.high) {
            (Some(low), Some(high)) => write!(f, "about {low} to {high}")?,
            (Some(low), None) => write!(f, "above {low}")?,
            (None, Some(high)) => write!(f, "below {high}")?,
            (None, None) => f.write_str("unknown")?,
        }
        write!(f, " in {}", self.scale)
    }
}

impl HumanAnchor {
    pub fn among_people(&self) -> String {
        format!("{} in lichess rapid", self.lichess_rapid)
    }
}
