//! Players that a reader can picture, to say where a rating stands.

use game::{PlayerSpec, Rung};
use stats::Estimate;

use super::ratings;

pub struct Landmark {
    pub spec: &'static str,
    /// `None` for a rung, which the table rates. The others are each one run of `rate`, good to ±60.
    measured: Option<f64>,
    pub words: &'static str,
}

/// Weakest first.
pub const LANDMARKS: [Landmark; 11] = {
    const fn rung(spec: &'static str, words: &'static str) -> Landmark {
        Landmark { spec, measured: None, words }
    }
    const fn rated(spec: &'static str, elo: f64, words: &'static str) -> Landmark {
        Landmark { spec, measured: Some(elo), words }
    }
    [
        rung("sparring:0", "random moves"),
        rung("sparring:1", "a novice that looks ahead on one move in six"),
        rung("sparring:2", "a novice that looks ahead on three moves in ten"),
        rung("sparring:4", "a novice that looks ahead on every other move"),
        rung("sparring:6", "a novice that looks ahead on three moves in four"),
        rated("stockfish:0", 1484.0, "Stockfish at level 0"),
        rated("gnuchess:0", 1725.0, "GNU Chess at level 0"),
        rated("gnuchess:2", 2006.0, "GNU Chess at level 2"),
        rated("jev:code-only", 2134.0, "our own search at three plies"),
        rated("gnuchess:5", 2513.0, "GNU Chess at level 5"),
        rung("sparring:16", "Stockfish 15.1 at 10,000 nodes a move"),
    ]
};

impl Landmark {
    pub fn elo(&self) -> f64 {
        self.measured.or_else(|| rating_of_rung(self.spec)).unwrap_or_default()
    }
}

fn rating_of_rung(spec: &str) -> Option<f64> {
    spec.parse::<PlayerSpec>().ok()?.rung().map(|rung: Rung| ratings()[rung.index()])
}

/// The rating of a landmark or of any rung.
pub fn landmark(spec: &str) -> Option<f64> {
    let found = LANDMARKS.iter().find(|landmark| landmark.spec.eq_ignore_ascii_case(spec));
    found.map(Landmark::elo).or_else(|| rating_of_rung(spec))
}

/// It names only landmarks that lie outside the interval, so it claims no more than the games show.
pub fn place_in_words(Estimate { elo_low, elo_high, .. }: Estimate) -> Option<String> {
    let named =
        |relation, landmark: &Landmark| format!("{relation} {} ({:.0})", landmark.words, landmark.elo());
    let weaker = LANDMARKS.iter().rfind(|landmark| elo_low.is_some_and(|low| landmark.elo() < low));
    let stronger = LANDMARKS.iter().find(|landmark| elo_high.is_some_and(|high| landmark.elo() > high));
    let bottom = elo_high.map(|_| format!("not shown to be above {}", LANDMARKS[0].words));
    let floor = weaker
        .map(|landmark| named("above", landmark))
        .or(bottom.filter(|_| stronger.is_none_or(|first| first.elo() > 0.0)));
    floor
        .into_iter()
        .chain(stronger.map(|landmark| named("below", landmark)))
        .reduce(|floor, ceiling| format!("{floor}, and {ceiling}"))
}
