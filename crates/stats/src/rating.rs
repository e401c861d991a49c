//! A rating by the plain Elo curve, from results against known ratings. It suits puzzles and rungs, which have no lapses.

use crate::{Estimate, Z, expected_score, root};

/// No estimate is sought further than this beyond the opponents.
const REACH: f64 = 4000.0;

#[derive(Debug, Clone, Copy)]
struct ScoreAgainst {
    rating: f64,
    games: f64,
    points: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Results(Vec<ScoreAgainst>);

impl Results {
    /// Adds one game against an opponent of this `rating`, in which the player scored 0, ½ or 1.
    pub fn add(&mut self, rating: f64, points: f64) {
        match self.0.iter_mut().find(|against| against.rating == rating) {
            Some(against) => {
                against.games += 1.0;
                against.points += points;
            }
            None => self.0.push(ScoreAgainst { rating, games: 1.0, points }),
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
        let likeliest = root(least, most, 60, surplus);
        let floor = self.log_likelihood(likeliest) - Z * Z / 2.0;
        Estimate {
            elo: (scored && conceded).then_some(likeliest),
            elo_low: scored.then(|| root(least, likeliest, 60, |elo| floor - self.log_likelihood(elo))),
            elo_high: conceded.then(|| root(likeliest, most, 60, |elo| self.log_likelihood(elo) - floor)),
        }
    }

    fn log_likelihood(&self, elo: f64) -> f64 {
        let of = |&ScoreAgainst { rating, games, points }: &ScoreAgainst| {
            points * expected_score(elo - rating).ln() + (games - points) * expected_score(rating - elo).ln()
        };
        self.0.iter().map(of).sum()
    }
}
