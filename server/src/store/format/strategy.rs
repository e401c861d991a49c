//! How a Jev seat plays.

use std::time::Duration;

use jev::{JudgeOptions, PerSignal, Preset, SearchOptions, Strategy};
use serde::{Deserialize, Serialize};

use super::millis;

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredStrategy {
    preset: Preset,
    weights: PerSignal,
    depth: Option<u8>,
    budget_ms: Option<u64>,
    band: Option<f64>,
    search_hints: bool,
    capture_evidence: bool,
    audit_signals: bool,
    min_confidence: f64,
}

impl From<Strategy> for StoredStrategy {
    fn from(Strategy { preset, weights, search, judge }: Strategy) -> Self {
        let (depth, budget_ms, band) = (search.depth, search.budget.map(millis), search.band);
        let JudgeOptions { search_hints, capture_evidence, audit_signals, min_confidence } = judge;
        Self {
            preset,
            weights,
            depth,
            budget_ms,
            band,
            search_hints,
            capture_evidence,
            audit_signals,
            min_confidence,
        }
    }
}

impl From<StoredStrategy> for Strategy {
    fn from(stored: StoredStrategy) -> Self {
        let StoredStrategy { search_hints, capture_evidence, audit_signals, min_confidence, .. } = stored;
        Self {
            preset: stored.preset,
            weights: stored.weights,
            search: SearchOptions {
                depth: stored.depth,
                budget: stored.budget_ms.map(Duration::from_millis),
                band: stored.band,
            },
            judge: JudgeOptions { search_hints, capture_evidence, audit_signals, min_confidence },
        }
    }
}
