//! The ratings of many players at once, by maximum likelihood.

use std::f64::consts::LN_10;

use crate::{Estimate, Z, expected_score};

const SLOPE: f64 = LN_10 / 400.0;
const MOST_STEPS: usize = 100;

/// All the games between two players.
#[derive(Debug, Clone, Copy)]
pub struct Meeting {
    pub players: (usize, usize),
    pub games: f64,
    /// Those of the first player.
    pub points: f64,
}

/// Ratings above that of player 0, with intervals. `None` if the games leave one of them unbounded.
pub fn fit(players: usize, meetings: &[Meeting]) -> Option<Vec<Estimate>> {
    let mut ratings = vec![0.0; players];
    for _ in 0..MOST_STEPS {
        let (gradient, information) = slopes(&ratings, meetings);
        // Player 0 is the anchor, so its row and column go.
        let covariance = inverse(information.iter().skip(1).map(|row| row[1..].to_vec()).collect())?;
        let step = |row: &Vec<f64>| row.iter().zip(&gradient[1..]).map(|(a, b)| a * b).sum::<f64>();
        let steps: Vec<_> = covariance.iter().map(step).collect();
        ratings.iter_mut().skip(1).zip(&steps).for_each(|(rating, step)| *rating += step);
        if steps.iter().all(|step| step.abs() < 1e-6) {
            let margins =
                [0.0].into_iter().chain((1..players).map(|own| Z * covariance[own - 1][own - 1].sqrt()));
            let estimate = |(elo, margin): (f64, f64)| Estimate {
                elo: Some(elo),
                elo_low: Some(elo - margin),
                elo_high: Some(elo + margin),
            };
            return Some(ratings.into_iter().zip(margins).map(estimate).collect());
        }
    }
    None
}

/// The log-likelihood's gradient, and its curvature negated.
pub(crate) fn slopes(ratings: &[f64], meetings: &[Meeting]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let players = ratings.len();
    let (mut gradient, mut information) = (vec![0.0; players], vec![vec![0.0; players]; players]);
    for &Meeting { players: (first, second), games, points } in meetings {
        let expected = expected_score(ratings[first] - ratings[second]);
        let weight = SLOPE * SLOPE * games * expected * (1.0 - expected);
        for (own, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
            gradient[own] += sign * SLOPE * (points - games * expected);
            information[own][own] += weight;
            information[own][other] -= weight;
        }
    }
    (gradient, information)
}

/// Gauss-Jordan elimination in place, which needs no pivoting for a positive definite matrix.
pub(crate) fn inverse(mut matrix: Vec<Vec<f64>>) -> Option<Vec<Vec<f64>>> {
    for step in 0..matrix.len() {
        let pivot = Some(std::mem::replace(&mut matrix[step][step], 1.0)).filter(|&pivot| pivot > 1e-12)?;
        matrix[step].iter_mut().for_each(|entry| *entry /= pivot);
        let pivot_row = matrix[step].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(index, _)| index != step) {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, along)| *entry -= factor * along);
        }
    }
    Some(matrix)
}
