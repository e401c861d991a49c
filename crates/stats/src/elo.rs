//! The difference between two players.

use std::f64::consts::LN_10;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Moments, Z, normal_below};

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

    /// This estimate with a further, independent error that reaches `margin` either way.
    pub fn widened(self, margin: f64) -> Self {
        let reach =
            |end: f64| self.elo.map_or(margin, |elo| libm::hypot(end - elo, margin) - (end - elo).abs());
        Self {
            elo_low: self.elo_low.map(|low| low - reach(low)),
            elo_high: self.elo_high.map(|high| high + reach(high)),
            ..self
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    pub estimate: Estimate,
    /// The difference in normalised Elo. It means something only for pairs.
    pub normalised: Estimate,
    /// The likelihood of superiority.
    pub los: Option<f64>,
}

impl Difference {
    /// The difference that a set of results shows. `counts` are of evenly spaced scores, worst first: five for pairs,
    /// three for single games.
    pub fn of(counts: &[u32]) -> Self {
        let mut scores = Moments::default();
        for (place, &count) in counts.iter().enumerate() {
            scores.add(place as f64 / (counts.len() - 1) as f64, count.into());
        }

        // A few games would make the usual interval too narrow, and a sweep would leave none. So the interval also
        // counts one worst score and one best.
        let mut padded = scores;
        padded.add(0.0, 1.0);
        padded.add(1.0, 1.0);
        let error = padded.variance().map(|variance| (variance / (padded.count - 1.0)).sqrt());
        let spread = padded.mean().zip(error).filter(|_| scores.count > 0.0);
        let (low, high) = spread.map(|(mean, error)| (mean - Z * error, mean + Z * error)).unzip();

        let on_scale = |scale: &dyn Fn(f64) -> Option<f64>| Estimate {
            elo: scores.mean().and_then(scale),
            elo_low: low.and_then(scale),
            elo_high: high.and_then(scale),
        };
        Self {
            estimate: on_scale(&elo),
            normalised: on_scale(&|score| {
                Some(NORMALISED_SCALE * (score - 0.5) / (2.0 * scores.variance()?).sqrt())
            }),
            los: spread.map(|(mean, error)| normal_below((mean - 0.5) / error)),
        }
    }
}

/// Near equality, how many normalised Elo one logistic Elo is for players whose pairs scatter like these.
pub fn normalised_per_elo(pentanomial: [u32; 5]) -> Option<f64> {
    let mut scores = Moments::default();
    for (halves, count) in (0..).zip(pentanomial) {
        scores.add(f64::from(halves) / 4.0, count.into());
    }
    Some(0.5 / (2.0 * scores.variance()?).sqrt())
}

/// The share of the points that goes to a player who is `lead` Elo stronger.
pub fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead * LN_10 / 400.0).exp())
}

fn elo(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}
