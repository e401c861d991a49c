//! Points that a player gives away whoever the opponent is. Real players do, so their scores leave the Elo curve.

use std::ops::AddAssign;

use crate::{SLOPE, expected_score};

/// The limit on the share of its points that a player gives away. One that gave away half would score half against
/// nobody.
const MOST_SHARE: f64 = 0.46;
/// How far the share may be from what forfeits and spoiled wins show, since not every lapse leaves a mark.
const UNSEEN_SHARE: f64 = 0.03;
/// The widest spread of a prior, in log-odds. With it a clean record still leaves room for a share of 15%.
const WIDEST_SPREAD: f64 = 1.3;

/// What a player's games show of its lapses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Lapses {
    pub games: u32,
    pub wins: u32,
    pub forfeits: u32,
    /// Draws in which the player was far ahead.
    pub spoiled_wins: u32,
}

impl AddAssign for Lapses {
    fn add_assign(&mut self, more: Self) {
        self.games += more.games;
        self.wins += more.wins;
        self.forfeits += more.forfeits;
        self.spoiled_wins += more.spoiled_wins;
    }
}

/// A normal distribution for the log-odds of a player's share of lapses.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Prior {
    pub centre: f64,
    pub spread: f64,
}

impl Lapses {
    pub(crate) fn prior(self) -> Prior {
        let games = f64::from(self.games) + 3.0;
        let won_positions = f64::from(self.wins + self.spoiled_wins) + 2.0;
        let forfeited = (f64::from(self.forfeits) + 0.3) / games;
        let spoiled = f64::from(self.spoiled_wins) / won_positions;
        let share = (forfeited + (1.0 - forfeited) * spoiled / 2.0).clamp(0.005, 0.42);

        let of_forfeits = forfeited * (1.0 - forfeited) / games;
        let of_spoiled = spoiled * (1.0 - spoiled) / won_positions / 4.0;
        let error = (of_forfeits + of_spoiled + UNSEEN_SHARE.powi(2)).sqrt();
        Prior {
            centre: (share / (MOST_SHARE - share)).ln(),
            spread: (error / share_slope(share)).min(WIDEST_SPREAD),
        }
    }
}

impl Prior {
    pub fn log_density(self, log_odds: f64) -> f64 {
        -((log_odds - self.centre) / self.spread).powi(2) / 2.0
    }
}

/// The share of lapses that has these log-odds.
pub(crate) fn share_at(log_odds: f64) -> f64 {
    MOST_SHARE / (1.0 + (-log_odds).exp())
}

/// How fast the share grows with its log-odds.
fn share_slope(share: f64) -> f64 {
    share * (1.0 - share / MOST_SHARE)
}

/// A player as the model sees it. The Elo curve says who should win, and that player then gives away its `share`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct PlayerForm {
    /// The rating at which the player scores half against opponents that have no lapses.
    pub rating: f64,
    share: f64,
    /// The rating that the player would have without its lapses.
    skill: f64,
}

/// How a player's expected score changes with each thing that is fitted.
pub(crate) struct Slopes {
    /// The slope by the player's own rating. The slope by its opponent's is the opposite.
    pub rating: f64,
    /// The slope by the log-odds of the player's own share of lapses.
    pub own_lapses: f64,
    /// The slope by the log-odds of its opponent's share of lapses.
    pub other_lapses: f64,
}

impl PlayerForm {
    pub fn new(rating: f64, share: f64) -> Self {
        Self { rating, share, skill: rating - (1.0 - 2.0 * share).ln() / SLOPE }
    }

    /// A player with the same lapses at another rating.
    pub fn at(self, rating: f64) -> Self {
        Self::new(rating, self.share)
    }

    /// A player with no lapses.
    pub fn steady(rating: f64) -> Self {
        Self { rating, share: 0.0, skill: rating }
    }

    pub fn score_against(self, other: Self) -> f64 {
        let should_win = expected_score(self.skill - other.skill);
        let score = should_win * (1.0 - self.share) + (1.0 - should_win) * other.share;
        score.clamp(f64::EPSILON, 1.0 - f64::EPSILON)
    }

    /// The log-likelihood of scoring `points` in `games` against `other`. A draw counts as half a win and half a loss,
    /// which errs towards a wide interval.
    pub fn log_likelihood(self, other: Self, games: f64, points: f64) -> f64 {
        let score = self.score_against(other);
        points * score.ln() + (games - points) * (1.0 - score).ln()
    }

    pub fn slopes_against(self, other: Self) -> Slopes {
        let should_win = expected_score(self.skill - other.skill);
        let rating = SLOPE * should_win * (1.0 - should_win) * (1.0 - self.share - other.share);
        let through_skill = |form: Self| rating * 2.0 / (SLOPE * (1.0 - 2.0 * form.share));
        Slopes {
            rating,
            own_lapses: (through_skill(self) - should_win) * share_slope(self.share),
            other_lapses: (1.0 - should_win - through_skill(other)) * share_slope(other.share),
        }
    }
}
