//! Ratings for any field of players: with sweeps, with some of known rating, and with some who never met the rest.

use serde::{Deserialize, Serialize};

use crate::{
    Estimate, Meeting, Z, expected_score,
    fit::{inverse, slopes},
    normal_below,
};

/// Each player is credited with this many draws, shared among its opponents, which keeps a sweep finite.
const VIRTUAL_DRAWS: f64 = 0.5;
/// Stands in for a margin of zero.
const LEAST_MARGIN: f64 = 0.001;
/// Keeps the matrix invertible while a guess is thousands of Elo out.
const LEAST_INFORMATION: f64 = 1e-10;
const MOST_STEPS: usize = 100;

/// A rating that is known beforehand, to within `margin` either way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub elo: f64,
    pub margin: f64,
}

pub struct Ranking {
    ratings: Vec<f64>,
    covariance: Vec<Vec<f64>>,
    /// Those whom a chain of games joins to an anchor.
    pub anchored: Vec<usize>,
    /// The others. Each of these groups has a scale of its own.
    pub apart: Vec<Vec<usize>>,
    has_floor: Vec<bool>,
    has_ceiling: Vec<bool>,
}

impl Ranking {
    /// `anchors` has an entry for each player.
    pub fn new(anchors: &[Option<Anchor>], meetings: &[Meeting]) -> Self {
        let (players, mut priors) = (anchors.len(), anchors.to_vec());
        let known: Vec<_> = (0..players).filter(|&player| anchors[player].is_some()).collect();
        let links = |test: fn(f64) -> bool| {
            let mut links = vec![Vec::new(); players];
            for &Meeting { players: (first, second), games, points } in meetings {
                links[first].extend(test(points / games).then_some(second));
                links[second].extend(test(1.0 - points / games).then_some(first));
            }
            links
        };
        let met = links(|_| true);
        let (anchored, mut apart) = (reach(&known, &met), Vec::<Vec<_>>::new());
        for (player, prior) in priors.iter_mut().enumerate() {
            if !anchored.contains(&player) && !apart.iter().any(|group| group.contains(&player)) {
                *prior = Some(Anchor { elo: 0.0, margin: 0.0 });
                apart.push(reach(&[player], &met));
            }
        }
        // Only a point that was dropped to someone bounded puts a ceiling on a player, and likewise for a floor.
        let bounded = |links: Vec<Vec<usize>>| {
            let held = reach(&known, &links);
            let in_its_group =
                |player| !anchored.contains(&player) && links.iter().any(|to| to.contains(&player));
            (0..players).map(|player| held.contains(&player) || in_its_group(player)).collect()
        };
        let (has_floor, has_ceiling) =
            (bounded(links(|score| score < 1.0)), bounded(links(|score| score > 0.0)));
        let (ratings, covariance) = maximise(&priors, &with_virtual_draws(anchors, meetings));
        Self { ratings, covariance, anchored, apart, has_floor, has_ceiling }
    }

    /// Counts from the mean of the players in `origin`, or on the anchors' scale if there are none.
    pub fn estimate(&self, player: usize, origin: &[usize]) -> Estimate {
        let (elo, error) = self.lead(player, origin);
        let (floor, ceiling) = match *origin {
            [other] if other == player => (true, true),
            [other] => (
                self.has_floor[player] && self.has_ceiling[other],
                self.has_ceiling[player] && self.has_floor[other],
            ),
            _ => (self.has_floor[player], self.has_ceiling[player]),
        };
        Estimate {
            elo: Some(elo),
            elo_low: floor.then_some(elo - Z * error),
            elo_high: ceiling.then_some(elo + Z * error),
        }
    }

    /// For two players of one group.
    pub fn chance_above(&self, player: usize, other: usize) -> f64 {
        let (lead, error) = self.lead(player, &[other]);
        normal_below(lead / error)
    }

    /// With its standard error.
    fn lead(&self, player: usize, origin: &[usize]) -> (f64, f64) {
        let shares = origin.iter().map(|&other| (other, -1.0 / origin.len() as f64));
        let terms = shares.chain([(player, 1.0)]);
        let weighted = |values: &[f64]| terms.clone().map(|(at, weight)| weight * values[at]).sum::<f64>();
        let variance: f64 = terms.clone().map(|(at, weight)| weight * weighted(&self.covariance[at])).sum();
        (weighted(&self.ratings), variance.max(0.0).sqrt())
    }
}

/// `start`, and all who can be reached from there.
fn reach(start: &[usize], links: &[Vec<usize>]) -> Vec<usize> {
    let (mut is_reached, mut open) = (vec![false; links.len()], start.to_vec());
    while let Some(player) = open.pop() {
        if !std::mem::replace(&mut is_reached[player], true) {
            open.extend(&links[player]);
        }
    }
    (0..links.len()).filter(|&player| is_reached[player]).collect()
}

fn with_virtual_draws(anchors: &[Option<Anchor>], meetings: &[Meeting]) -> Vec<Meeting> {
    let mut played = vec![0.0; anchors.len()];
    for &Meeting { players: (first, second), games, .. } in meetings {
        played[first] += games;
        played[second] += games;
    }
    let padded = |&Meeting { players, games, points }: &Meeting| {
        let share = |player: usize| if anchors[player].is_some() { 0.0 } else { games / played[player] };
        let draws = VIRTUAL_DRAWS * (share(players.0) + share(players.1));
        Meeting { players, games: games + draws, points: points + draws / 2.0 }
    };
    meetings.iter().map(padded).collect()
}

/// The likeliest ratings and their covariance, by Newton's method. A step that overshoots is halved.
fn maximise(priors: &[Option<Anchor>], meetings: &[Meeting]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let pull = |(player, prior): (usize, &Option<Anchor>)| {
        prior.map(|prior| (player, prior.elo, (Z / prior.margin.max(LEAST_MARGIN)).powi(2)))
    };
    let pulls: Vec<_> = priors.iter().enumerate().filter_map(pull).collect();
    let log_likelihood = |ratings: &[f64]| {
        let of_games = meetings.iter().map(|&Meeting { players: (first, second), games, points }| {
            let lead = ratings[first] - ratings[second];
            points * expected_score(lead).ln() + (games - points) * expected_score(-lead).ln()
        });
        let of_priors =
            pulls.iter().map(|&(player, elo, weight)| -weight * (ratings[player] - elo).powi(2) / 2.0);
        of_games.chain(of_priors).sum::<f64>()
    };
    let mut ratings: Vec<_> = priors.iter().map(|prior| prior.map_or(0.0, |prior| prior.elo)).collect();
    let mut covariance = vec![vec![0.0; priors.len()]; priors.len()];
    for _ in 0..MOST_STEPS {
        let (mut gradient, mut information) = slopes(&ratings, meetings);
        information.iter_mut().enumerate().for_each(|(own, row)| row[own] += LEAST_INFORMATION);
        for &(player, elo, weight) in &pulls {
            gradient[player] -= weight * (ratings[player] - elo);
            information[player][player] += weight;
        }
        covariance = inverse(information).unwrap_or(covariance);
        let step = |row: &Vec<f64>| row.iter().zip(&gradient).map(|(a, b)| a * b).sum::<f64>();
        let (steps, before): (Vec<_>, _) = (covariance.iter().map(step).collect(), log_likelihood(&ratings));
        let moved = |halvings| -> Vec<f64> {
            ratings.iter().zip(&steps).map(|(rating, step)| rating + step / 2_f64.powi(halvings)).collect()
        };
        let is_settled = steps.iter().all(|step| step.abs() < 0.001);
        match (0..40).map(moved).find(|tried| is_settled || log_likelihood(tried) > before) {
            Some(better) if !is_settled => ratings = better,
            _ => break,
        }
    }
    (ratings, covariance)
}
