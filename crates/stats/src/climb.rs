//! Planning a rating: which rung to meet next, and when to stop.

use crate::{
    Evidence, NEAR, Z,
    lapses::{PlayerForm, share_at},
};

const GRID_STEP: f64 = 20.0;
const GRID_BEYOND_LADDER: f64 = 400.0;
/// How far from its start a player is expected to be.
const START_SPREAD: f64 = 120.0;
/// The weight left for any other rating, so that a wrong start costs only a few games.
const START_DOUBT: f64 = 0.01;
/// After this many games with no upper end to the interval, a stronger opponent is tried.
const GAMES_WITHOUT_A_CEILING: f64 = 10.0;

pub struct Climb<'a> {
    pub evidence: &'a Evidence,
    /// The rungs' ratings, which rise.
    pub ladder: &'a [f64],
    /// The rating that the player is thought to have. It chooses opponents, and has no part in the result.
    pub start: Option<f64>,
}

impl Climb<'_> {
    /// Whether the interval is as narrow as `margin` either way, or lies where no rung is near.
    pub fn is_settled(&self, margin: f64) -> bool {
        let Some(fit) = self.evidence.fit() else { return false };
        let (bottom, top) = self.ends();
        fit.estimate.margin().is_some_and(|reached| reached <= margin)
            || fit.estimate.elo_low.is_some_and(|low| low >= top + NEAR)
            || fit.estimate.elo_high.is_some_and(|high| high <= bottom - NEAR)
    }

    /// The rung nearest to the mean of all that the player could be. Unlike the likeliest rating, that is finite
    /// from the first game on, and with no start it halves the ladder.
    pub fn next_rung(&self) -> usize {
        let mean = self.mean_of(|form| form.rating);
        let distance = |rung: &usize| (self.ladder[*rung] - mean).abs();
        let nearest = (0..self.ladder.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        self.rung_for_a_ceiling().map_or(nearest, |higher| higher.max(nearest))
    }

    /// The first rung above all that the player has met, if many games have shown only a floor. A player that spoils
    /// most of its wins draws with weak rungs, and would otherwise stay among them for good.
    fn rung_for_a_ceiling(&self) -> Option<usize> {
        if self.evidence.games() < GAMES_WITHOUT_A_CEILING {
            return None;
        }
        let estimate = self.evidence.rating(0.0).estimate;
        if estimate.elo_low.is_none() || estimate.elo_high.is_some() {
            return None;
        }
        let strongest = self.evidence.strongest_opponent()?;
        self.ladder.iter().position(|&rung| rung > strongest)
    }

    /// The margin that the interval is likely to have after one more game against each of `opponents`.
    pub fn margin_after(&self, opponents: &[f64]) -> Option<f64> {
        let information = |form: PlayerForm, opponent: PlayerForm| {
            let score = form.score_against(opponent);
            form.slopes_against(opponent).rating.powi(2) / (score * (1.0 - score))
        };
        let so_far = (Z / self.evidence.fit()?.estimate.margin()?).powi(2);
        let to_come = self
            .mean_of(|form| opponents.iter().map(|&elo| information(form, PlayerForm::steady(elo))).sum());
        Some(Z / (so_far + to_come).sqrt())
    }

    /// The mean of `measure` over all ratings that the player could have, each weighted by its likelihood and by
    /// `belief_in`.
    fn mean_of(&self, measure: impl Fn(PlayerForm) -> f64) -> f64 {
        let (bottom, top) = self.ends();
        let share = share_at(self.evidence.lapses.prior().centre);
        let ratings = (0..).map(|step| bottom - GRID_BEYOND_LADDER + GRID_STEP * f64::from(step));
        let forms =
            ratings.take_while(|&elo| elo <= top + GRID_BEYOND_LADDER).map(|elo| PlayerForm::new(elo, share));
        let fits: Vec<_> = forms.map(|form| (form, self.evidence.log_likelihood(form))).collect();

        let best = fits.iter().map(|&(_, fit)| fit).fold(f64::MIN, f64::max);
        let weighted =
            fits.iter().map(|&(form, fit)| (form, (fit - best).exp() * self.belief_in(form.rating)));
        weighted.clone().map(|(form, weight)| measure(form) * weight).sum::<f64>()
            / weighted.map(|(_, weight)| weight).sum::<f64>()
    }

    /// The weight that a rating has before any game, which is highest at the start. With no start, all weigh the same.
    fn belief_in(&self, rating: f64) -> f64 {
        let Some(start) = self.start else { return 1.0 };
        let (bottom, top) = self.ends();
        let distance = (rating - start.max(bottom).min(top)) / START_SPREAD;
        (-distance.powi(2) / 2.0).exp() + START_DOUBT / (1.0 + distance.powi(2))
    }

    fn ends(&self) -> (f64, f64) {
        (self.ladder.first().copied().unwrap_or(0.0), self.ladder.last().copied().unwrap_or(0.0))
    }
}
