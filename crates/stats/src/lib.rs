//! The arithmetic of matches. It knows of points and pairs, and nothing of chess.

mod climb;
mod elo;
mod evidence;
mod fit;
mod joint;
mod lapses;
mod matrix;
mod moments;
mod ranking;
mod rating;
mod sprt;

pub use climb::Climb;
pub use elo::{Difference, Estimate, expected_score, normalised_per_elo};
pub use evidence::{BRACKET, Evidence, FEWEST_NEAR_GAMES, NEAR, Rating, WIDEST_MARGIN};
pub use fit::fit;
pub use joint::{Anchor, Meeting};
pub use lapses::Lapses;
pub use moments::{Moments, grouped_share_interval, share_interval, spearman};
pub use ranking::{Contender, Ranking};
pub use rating::Results;
pub use sprt::{Hypothesis, Model, Sprt};

/// A 95% interval reaches this many standard errors either way.
const Z: f64 = 1.959964;

/// How much the log-odds of a win grow with each Elo.
const SLOPE: f64 = std::f64::consts::LN_10 / 400.0;

/// The share of a normal distribution that lies below so many standard deviations.
fn normal_below(deviations: f64) -> f64 {
    (1.0 + libm::erf(deviations / std::f64::consts::SQRT_2)) / 2.0
}

/// Where `falling`, which is positive at `low` and negative at `high`, crosses zero.
fn root(mut low: f64, mut high: f64, halvings: u32, falling: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..halvings {
        let middle = low.midpoint(high);
        if falling(middle) > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    low.midpoint(high)
}

/// Where `hill` is highest between `low` and `high`, and how high, by golden-section search.
fn peak(mut low: f64, mut high: f64, steps: u32, hill: impl Fn(f64) -> f64) -> (f64, f64) {
    const SECTION: f64 = 0.618_033_988_749_895;
    let probe = |from: f64, to: f64| {
        let at = from + SECTION * (to - from);
        (at, hill(at))
    };

    let mut left = probe(high, low);
    let mut right = probe(low, high);
    for _ in 0..steps {
        if left.1 < right.1 {
            low = left.0;
            left = right;
            right = probe(low, high);
        } else {
            high = right.0;
            right = left;
            left = probe(high, low);
        }
    }
    if left.1 < right.1 { right } else { left }
}
