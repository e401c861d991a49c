//! One player's rating, from games against opponents whose ratings are known.

use crate::{Estimate, Z, expected_score, root};

/// No estimate is sought further than this beyond the opponents.
const REACH: f64 = 4000.0;
/// A ladder can say no more of a player who is known to be this far off its end.
const OFF_THE_LADDER: f64 = 400.0;
const GRID_STEP: f64 = 20.0;

#[derive(Debug, Clone, Copy)]
struct Against {
    rating: f64,
    games: f64,
    points: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Results(Vec<Against>);

impl Results {
    /// One game, in which the player scored 0, ½ or 1.
    pub fn add(&mut self, rating: f64, points: f64) {
        match self.0.iter_mut().find(|against| against.rating == rating) {
            Some(against) => {
                *against = Against { rating, games: against.games + 1.0, points: against.points + points }
            }
            None => self.0.push(Against { rating, games: 1.0, points }),
        }
    }

    /// The likeliest rating, and those that a likelihood-ratio test does not reject. A draw counts as half a win and
    /// half a loss, which errs towards a wide interval.
    pub fn estimate(&self) -> Estimate {
        let ratings = || self.0.iter().map(|against| against.rating);
        let least = ratings().fold(0.0, f64::min) - REACH;
        let most = ratings().fold(0.0, f64::max) + REACH;
        let scored = self.0.iter().any(|against| against.points > 0.0);
        let conceded = self.0.iter().any(|against| against.points < against.games);
        let surplus = |elo: f64| {
            self.0
                .iter()
                .map(|against| against.points - against.games * expected_score(elo - against.rating))
                .sum()
        };
        let likeliest = root(least, most, surplus);
        let floor = self.log_likelihood(likeliest) - Z * Z / 2.0;
        Estimate {
            elo: (scored && conceded).then_some(likeliest),
            elo_low: scored.then(|| root(least, likeliest, |elo| floor - self.log_likelihood(elo))),
            elo_high: conceded.then(|| root(likeliest, most, |elo| self.log_likelihood(elo) - floor)),
        }
    }

    /// Whether the interval is as narrow as `margin` either way, or lies far off the ladder, whose ratings rise.
    pub fn is_settled(&self, ladder: &[f64], margin: f64) -> bool {
        let (estimate, (bottom, top)) = (self.estimate(), ends(ladder));
        estimate.margin().is_some_and(|reached| reached <= margin)
            || estimate.elo_low.is_some_and(|low| low >= top + OFF_THE_LADDER)
            || estimate.elo_high.is_some_and(|high| high <= bottom - OFF_THE_LADDER)
    }

    /// The rung nearest to the mean of all that the player could be. Unlike the likeliest rating, that is finite
    /// from the first game on, and at first it halves the ladder.
    pub fn next_rung(&self, ladder: &[f64]) -> usize {
        let (bottom, top) = ends(ladder);
        let mean = self.mean_over(bottom, top, |elo| elo);
        let distance = |rung: &usize| (ladder[*rung] - mean).abs();
        (0..ladder.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    /// The margin that the interval is likely to have after one more game against each of `opponents`.
    pub fn margin_after(&self, ladder: &[f64], opponents: &[f64]) -> Option<f64> {
        let ((bottom, top), slope) = (ends(ladder), std::f64::consts::LN_10 / 400.0);
        let variance = |lead| expected_score(lead) * expected_score(-lead);
        let information = |elo| opponents.iter().map(|rating| slope * slope * variance(elo - rating)).sum();
        let so_far = (Z / self.estimate().margin()?).powi(2);
        Some(Z / (so_far + self.mean_over(bottom, top, information)).sqrt())
    }

    /// Over all that the player could be, each rating weighted by its likelihood.
    fn mean_over(&self, bottom: f64, top: f64, of: impl Fn(f64) -> f64) -> f64 {
        let grid = (0..).map(|step| bottom - OFF_THE_LADDER + GRID_STEP * f64::from(step));
        let grid = grid.take_while(|&elo| elo <= top + OFF_THE_LADDER);
        let grid: Vec<_> = grid.map(|elo| (elo, self.log_likelihood(elo))).collect();
        let peak = grid.iter().map(|&(_, fit)| fit).fold(f64::MIN, f64::max);
        let weighted = grid.iter().map(|&(elo, fit)| (elo, (fit - peak).exp()));
        weighted.clone().map(|(elo, weight)| of(elo) * weight).sum::<f64>()
            / weighted.map(|(_, weight)| weight).sum::<f64>()
    }

    fn log_likelihood(&self, elo: f64) -> f64 {
        let of = |&Against { rating, games, points }: &Against| {
            points * expected_score(elo - rating).ln() + (games - points) * expected_score(rating - elo).ln()
        };
        self.0.iter().map(of).sum()
    }
}

fn ends(ladder: &[f64]) -> (f64, f64) {
    (ladder.first().copied().unwrap_or(0.0), ladder.last().copied().unwrap_or(0.0))
}
