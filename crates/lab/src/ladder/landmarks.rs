//! Players that a reader can picture, to say where a rating stands.

use game::PlayerSpec;
use stats::Estimate;

use super::{Course, human::ANCHORS};

pub struct Landmark {
    pub spec: &'static str,
    /// The landmark's rating, or `None` for a rung, which the table rates. The others are each one run of `rate` on the
    /// named openings, good to ±60 or better.
    measured: Option<f64>,
    pub words: &'static str,
}

/// Every landmark, weakest first.
const LANDMARKS: [Landmark; 14] = {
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
        rated("stockfish:0", 1468.0, "Stockfish at level 0"),
        rated(ANCHORS[0].player, ANCHORS[0].elo, "Maia 1100"),
        rated("gnuchess:0", 1708.0, "GNU Chess at level 0"),
        rated(ANCHORS[1].player, ANCHORS[1].elo, "Maia 1500"),
        rated(ANCHORS[2].player, ANCHORS[2].elo, "Maia 1900"),
        rated("gnuchess:2", 1932.0, "GNU Chess at level 2"),
        rated("jev:code-only", 2067.0, "our own search at three plies"),
        rated("gnuchess:5", 2397.0, "GNU Chess at level 5"),
        rung("sparring:16", "Stockfish 15.1 at 10,000 nodes a move"),
    ]
};

impl Course {
    /// The landmarks that have a rating on this course, each with that rating, weakest first.
    pub fn landmarks(self) -> impl DoubleEndedIterator<Item = (&'static Landmark, f64)> {
        LANDMARKS.iter().filter_map(move |landmark| {
            let measured = landmark.measured.filter(|_| self == Self::Named);
            Some((landmark, measured.or_else(|| self.rating_of_rung(landmark.spec))?))
        })
    }

    fn rating_of_rung(self, spec: &str) -> Option<f64> {
        Some(self.rating(spec.parse::<PlayerSpec>().ok()?.rung()?))
    }

    /// The rating of a landmark or of any rung.
    pub(crate) fn landmark(self, spec: &str) -> Option<f64> {
        let found = self.landmarks().find(|(landmark, _)| landmark.spec.eq_ignore_ascii_case(spec));
        found.map(|(_, elo)| elo).or_else(|| self.rating_of_rung(spec))
    }

    /// Says between which landmarks a rating lies. It names only landmarks that lie outside the interval, so it claims
    /// no more than the games show.
    pub(crate) fn place_in_words(self, Estimate { elo_low, elo_high, .. }: Estimate) -> Option<String> {
        let named =
            |relation, (landmark, elo): (&Landmark, f64)| format!("{relation} {} ({elo:.0})", landmark.words);
        let weaker = self.landmarks().rfind(|&(_, elo)| elo_low.is_some_and(|low| elo < low));
        let stronger = self.landmarks().find(|&(_, elo)| elo_high.is_some_and(|high| elo > high));

        let mut parts = Vec::new();
        if let Some(landmark) = weaker {
            parts.push(named("above", landmark));
        } else if elo_high.is_some() && stronger.is_none_or(|(_, elo)| elo > 0.0) {
            parts.push(format!("not shown to be above {}", LANDMARKS[0].words));
        }
        if let Some(landmark) = stronger {
            parts.push(named("below", landmark));
        }
        parts.into_iter().reduce(|floor, ceiling| format!("{floor}, and {ceiling}"))
    }
}
