//! Measuring a ladder: the ratings of its rungs by the plain Elo curve.

use crate::{Anchor, Estimate, Meeting, Z, joint::Joint};

/// A margin this wide means that the games do not bound the rating.
const UNBOUNDED_MARGIN: f64 = 10_000.0;

/// Ratings above that of player 0, with intervals. `None` if the games leave one of them unbounded.
pub fn fit(players: usize, meetings: &[Meeting]) -> Option<Vec<Estimate>> {
    let anchors: Vec<_> =
        (0..players).map(|player| (player == 0).then_some(Anchor { elo: 0.0, margin: 0.0 })).collect();
    let solution = Joint::new(&anchors, &vec![None; players], meetings).solve(&[]);
    let estimate = |player: usize| {
        let elo = solution.forms[player].rating;
        let margin = Z * solution.covariance[player][player].sqrt();
        (margin < UNBOUNDED_MARGIN).then_some(Estimate {
            elo: Some(elo),
            elo_low: Some(elo - margin),
            elo_high: Some(elo + margin),
        })
    };
    (0..players).map(estimate).collect()
}
