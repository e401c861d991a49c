//! The difference between two players.

use std::f64::consts::{LN_10, SQRT_2};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Moments;

/// Turns a lead in standard deviations into normalised Elo.
pub(crate) const NORMALISED_SCALE: f64 = 800.0 / LN_10;

/// Elo with its 95% interval. Each part is null where the games put no bound on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Estimate {
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
}

impl Estimate {
    /// Half the interval's width.
    pub fn margin(self) -> Option<f64> {
        Some((self.elo_high? - self.elo_low?) / 2.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    pub estimate: Estimate,
    /// It means something only for pairs.
    pub normalised: Estimate,
    /// The likelihood of superiority.
    pub los: Option<f64>,
}

impl Difference {
    /// `counts` are of evenly spaced scores, worst first: five for pairs, three for single games.
    pub fn of(counts: &[u32]) -> Self {
        let mut scores = Moments::default();
        for (place, &count) in counts.iter().enumerate() {
            scores.add(place as f64 / (counts.len() - 1) as f64, count.into());
        }
        let (low, high) = scores.interval().unzip();
        let on_scale = |scale: &dyn Fn(f64) -> Option<f64>| Estimate {
            elo: scores.mean().and_then(scale),
            elo_low: low.and_then(scale),
            elo_high: high.and_then(scale),
        };
        let lead = scores.mean().zip(scores.standard_error()).map(|(mean, error)| (mean - 0.5) / error);
        Self {
            estimate: on_scale(&elo),
            normalised: on_scale(&|score| {
                Some(NORMALISED_SCALE * (score - 0.5) / (2.0 * scores.variance()?).sqrt())
            }),
            los: lead.map(|errors| (1.0 + libm::erf(errors / SQRT_2)) / 2.0),
        }
    }
}

/// The share of the points that goes to a player who is `lead` Elo stronger.
pub fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead * LN_10 / 400.0).exp())
}

fn elo(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}
