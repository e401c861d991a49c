//! The likeliest ratings and lapses of many players at once, by Fisher scoring.

use serde::{Deserialize, Serialize};

use crate::{
    Z,
    lapses::{PlayerForm, Prior, share_at},
    matrix::{Factor, Matrix},
};

/// The margin that stands in for an anchor's margin of zero.
const LEAST_MARGIN: f64 = 0.001;
/// The information given to an unknown with no prior. It keeps the matrix invertible while a guess is thousands of Elo
/// out.
const LEAST_INFORMATION: f64 = 1e-10;
const MOST_STEPS: usize = 60;
/// The longest step of the fit, in Elo. A longer step could land where the curve is flat.
const LONGEST_STEP: f64 = 400.0;
/// The fit ends once a step gains less log-likelihood than this.
const LEAST_GAIN: f64 = 1e-7;

/// All the games between two players.
#[derive(Debug, Clone, Copy)]
pub struct Meeting {
    pub players: (usize, usize),
    pub games: f64,
    /// The points of the first player.
    pub points: f64,
}

/// A rating that is known beforehand, to within `margin` either way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub elo: f64,
    pub margin: f64,
}

/// A fit of all players at once. The unknowns are each player's rating, and after those the log-odds of each share of
/// lapses that is fitted.
pub struct Joint<'a> {
    meetings: &'a [Meeting],
    /// For each unknown, what is believed of it beforehand.
    priors: Vec<Option<Prior>>,
    /// For each player, the place of its lapses among the unknowns.
    lapses_at: Vec<Option<usize>>,
}

pub struct Solution {
    pub forms: Vec<PlayerForm>,
    /// The covariance of the ratings.
    pub covariance: Matrix,
    /// For each player, the variance that its rating would have if all the other players were known exactly.
    pub own_variance: Vec<f64>,
}

impl<'a> Joint<'a> {
    /// Sets up a fit. `anchors` and `lapses` have an entry for each player. A player with no prior for its lapses is
    /// taken to have no lapses.
    pub fn new(anchors: &[Option<Anchor>], lapses: &[Option<Prior>], meetings: &'a [Meeting]) -> Self {
        let held = |Anchor { elo, margin }| Prior { centre: elo, spread: margin.max(LEAST_MARGIN) / Z };
        let mut priors: Vec<_> = anchors.iter().map(|anchor| anchor.map(held)).collect();
        let mut lapses_at = Vec::new();
        for prior in lapses {
            if prior.is_some() {
                lapses_at.push(Some(priors.len()));
                priors.push(*prior);
            } else {
                lapses_at.push(None);
            }
        }
        Self { meetings, priors, lapses_at }
    }

    /// Finds the likeliest values. Each begins from its prior's centre, or else from its rating in `guesses`, or else
    /// from 0.
    pub fn solve(&self, guesses: &[PlayerForm]) -> Solution {
        let first = |(place, prior): (usize, &Option<Prior>)| {
            prior.map(|prior| prior.centre).or(guesses.get(place).map(|form| form.rating)).unwrap_or(0.0)
        };
        let mut unknowns: Vec<_> = self.priors.iter().enumerate().map(first).collect();
        for _ in 0..MOST_STEPS {
            let Some(better) = self.improved(&unknowns) else { break };
            unknowns = better;
        }

        let players = self.lapses_at.len();
        let (_, information) = self.slopes(&unknowns);
        let own_variance = |(player, lapses): (usize, &Option<usize>)| {
            let lost_to_lapses =
                lapses.map_or(0.0, |at| information[player][at].powi(2) / information[at][at]);
            1.0 / (information[player][player] - lost_to_lapses)
        };
        let unknown = || vec![vec![f64::MAX; players]; players];
        Solution {
            forms: self.forms(&unknowns),
            covariance: Factor::of(&information).map_or_else(unknown, |factor| factor.inverse(players)),
            own_variance: self.lapses_at.iter().enumerate().map(own_variance).collect(),
        }
    }

    /// The unknowns after one step of Fisher scoring, or `None` at the peak. A step that overshoots is halved.
    fn improved(&self, unknowns: &[f64]) -> Option<Vec<f64>> {
        let (gradient, information) = self.slopes(unknowns);
        let steps = Factor::of(&information)?.solve(&gradient);
        let longest = |(step, prior): (&f64, &Option<Prior>)| if prior.is_some() { 0.0 } else { step.abs() };
        let scale = (LONGEST_STEP / steps.iter().zip(&self.priors).map(longest).fold(0.0, f64::max)).min(1.0);
        let moved = |halvings: i32| -> Vec<f64> {
            unknowns
                .iter()
                .zip(&steps)
                .map(|(value, step)| value + step * scale / 2_f64.powi(halvings))
                .collect()
        };

        let before = self.log_likelihood(unknowns);
        (0..20).map(moved).find(|tried| self.log_likelihood(tried) > before + LEAST_GAIN)
    }

    fn forms(&self, unknowns: &[f64]) -> Vec<PlayerForm> {
        let form = |(&rating, lapses): (&f64, &Option<usize>)| {
            lapses.map_or(PlayerForm::steady(rating), |at| PlayerForm::new(rating, share_at(unknowns[at])))
        };
        unknowns.iter().zip(&self.lapses_at).map(form).collect()
    }

    fn log_likelihood(&self, unknowns: &[f64]) -> f64 {
        let forms = self.forms(unknowns);
        let of_games = |&Meeting { players: (first, second), games, points }: &Meeting| {
            forms[first].log_likelihood(forms[second], games, points)
        };
        let of_priors =
            self.priors.iter().zip(unknowns).filter_map(|(prior, &at)| Some((*prior)?.log_density(at)));
        self.meetings.iter().map(of_games).chain(of_priors).sum()
    }

    /// The log-likelihood's gradient, and its expected curvature negated.
    fn slopes(&self, unknowns: &[f64]) -> (Vec<f64>, Matrix) {
        let forms = self.forms(unknowns);
        let mut gradient = vec![0.0; unknowns.len()];
        let mut information = vec![vec![0.0; unknowns.len()]; unknowns.len()];

        for &Meeting { players: (first, second), games, points } in self.meetings {
            let score = forms[first].score_against(forms[second]);
            let slopes = forms[first].slopes_against(forms[second]);
            let variance = score * (1.0 - score);
            let parts = [
                Some((first, slopes.rating)),
                Some((second, -slopes.rating)),
                self.lapses_at[first].map(|at| (at, slopes.own_lapses)),
                self.lapses_at[second].map(|at| (at, slopes.other_lapses)),
            ];
            for &(row, slope) in parts.iter().flatten() {
                gradient[row] += slope * (points - games * score) / variance;
                for &(column, other_slope) in parts.iter().flatten() {
                    information[row][column] += games * slope * other_slope / variance;
                }
            }
        }

        for (place, prior) in self.priors.iter().enumerate() {
            let weight = prior.map_or(LEAST_INFORMATION, |prior| prior.spread.powi(-2));
            information[place][place] += weight;
            gradient[place] -= prior.map_or(0.0, |prior| weight * (unknowns[place] - prior.centre));
        }
        (gradient, information)
    }
}
