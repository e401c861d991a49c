//! How one seat plays: a preset, and what was changed in it.

use std::time::Duration;

use crate::{PerSignal, Pipeline, Preset, presets::SEARCH_BUDGET};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Strategy {
    pub preset: Preset,
    /// The weights that differ from the preset's.
    pub weights: PerSignal,
    pub search: SearchOptions,
    pub judge: JudgeOptions,
}

/// Changes to the preset's search. A field that is `None` is left to the preset.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct SearchOptions {
    pub depth: Option<u8>,
    pub budget: Option<Duration>,
    pub band: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct JudgeOptions {
    /// Shows the judge the search's scores, on which it may then anchor.
    pub search_hints: bool,
    /// Shows the judge what the opponent could capture, which makes `safety` nearly mechanical.
    pub capture_evidence: bool,
    /// Audits every candidate, and weighs the answers in the composite.
    pub audit_signals: bool,
    /// An answer given with less confidence is left out.
    pub min_confidence: f64,
}

impl Strategy {
    pub fn pipeline(self) -> Pipeline {
        self.preset.recipe().pipeline
    }

    /// The preset's weights with the seat's changes. Only the composite pipeline has any use for changed weights.
    pub fn weights_in_force(self) -> PerSignal {
        let changes = self.weights.iter().filter(|_| self.pipeline() == Pipeline::Composite);
        self.preset.recipe().weights().iter().chain(changes).collect()
    }

    pub fn depth(self) -> u8 {
        self.search.depth.unwrap_or(self.preset.recipe().depth)
    }

    pub fn budget(self) -> Duration {
        self.search.budget.unwrap_or(SEARCH_BUDGET)
    }

    pub fn band(self) -> f64 {
        self.search.band.unwrap_or(self.preset.recipe().band)
    }
}
