//! The generalised sequential probability ratio test, on pairs.

use std::f64::consts::SQRT_2;

use crate::{elo::NORMALISED_SCALE, expected_score, root};

/// A number for each of a pair's five scores.
type ByScore = [f64; 5];

const SCORES: ByScore = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The count that stands in for zero, so that every score stays possible.
const LEAST_COUNT: f64 = 0.001;
const REFITS: usize = 10;

/// The scale of the two hypotheses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Model {
    Logistic,
    Normalised,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hypothesis {
    H0,
    H1,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sprt {
    pub model: Model,
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
}

impl Sprt {
    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(self, pentanomial: [u32; 5]) -> f64 {
        if pentanomial == [0; 5] {
            return 0.0;
        }
        let counts = pentanomial.map(|count| f64::from(count).max(LEAST_COUNT));
        let seen = counts.map(|count| count / counts.iter().sum::<f64>());
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| self.likeliest(seen, elo));
        (0..5).map(|score| counts[score] * (h1[score] / h0[score]).ln()).sum()
    }

    /// The ratios at which H0 and H1 are accepted.
    pub fn bounds(self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    pub fn accepted(self, llr: f64) -> Option<Hypothesis> {
        let (lower, upper) = self.bounds();
        if llr >= upper {
            Some(Hypothesis::H1)
        } else if llr <= lower {
            Some(Hypothesis::H0)
        } else {
            None
        }
    }

    /// The distribution that best explains what was seen, among those that have this Elo.
    fn likeliest(self, seen: ByScore, elo: f64) -> ByScore {
        match self.model {
            Model::Logistic => tilted(seen, SCORES.map(|score| score - expected_score(elo))),
            Model::Normalised => (0..REFITS).fold([0.2; 5], |guess, _| {
                let mean = weighted(guess, SCORES);
                let spread = weighted(guess, SCORES.map(|score| (score - mean).powi(2))).sqrt();
                let lead = SQRT_2 * elo / NORMALISED_SCALE * spread / 2.0;
                tilted(
                    seen,
                    SCORES.map(|score| score - 0.5 - lead * (1.0 + ((score - mean) / spread).powi(2))),
                )
            }),
        }
    }
}

fn weighted(weights: ByScore, values: ByScore) -> f64 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

/// The distribution nearest to `seen` under which the `deviations` average zero.
fn tilted(seen: ByScore, deviations: ByScore) -> ByScore {
    let tilt = |by: f64| std::array::from_fn(|score| seen[score] / (1.0 + by * deviations[score]));
    let most = deviations.into_iter().fold(f64::MIN, f64::max);
    let least = deviations.into_iter().fold(f64::MAX, f64::min);
    tilt(root(-1.0 / most, -1.0 / least, 60, |by| weighted(tilt(by), deviations)))
}
