//! The strategist's plan, as it stands in the record of each move played under it.

use game::keywords;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{PerSignal, Signal};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Plan {
    pub id: PlanId,
    /// The planner is an imitation, and its plan means nothing.
    pub mock: bool,
    pub model: String,
    pub risk: Posture,
    /// Up to three squares that the plan depends on.
    pub targets: Vec<String>,
    /// The weight shifts that the planner asked for. The routing-only preset applies none.
    #[schema(value_type = HashMap<String, f64>)]
    pub weight_deltas: PerSignal,
    /// The dimensions that the planner asked for.
    pub ask_jev: Vec<Signal>,
    pub commentary: String,
    pub opponent_plan: Option<String>,
    pub review_after_plies: usize,
    /// Why the plan was made.
    pub trigger: Trigger,
    pub thinking: Thinking,
    pub made_at_ply: usize,
    /// The search's score when the plan was made, for the planning side.
    pub made_at_cp: i32,
    pub made_in: Phase,
    pub tally: Tally,
}

/// What planning has changed for this seat, up to and including this move.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Tally {
    pub moves: usize,
    pub moves_under_plan: usize,
    /// Moves under a plan that were not the search's first choice.
    pub departures: usize,
    /// The departures' summed cost by the search's own scores, with a mate counted as 1000.
    pub departure_cost_cp: i32,
    pub reviews: usize,
}

keywords! {
    pub enum PlanId {
        Develop = "develop",
        AttackKing = "attack_king",
        MinorityAttack = "minority_attack",
        PawnBreak = "pawn_break",
        ImprovePieces = "improve_pieces",
        SeizeFile = "seize_file",
        Restrain = "restrain",
        Simplify = "simplify",
        TradeToEndgame = "trade_to_endgame",
        PromotePasser = "promote_passer",
        ActivateKing = "activate_king",
        DefendHold = "defend_hold",
    }
}

keywords! {
    #[derive(Default)]
    pub enum Posture {
        Hold = "hold",
        #[default]
        Balanced = "balanced",
        Complicate = "complicate",
    }
}

keywords! {
    pub enum Phase {
        Opening = "opening",
        Middlegame = "middlegame",
        Endgame = "endgame",
    }
}

keywords! {
    pub enum Trigger {
        NoPlan = "no-plan",
        PlanExpired = "plan-expired",
        PhaseChange = "phase-change",
        /// The opponent's last move landed on a target.
        PlanBroken = "plan-broken",
        EvalSwing = "eval-swing",
    }
}

keywords! {
    pub enum Thinking {
        Low = "low",
        Medium = "medium",
        High = "high",
    }
}
