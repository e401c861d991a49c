//! Every preset and threshold.

use std::time::Duration;

use game::keywords;

use crate::{
    PerSignal, Phase, PlanId,
    Signal::{self, *},
    Thinking, Trigger,
};

keywords! {
    pub enum Pipeline {
        Composite = "shortlist-composite",
        PureChoice = "pure-choice",
        NominateVerify = "nominate-verify",
        CodeOnly = "code-only",
    }
}

impl Pipeline {
    pub fn description(self) -> &'static str {
        match self {
            Self::Composite => "The search makes a shortlist, the judge scores it, and the weights decide.",
            Self::PureChoice => "The judge picks one of all the legal moves.",
            Self::NominateVerify => "The judge picks a move and then audits it; after a veto it picks again.",
            Self::CodeOnly => "The search plays, and no model is asked.",
        }
    }
}

keywords! {
    #[derive(Default)]
    pub enum Preset {
        #[default]
        Balanced = "balanced",
        Strategist = "strategist",
        StrategistRouting = "strategist-routing",
        Tactical = "tactical",
        Positional = "positional",
        Attacking = "attacking",
        Endgame = "endgame",
        PureJev = "pure-jev",
        JevVerify = "jev-verify",
        CodeOnly = "code-only",
    }
}

/// What a preset lets the planner do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Planning {
    None,
    /// Choose which dimensions are asked.
    Routing,
    /// Choose the dimensions, and also shift the weights.
    Full,
}

#[derive(Debug, Clone, Copy)]
pub struct Recipe {
    pub label: &'static str,
    pub description: &'static str,
    pub pipeline: Pipeline,
    pub planning: Planning,
    /// How many moves the search proposes, or `None` for every legal move.
    pub candidates: Option<usize>,
    pub depth: u8,
    /// The move is drawn from the candidates whose composite is this close to the best.
    pub band: f64,
    weights: &'static [(Signal, f64)],
}

impl Recipe {
    pub fn weights(self) -> PerSignal {
        self.weights.iter().copied().collect()
    }
}

const BALANCED: Recipe = Recipe {
    label: "Balanced",
    description: "A broad judgement, with the search as its largest voice.",
    pipeline: Pipeline::Composite,
    planning: Planning::None,
    candidates: Some(12),
    depth: 3,
    band: 0.10,
    weights: &[
        (Search, 0.30),
        (Choice, 0.15),
        (Quality, 0.20),
        (Safety, 0.15),
        (Activity, 0.10),
        (KingPressure, 0.05),
        (KingSafety, 0.05),
    ],
};

const PURE_JEV: Recipe = Recipe {
    label: "Pure Jev",
    description: "The judge alone, with no search to catch its blunders.",
    pipeline: Pipeline::PureChoice,
    planning: Planning::None,
    candidates: None,
    // The search is only for the record, and to fall back on.
    depth: 2,
    band: 0.0,
    weights: &[(Choice, 1.0)],
};

impl Preset {
    pub fn recipe(self) -> Recipe {
        match self {
            Self::Balanced => BALANCED,
            Self::Strategist => Recipe {
                label: "Strategist",
                description: "Balanced, under a planner that shifts the weights and picks the questions.",
                planning: Planning::Full,
                ..BALANCED
            },
            Self::StrategistRouting => Recipe {
                label: "Strategist, routing only",
                description: "Balanced, under a planner that picks the questions and touches no weight.",
                planning: Planning::Routing,
                ..BALANCED
            },
            Self::Tactical => Recipe {
                label: "Tactical",
                description: "A deeper search that has most of the say.",
                candidates: Some(8),
                depth: 4,
                band: 0.05,
                weights: &[(Search, 0.60), (Choice, 0.05), (Quality, 0.20), (Safety, 0.15)],
                ..BALANCED
            },
            Self::Positional => Recipe {
                label: "Positional",
                description: "Cares for active pieces, sound pawns and a covered king.",
                band: 0.12,
                weights: &[
                    (Search, 0.20),
                    (Choice, 0.15),
                    (Quality, 0.20),
                    (Activity, 0.20),
                    (PawnStructure, 0.15),
                    (KingSafety, 0.10),
                ],
                ..BALANCED
            },
            Self::Attacking => Recipe {
                label: "Attacking",
                description: "Goes for the king, and takes risks to get there.",
                candidates: Some(14),
                band: 0.20,
                weights: &[
                    (Search, 0.15),
                    (Choice, 0.15),
                    (Quality, 0.15),
                    (KingPressure, 0.30),
                    (Activity, 0.20),
                    (Safety, 0.05),
                ],
                ..BALANCED
            },
            Self::Endgame => Recipe {
                label: "Endgame",
                description: "Looks for progress in converting or holding an ending.",
                weights: &[
                    (Search, 0.25),
                    (Choice, 0.10),
                    (Quality, 0.20),
                    (EndgameTechnique, 0.30),
                    (KingSafety, 0.10),
                    (Safety, 0.05),
                ],
                ..BALANCED
            },
            Self::PureJev => PURE_JEV,
            Self::JevVerify => Recipe {
                label: "Nominate and verify",
                description: "The judge alone, but it checks its own pick and may veto it.",
                pipeline: Pipeline::NominateVerify,
                ..PURE_JEV
            },
            Self::CodeOnly => Recipe {
                label: "Code only",
                description: "The search alone: the baseline for measuring the judge.",
                pipeline: Pipeline::CodeOnly,
                candidates: Some(1),
                band: 0.0,
                weights: &[(Search, 1.0)],
                ..BALANCED
            },
        }
    }
}

// Time.
pub const SEARCH_BUDGET: Duration = Duration::from_millis(1400);
/// How long all the requests of one move may take. A clock may allow less.
pub const MODELS_DEADLINE: Duration = Duration::from_secs(30);
/// How long all the requests of one move may take, where a chat model is the judge or the planner.
pub const CHAT_MODELS_DEADLINE: Duration = Duration::from_secs(1800);

// The shortlist and the composite.
/// A move that throws away this much is left off the shortlist.
pub const BLUNDER_CP: i32 = 200;
/// A move this far behind the best has a `search` signal of 0.27, where the best has 0.5.
pub const SEARCH_SCALE_CP: f64 = 120.0;
/// The weight of the audit's answers, for a seat with `audit_signals`.
pub const AUDIT_WEIGHT: f64 = 0.2;

// Tags.
pub const MOST_TAGS: usize = 4;
pub const SAFE_FROM: f64 = 0.8;
pub const RISKY_UP_TO: f64 = 0.3;
pub const NOTABLE_FROM: f64 = 0.75;
pub const FAVOURITE_ABOVE: f64 = 0.9;

// The audit.
pub const MOST_VETOES: usize = 3;

keywords! {
    pub enum Audit {
        HangsMaterial = "audit_hangs_material",
        Regret = "audit_regret",
        GivesAwayAdvantage = "audit_gives_away_advantage",
        OpponentForcing = "audit_opponent_forcing",
    }
}

impl Audit {
    /// The probability from which the fault counts as found.
    pub fn threshold(self) -> f64 {
        match self {
            Self::HangsMaterial => 0.50,
            Self::Regret => 0.70,
            Self::GivesAwayAdvantage => 0.75,
            Self::OpponentForcing => 0.80,
        }
    }

    /// Whether finding this fault vetoes the move. Otherwise it only warns.
    pub fn vetoes(self) -> bool {
        self != Self::OpponentForcing
    }
}

// The strategist.
pub const LARGEST_WEIGHT_SHIFT: f64 = 0.25;
pub const MOST_TARGETS: usize = 3;
pub const USUAL_PLAN_LIFE: usize = 5;
pub const LONGEST_PLAN_LIFE: usize = 16;
pub const SWING_CP: i32 = 250;
pub const SWING_AFTER_PLIES: usize = 3;
/// In sums and swings a mate counts as this much, so that one of them cannot drown the rest.
pub const SCORE_CAP_CP: i32 = 1000;
/// The most material of an endgame, counting both sides' pieces in pawns.
pub const ENDGAME_MATERIAL: u32 = 13;
/// The least material of an opening, counting both sides' pieces in pawns.
pub const OPENING_MATERIAL: u32 = 54;
pub const OPENING_MEN: usize = 28;
pub const OPENING_MOVES: u32 = 10;

impl Trigger {
    /// How hard the planner thinks on this trigger. Thought is billed, so only a crisis gets much of it.
    pub fn thinking(self) -> Thinking {
        match self {
            Self::PlanExpired => Thinking::Low,
            Self::NoPlan | Self::PhaseChange => Thinking::Medium,
            Self::PlanBroken | Self::EvalSwing => Thinking::High,
        }
    }
}

impl PlanId {
    /// The dimensions that the plan asks about unless the planner names others, and the phases that it suits.
    pub fn profile(self) -> (&'static [Signal], &'static [Phase]) {
        use Phase::{Endgame as E, Middlegame as M, Opening as O};
        match self {
            Self::Develop => (&[Quality, Activity], &[O, M]),
            Self::AttackKing => (&[KingPressure, Quality, Safety], &[M]),
            Self::MinorityAttack => (&[PawnStructure, Activity, Quality], &[M]),
            Self::PawnBreak => (&[PawnStructure, Safety, Quality], &[O, M]),
            Self::ImprovePieces => (&[Activity, Quality], &[O, M, E]),
            Self::SeizeFile => (&[Activity, Quality], &[M, E]),
            Self::Restrain => (&[PawnStructure, KingSafety, Quality], &[M, E]),
            Self::Simplify => (&[EndgameTechnique, Safety], &[M, E]),
            Self::TradeToEndgame => (&[EndgameTechnique, Safety, Quality], &[M, E]),
            Self::PromotePasser => (&[EndgameTechnique, PawnStructure, KingSafety], &[E]),
            Self::ActivateKing => (&[EndgameTechnique, KingSafety], &[E]),
            Self::DefendHold => (&[KingSafety, Safety, Quality], &[O, M, E]),
        }
    }
}
