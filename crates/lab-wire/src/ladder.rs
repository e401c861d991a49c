//! The rungs' measured ratings.

use serde::{Deserialize, Serialize};
use stats::Estimate;
use utoipa::ToSchema;

/// How the ladder is written where it stands as an opponent.
pub const LADDER: &str = "ladder";

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Ladder {
    pub rungs: Vec<RatedRung>,
    /// The Stockfish that played the upper rungs when they were measured.
    pub stockfish: String,
    /// The command that measured the rungs.
    pub command: String,
}

/// A rung with its Elo above rung 0, which moves at random. It is not a human rating.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RatedRung {
    pub rung: u8,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub plays: String,
}
