//! One player's rating, the point on the ladder where it scores half, from games against opponents that are known.

use crate::{
    Estimate, Lapses, Z,
    lapses::{PlayerForm, share_at},
    peak, root,
};

/// Games against opponents this close measure a rating, and others only bound it. Every point of the ladder has a rung so close.
pub const NEAR: f64 = 175.0;
/// Between two opponents that are this close, games against both count as near. No two rungs are further apart, so a
/// row keeps its rank when its rating moves a little between them.
pub const BRACKET: f64 = 300.0;
/// An established rating has at least this many near games.
pub const FEWEST_NEAR_GAMES: u32 = 20;
/// An established rating has no wider a margin than this.
pub const WIDEST_MARGIN: f64 = 250.0;
/// No rating is sought further than this beyond the opponents.
const REACH: f64 = 1500.0;
const SCAN_STEP: f64 = 125.0;

/// All of a player's games against one opponent.
#[derive(Debug, Clone, Copy)]
pub(crate) struct OpponentRecord {
    pub opponent: PlayerForm,
    pub games: f64,
    pub points: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub(crate) against: Vec<OpponentRecord>,
    pub lapses: Lapses,
    /// Games that were begun and have not ended. They are the long ones, so the others are no fair sample.
    pub unfinished: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rating {
    /// The rating with its interval. An end that the games do not show is missing, and then so is `elo`.
    pub estimate: Estimate,
    pub is_established: bool,
    /// The likeliest rating, even where the games only bound it. It serves to sort by, and to choose opponents.
    pub guess: f64,
}

/// What is known of an opponent's own rating.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Support {
    pub has_floor: bool,
    pub has_ceiling: bool,
    pub is_established: bool,
}

impl Support {
    pub const RUNG: Self = Self { has_floor: true, has_ceiling: true, is_established: true };
}

/// What the model alone says, before it is asked whether the games show as much.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Fit {
    pub guess: f64,
    pub estimate: Estimate,
}

impl Evidence {
    /// Adds one game against a rung, in which the player scored 0, ½ or 1.
    pub fn add(&mut self, rating: f64, points: f64) {
        let opponent = PlayerForm::steady(rating);
        match self.against.iter_mut().find(|against| against.opponent == opponent) {
            Some(against) => {
                against.games += 1.0;
                against.points += points;
            }
            None => self.against.push(OpponentRecord { opponent, games: 1.0, points }),
        }
    }

    pub(crate) fn games(&self) -> f64 {
        self.against.iter().map(|against| against.games).sum()
    }

    pub(crate) fn strongest_opponent(&self) -> Option<f64> {
        self.against.iter().map(|against| against.opponent.rating).reduce(f64::max)
    }

    /// The player's rating, as far as the games show it. `further_margin` is how far the rungs' own ratings may be out.
    pub fn rating(&self, further_margin: f64) -> Rating {
        let Some(fit) = self.cautious_fit(further_margin) else { return Rating::default() };
        fit.as_far_as(self.support(fit, |_| Support::RUNG))
    }

    /// The likeliest rating, and those that a likelihood-ratio test does not reject. `None` without a game.
    pub(crate) fn fit(&self) -> Option<Fit> {
        let ratings = || self.against.iter().map(|against| against.opponent.rating);
        let least = ratings().reduce(f64::min)? - REACH;
        let most = ratings().reduce(f64::max)? + REACH;

        // Lapses can give the likelihood a long shoulder, so it is scanned before it is searched.
        let steps = (0..).map(|step| least + SCAN_STEP * f64::from(step)).take_while(|&elo| elo <= most);
        let mut scan: Vec<_> = steps.map(|elo| (elo, self.profile(elo))).collect();
        let (best, _) = *scan.iter().max_by(|one, other| one.1.total_cmp(&other.1))?;
        let (guess, top) = peak(best - SCAN_STEP, best + SCAN_STEP, 18, |elo| self.profile(elo));
        scan.push((guess, top));

        let floor = top - Z * Z / 2.0;
        let allowed = || scan.iter().filter(|&&(_, fit)| fit >= floor).map(|&(elo, _)| elo);
        let lowest = allowed().reduce(f64::min).filter(|&lowest| lowest > least + SCAN_STEP);
        let highest = allowed().reduce(f64::max).filter(|&highest| highest < most - SCAN_STEP);
        let estimate = Estimate {
            elo: Some(guess),
            elo_low: lowest.map(|elo| root(elo - SCAN_STEP, elo, 12, |elo| floor - self.profile(elo))),
            elo_high: highest.map(|elo| root(elo, elo + SCAN_STEP, 12, |elo| self.profile(elo) - floor)),
        };
        Some(Fit { guess, estimate })
    }

    /// The fit, widened by `further_margin` and for unfinished games. The lower end takes each unfinished game as lost
    /// to an equal, and the upper end as won.
    pub(crate) fn cautious_fit(&self, further_margin: f64) -> Option<Fit> {
        let Fit { guess, mut estimate } = self.fit()?;
        if self.unfinished > 0 {
            // After a sweep the guess lies far beyond every opponent, where a result would change nothing.
            let weakest = self.against.iter().map(|against| against.opponent.rating).reduce(f64::min)?;
            let equal = match (estimate.elo_low, estimate.elo_high) {
                (Some(_), Some(_)) => guess,
                _ => guess.max(weakest).min(self.strongest_opponent()?),
            };
            let ending_in = |points: f64| {
                let games = f64::from(self.unfinished);
                let mut completed = self.clone();
                completed.against.push(OpponentRecord {
                    opponent: PlayerForm::steady(equal),
                    games,
                    points: points * games,
                });
                completed.fit().map(|fit| fit.estimate).unwrap_or_default()
            };
            estimate.elo_low =
                estimate.elo_low.zip(ending_in(0.0).elo_low).map(|(one, other)| one.min(other));
            estimate.elo_high =
                estimate.elo_high.zip(ending_in(1.0).elo_high).map(|(one, other)| one.max(other));
        }
        Some(Fit { guess, estimate: estimate.widened(further_margin) })
    }

    /// What the games show of `fit`. `of_opponent` says what is known of the opponent at an index of `against`.
    pub(crate) fn support(&self, fit: Fit, of_opponent: impl Fn(usize) -> Support) -> Support {
        let mut support = Support::default();
        let mut measuring = Vec::new();
        for (place, against) in self.against.iter().enumerate() {
            let known = of_opponent(place);
            let lead = fit.guess - against.opponent.rating;
            // Points lost to far weaker players may all be lapses, and so may points won from far stronger ones.
            support.has_floor |= known.has_floor && lead >= -NEAR;
            support.has_ceiling |= known.has_ceiling && lead <= NEAR;
            if known.is_established && lead.abs() <= BRACKET {
                measuring.push((lead, against.games));
            }
        }

        let is_bracketed =
            measuring.iter().any(|&(lead, _)| lead > 0.0) && measuring.iter().any(|&(lead, _)| lead < 0.0);
        let near = measuring.iter().filter(|(lead, _)| is_bracketed || lead.abs() <= NEAR);
        let near_games: f64 = near.map(|(_, games)| games).sum();

        support.has_floor &= fit.estimate.elo_low.is_some();
        support.has_ceiling &= fit.estimate.elo_high.is_some();
        support.is_established = near_games >= f64::from(FEWEST_NEAR_GAMES.max(4 * self.unfinished))
            && fit.estimate.margin().is_some_and(|margin| margin <= WIDEST_MARGIN);
        support
    }

    /// The log-likelihood of a rating, with the share of lapses that suits it best.
    fn profile(&self, rating: f64) -> f64 {
        let prior = self.lapses.prior();
        let with_lapses = |log_odds: f64| {
            self.log_likelihood(PlayerForm::new(rating, share_at(log_odds))) + prior.log_density(log_odds)
        };
        peak(prior.centre - 4.0, prior.centre + 6.0, 14, with_lapses).1
    }

    pub(crate) fn log_likelihood(&self, form: PlayerForm) -> f64 {
        let of =
            |against: &OpponentRecord| form.log_likelihood(against.opponent, against.games, against.points);
        self.against.iter().map(of).sum()
    }
}

impl Fit {
    /// The rating with only those ends that `support` allows.
    pub fn as_far_as(self, support: Support) -> Rating {
        let estimate = Estimate {
            elo: (support.has_floor && support.has_ceiling).then_some(self.guess),
            elo_low: self.estimate.elo_low.filter(|_| support.has_floor),
            elo_high: self.estimate.elo_high.filter(|_| support.has_ceiling),
        };
        Rating { estimate, is_established: support.is_established, guess: self.guess }
    }
}
