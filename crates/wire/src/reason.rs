//! Why a move was a mistake.

use game::keywords;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Reason {
    pub kind: ReasonKind,
    /// The reason in words, as "The queen on f5 can be taken by the bishop for nothing."
    pub text: String,
    /// The arrows that show the reason on the board, each from a square to a square, as `c8f5`.
    pub arrows: Vec<String>,
}

keywords! {
    #[derive(PartialOrd, Ord)]
    pub enum ReasonKind {
        HangsPiece = "hangs_piece",
        HangsPawn = "hangs_pawn",
        AllowsMate = "allows_mate",
        AllowsFork = "allows_fork",
        AllowsPin = "allows_pin",
        AllowsSkewer = "allows_skewer",
        AllowsDiscoveredAttack = "allows_discovered_attack",
        AllowsPromotion = "allows_promotion",
        /// The move loses material by a longer line, or by a tactic that has no kind of its own.
        LosesMaterial = "loses_material",
        MissesMate = "misses_mate",
        MissesCapture = "misses_capture",
        MissesFork = "misses_fork",
        MissesTactic = "misses_tactic",
        Stalemates = "stalemates",
        /// The move draws by repetition, the fifty-move rule or insufficient material.
        Draws = "draws",
    }
}

impl ReasonKind {
    /// Whether the mistake is a missed chance. Such a reason names the move that should have been played.
    pub fn is_a_miss(self) -> bool {
        matches!(self, Self::MissesMate | Self::MissesCapture | Self::MissesFork | Self::MissesTactic)
    }
}
