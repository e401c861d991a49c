//! The record of a decision. Its JSON is both the API's and the database's, so a released name never changes.

use game::{Usage, keywords};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{PerSignal, Phase, Pipeline, Plan, Preset, presets::SCORE_CAP_CP};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Judgement {
    pub strategy: Preset,
    pub pipeline: Pipeline,
    /// The judge is an imitation, and its numbers mean nothing.
    pub mock: bool,
    /// The judge's model; null for `code-only`.
    pub model: Option<String>,
    /// The weights in force, a plan's shifts included.
    #[schema(value_type = HashMap<String, f64>)]
    pub weights: PerSignal,
    /// The weight of each candidate's `audit`, for a seat with `audit_signals`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit_weight: Option<f64>,
    /// The candidates in the search's order, which the judge never sees.
    pub candidates: Vec<Candidate>,
    /// The depth that the search finished.
    pub depth: u8,
    pub read: Option<PositionRead>,
    /// The strategist's plan.
    pub plan: Option<Plan>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
    /// The judge gave nothing usable, so the search's move was played.
    pub fallback: bool,
    /// The usage of this move alone, judge and planner together.
    pub usage: Usage,
    pub elapsed_ms: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Candidate {
    pub uci: String,
    pub san: String,
    pub chosen: bool,
    /// The search's score for the side that moves; a mate is about 30000.
    pub search_cp: i32,
    /// The move's place in the search's order, from 1.
    pub search_rank: usize,
    pub choice_probability: Option<f64>,
    /// The judge's scores, from 0 to 1.
    #[schema(value_type = HashMap<String, f64>)]
    pub dimensions: PerSignal,
    /// How well the move passed the audit, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<f64>,
    pub composite: Option<f64>,
    pub tags: Vec<String>,
}

impl Judgement {
    pub fn chosen(&self) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.chosen)
    }

    pub fn planner_is_mock(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.mock)
    }

    pub fn involves_mock(&self) -> bool {
        self.mock || self.planner_is_mock()
    }

    /// What the move gave up by the search's own measure, if it was not the search's first.
    pub fn departure_cp(&self) -> Option<i32> {
        let first = self.candidates.first()?;
        let chosen = self.chosen().filter(|chosen| chosen.search_rank > 1)?;
        Some(capped(first.search_cp) - capped(chosen.search_cp))
    }
}

pub(crate) fn capped(centipawns: i32) -> i32 {
    centipawns.clamp(-SCORE_CAP_CP, SCORE_CAP_CP)
}

/// The judge's view of the position. It plays no part in the choice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PositionRead {
    pub standing: Option<Standing>,
    pub phase: Option<Phase>,
    pub plan: Option<Aim>,
}

keywords! {
    /// Who stands better.
    pub enum Standing {
        White = "white",
        Black = "black",
        Equal = "equal",
    }
}

keywords! {
    pub enum Aim {
        AttackKing = "attack_king",
        WinMaterial = "win_material",
        ImprovePieces = "improve_pieces",
        TradeToEndgame = "trade_to_endgame",
        DefendHold = "defend_hold",
    }
}
