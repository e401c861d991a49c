//! Choosing and showing how a Jev seat plays.

use std::time::Duration;

use game::Game;
use jev::{
    JudgeOptions, PerSignal, Pipeline, Preset, SearchOptions, Signal, Strategy, Usage, presets::Planning,
};
use serde::{Deserialize, Serialize};
use shakmaty::Color;
use utoipa::ToSchema;

use super::{Side, jev_seat::jev_strategy, numbers::Fraction, ranges};

/// Weights by signal, each from 0 to 1, as `{"search": 0.6}`. A signal that is left out keeps its weight.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(value_type = HashMap<Signal, Fraction>)]
pub struct Weights(PerSignal<Fraction>);

impl From<Weights> for PerSignal {
    fn from(weights: Weights) -> Self {
        weights.0.iter().map(|(signal, Fraction(weight))| (signal, weight)).collect()
    }
}

impl From<PerSignal> for Weights {
    fn from(weights: PerSignal) -> Self {
        Self(weights.iter().map(|(signal, weight)| (signal, Fraction(weight))).collect())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct SearchSettings {
    /// The depth in plies, 1 to 64. Default: the preset's.
    #[serde(deserialize_with = "ranges::depth")]
    #[schema(minimum = 1, maximum = 64)]
    pub depth: Option<u8>,
    /// The longest that the search takes, 1 to 60000. Default 1400.
    #[serde(deserialize_with = "ranges::search_ms")]
    #[schema(minimum = 1, maximum = 60_000)]
    pub budget_ms: Option<u64>,
    /// The move is drawn from the candidates whose composite is this close to the best. Default: the preset's.
    pub band: Option<Fraction>,
}

impl From<SearchSettings> for SearchOptions {
    fn from(SearchSettings { depth, budget_ms, band }: SearchSettings) -> Self {
        Self { depth, budget: budget_ms.map(Duration::from_millis), band: band.map(|band| band.0) }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct JudgeSettings {
    /// Show the judge the search's scores.
    pub search_hints: bool,
    /// Show the judge what the opponent could capture.
    pub capture_evidence: bool,
    /// Audit every candidate, and weigh the answers in the composite.
    pub audit_signals: bool,
    /// Leave out answers that are given with less confidence.
    pub min_confidence: Fraction,
}

impl From<JudgeSettings> for JudgeOptions {
    fn from(
        JudgeSettings { search_hints, capture_evidence, audit_signals, min_confidence }: JudgeSettings,
    ) -> Self {
        Self { search_hints, capture_evidence, audit_signals, min_confidence: min_confidence.0 }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct StrategyRequest {
    /// Leave out to set every `jev` seat.
    pub color: Option<Side>,
    /// A preset, which brings its own weights.
    pub strategy: Option<Preset>,
    /// Weights by signal, each from 0 to 1. Applied after the preset.
    pub weights: Weights,
}

/// A Jev seat as it stands.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JevSeat {
    pub strategy: Preset,
    pub weights: Weights,
    pub search: SearchSettings,
    pub judge: JudgeSettings,
    /// What the seat's models have used in the whole game so far.
    pub usage: Usage,
    /// A mock has stood in for the judge or the planner.
    pub mock: bool,
}

impl JevSeat {
    pub(super) fn of(game: &Game, color: Color) -> Option<Self> {
        let strategy: Strategy = jev_strategy(&game.seats()[color])?;
        let JudgeOptions { search_hints, capture_evidence, audit_signals, min_confidence } = strategy.judge;
        Some(Self {
            strategy: strategy.preset,
            weights: strategy.weights_in_force().into(),
            search: SearchSettings {
                depth: Some(strategy.depth()),
                budget_ms: Some(strategy.budget().as_millis() as u64),
                band: Some(Fraction(strategy.band())),
            },
            judge: JudgeSettings {
                search_hints,
                capture_evidence,
                audit_signals,
                min_confidence: Fraction(min_confidence),
            },
            usage: game.model_use()[color].usage,
            mock: game.model_use()[color].mock,
        })
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Strategies {
    default: Preset,
    presets: Vec<PresetChoice>,
    sliders: Vec<Slider>,
    pipelines: Vec<PipelineChoice>,
}

#[derive(Debug, Serialize, ToSchema)]
struct PresetChoice {
    id: Preset,
    label: &'static str,
    description: &'static str,
    pipeline: Pipeline,
    /// The length of the shortlist; null for every legal move.
    candidates: Option<usize>,
    depth: u8,
    band: f64,
    weights: Weights,
    uses_planner: bool,
}

#[derive(Debug, Serialize, ToSchema)]
struct Slider {
    id: Signal,
    label: &'static str,
    min: f64,
    max: f64,
}

#[derive(Debug, Serialize, ToSchema)]
struct PipelineChoice {
    id: Pipeline,
    description: &'static str,
}

impl Default for Strategies {
    fn default() -> Self {
        let preset = |&id: &Preset| {
            let recipe = id.recipe();
            PresetChoice {
                id,
                label: recipe.label,
                description: recipe.description,
                pipeline: recipe.pipeline,
                candidates: recipe.candidates,
                depth: recipe.depth,
                band: recipe.band,
                weights: recipe.weights().into(),
                uses_planner: recipe.planning != Planning::None,
            }
        };
        Self {
            default: Preset::default(),
            presets: Preset::ALL.iter().map(preset).collect(),
            sliders: Signal::ALL
                .iter()
                .map(|&id| Slider { id, label: id.label(), min: 0.0, max: 1.0 })
                .collect(),
            pipelines: Pipeline::ALL
                .iter()
                .map(|&id| PipelineChoice { id, description: id.description() })
                .collect(),
        }
    }
}
