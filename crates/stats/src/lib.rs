//! The arithmetic of matches. It knows of points and pairs, and nothing of chess.

mod elo;
mod fit;
mod moments;
mod ranking;
mod rating;
mod sprt;

pub use elo::{Difference, Estimate, expected_score, normalised_per_elo};
pub use fit::{Meeting, fit};
pub use moments::{Moments, share_interval, spearman};
pub use ranking::{Anchor, Ranking};
pub use rating::Results;
pub use sprt::{Hypothesis, Model, Sprt};

/// A 95% interval reaches this many standard errors either way.
const Z: f64 = 1.959964;

/// The share of a normal distribution that lies below so many standard deviations.
fn normal_below(deviations: f64) -> f64 {
    (1.0 + libm::erf(deviations / std::f64::consts::SQRT_2)) / 2.0
}

/// Where `falling`, which is positive at `low` and negative at `high`, crosses zero.
fn root(mut low: f64, mut high: f64, falling: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..60 {
        let middle = low.midpoint(high);
        *(if falling(middle) > 0.0 { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}
