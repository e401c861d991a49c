//! Means, their intervals, and rank correlation.

use crate::Z;

/// All that is needed of a sample to give its mean with an interval.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Moments {
    pub count: f64,
    pub sum: f64,
    pub sum_of_squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64, times: f64) {
        self.count += times;
        self.sum += times * value;
        self.sum_of_squares += times * value * value;
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    /// The variance, or `None` if all values are the same, which says nothing of how much they can differ.
    pub fn variance(self) -> Option<f64> {
        Some(self.sum_of_squares / self.count - self.mean()?.powi(2)).filter(|&variance| variance > 1e-12)
    }

    pub fn standard_error(self) -> Option<f64> {
        Some((self.variance()? / self.count).sqrt())
    }

    /// The mean's 95% interval.
    pub fn interval(self) -> Option<(f64, f64)> {
        let mean = self.mean()?;
        let margin = Z * self.standard_error()?;
        Some((mean - margin, mean + margin))
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        for value in values {
            moments.add(value, 1.0);
        }
        moments
    }
}

/// Wilson's 95% interval for a share, which stays within 0 and 1. `None` before the first trial.
pub fn share_interval(successes: u32, trials: u32) -> Option<(f64, f64)> {
    (trials > 0).then(|| wilson(successes.into(), trials.into()))
}

/// Wilson's 95% interval for a share of trials that come in groups, as moves do in games. Each group gives its
/// successes and its trials.
///
/// Trials of one group are alike, so they count for as many independent ones as would vary as much (Kish's design effect).
pub fn grouped_share_interval(groups: &[(u32, u32)]) -> Option<(f64, f64)> {
    let groups: Vec<_> = groups
        .iter()
        .filter(|&&(_, trials)| trials > 0)
        .map(|&(hits, trials)| (f64::from(hits), f64::from(trials)))
        .collect();
    let number = groups.len() as f64;
    let all: f64 = groups.iter().map(|(_, trials)| trials).sum();
    let share = groups.iter().map(|(hits, _)| hits).sum::<f64>() / all;
    let squares: f64 = groups.iter().map(|(hits, trials)| (hits - share * trials).powi(2)).sum();
    let variance = squares / all.powi(2) * number / (number - 1.0);

    // One group, or groups that are all alike, tell nothing of the spread. Each then counts as one trial.
    let effective =
        if variance > 0.0 { (share * (1.0 - share) / variance).clamp(number, all) } else { number };
    (!groups.is_empty()).then(|| wilson(share * effective, effective))
}

fn wilson(hits: f64, all: f64) -> (f64, f64) {
    let middle = hits + Z * Z / 2.0;
    let reach = Z * (hits * (all - hits) / all + Z * Z / 4.0).sqrt();
    (((middle - reach) / (all + Z * Z)).max(0.0), ((middle + reach) / (all + Z * Z)).min(1.0))
}

/// Spearman's rank correlation. Ties share their mean rank. `None` if either side is all ties.
pub fn spearman(points: &[(f64, f64)]) -> Option<f64> {
    let ranks = |value: fn(&(f64, f64)) -> f64| -> Vec<f64> {
        let count =
            |test: &dyn Fn(f64) -> bool| points.iter().map(value).filter(|&other| test(other)).count();
        let rank = |own: f64| (count(&|other| other < own) + count(&|other| other <= own)) as f64 / 2.0;
        points.iter().map(value).map(rank).collect()
    };
    let xs = ranks(|point| point.0);
    let ys = ranks(|point| point.1);

    let products: Moments = xs.iter().zip(&ys).map(|(x, y)| x * y).collect();
    let xs = Moments::from_iter(xs);
    let ys = Moments::from_iter(ys);
    Some((products.mean()? - xs.mean()? * ys.mean()?) / (xs.variance()? * ys.variance()?).sqrt())
}
