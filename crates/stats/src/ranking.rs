//! Ratings for any field of players: with sweeps, with some of known rating, and with some who never met the rest.

use crate::{
    Anchor, Estimate, Evidence, Lapses, Meeting, Rating, Z,
    evidence::{Fit, OpponentRecord, Support},
    joint::{Joint, Solution},
    normal_below,
};

/// Each player is credited with this many draws, shared among its opponents, which keeps a sweep finite.
const VIRTUAL_DRAWS: f64 = 0.5;
/// If a player's opponents leave it a wider margin than this, its likelihood is too far from a bell for that to mean much.
const LONGEST_TETHER: f64 = 300.0;
/// A bound is passed on through at least so many players.
const LONGEST_CHAIN: usize = 3;

/// What is known of a player besides its scores.
#[derive(Debug, Clone, Copy, Default)]
pub struct Contender {
    pub anchor: Option<Anchor>,
    pub lapses: Lapses,
    /// The player's games that were begun and have not ended, as in [`Evidence`].
    pub unfinished: u32,
}

pub struct Ranking {
    solution: Solution,
    /// The players whom a chain of games joins to an anchor.
    pub anchored: Vec<usize>,
    /// The groups of players whom no games join to an anchor. Each group has a scale of its own, which is the plain Elo
    /// curve.
    pub apart: Vec<Vec<usize>>,
    ratings: Vec<Rating>,
}

impl Ranking {
    pub fn new(contenders: &[Contender], meetings: &[Meeting]) -> Self {
        let players = contenders.len();
        let mut anchors: Vec<_> = contenders.iter().map(|contender| contender.anchor).collect();
        let seen_by = seen_by_each(players, meetings);
        let known: Vec<_> = (0..players).filter(|&player| anchors[player].is_some()).collect();
        let anchored = reach(&known, &seen_by);
        let has_lapses = |player: usize| anchors[player].is_none() && anchored.contains(&player);
        let lapses: Vec<_> = (0..players)
            .map(|player| has_lapses(player).then(|| contenders[player].lapses.prior()))
            .collect();

        let mut apart = Vec::<Vec<_>>::new();
        for (player, anchor) in anchors.iter_mut().enumerate() {
            if !anchored.contains(&player) && !apart.iter().any(|group| group.contains(&player)) {
                *anchor = Some(Anchor { elo: 0.0, margin: 0.0 });
                apart.push(reach(&[player], &seen_by));
            }
        }

        // With lapses the likelihood can have several peaks, so the fit begins from the plain curve's only one.
        let padded = with_virtual_draws(contenders, meetings);
        let mut solution = Joint::new(&anchors, &vec![None; players], &padded).solve(&[]);
        if lapses.iter().any(Option::is_some) {
            solution = Joint::new(&anchors, &lapses, &padded).solve(&solution.forms);
        }

        let mut ranking = Self { solution, anchored, apart, ratings: vec![Rating::default(); players] };
        ranking.rate_anchored(contenders, &seen_by);
        ranking.rate_apart(&seen_by);
        ranking
    }

    /// A player's rating on the anchors' scale, or for a player who stands apart, from the mean of its group.
    pub fn rating(&self, player: usize) -> Rating {
        self.ratings[player]
    }

    /// How far a player is above another of its group.
    pub fn lead_over(&self, player: usize, other: usize) -> Estimate {
        let own = self.ratings[player];
        let theirs = self.ratings[other];
        let lead = own.guess - theirs.guess;
        let error = self.error_of_lead(player, &[other]);
        let has_floor = player == other || own.estimate.elo_low.and(theirs.estimate.elo_high).is_some();
        let has_ceiling = player == other || own.estimate.elo_high.and(theirs.estimate.elo_low).is_some();

        // With few games the likelihood is lopsided, and only the player's own ends show how far it reaches. An error
        // that the two have in common is no part of the lead.
        let unshared = (error / self.error_of_lead(player, &[]).max(f64::MIN_POSITIVE)).min(1.0);
        let reach =
            |end: Option<f64>| end.map_or(0.0, |end| (end - own.guess).abs() * unshared).max(Z * error);
        Estimate {
            elo: (has_floor && has_ceiling).then_some(lead),
            elo_low: has_floor.then(|| lead - reach(own.estimate.elo_low)),
            elo_high: has_ceiling.then(|| lead + reach(own.estimate.elo_high)),
        }
    }

    /// The chance that `player` is stronger than `other`, who must be of the same group.
    pub fn chance_above(&self, player: usize, other: usize) -> f64 {
        let lead = self.ratings[player].guess - self.ratings[other].guess;
        normal_below(lead / self.error_of_lead(player, &[other]).max(f64::MIN_POSITIVE))
    }

    /// Rates the players who are joined to an anchor. Each is rated against its opponents as they were fitted, just as
    /// one that met only rungs would be. What is uncertain about those opponents then widens its interval.
    fn rate_anchored(&mut self, contenders: &[Contender], seen_by: &[Vec<Meeting>]) {
        let Solution { forms, covariance, own_variance } = &self.solution;
        let mut support = vec![Support::default(); contenders.len()];
        let mut fitted = Vec::new();
        let mut adrift = Vec::new();
        for &player in &self.anchored {
            let Contender { anchor, lapses, unfinished } = contenders[player];
            if let Some(Anchor { elo, margin }) = anchor {
                let estimate =
                    Estimate { elo: Some(elo), elo_low: Some(elo - margin), elo_high: Some(elo + margin) };
                support[player] = Support::RUNG;
                self.ratings[player] = Fit { guess: elo, estimate }.as_far_as(Support::RUNG);
                continue;
            }
            let against = |&Meeting { players, games, points }: &Meeting| OpponentRecord {
                opponent: forms[players.1],
                games,
                points,
            };
            let evidence =
                Evidence { against: seen_by[player].iter().map(against).collect(), lapses, unfinished };
            let of_opponents = Z * (covariance[player][player] - own_variance[player]).max(0.0).sqrt();
            if of_opponents > LONGEST_TETHER {
                adrift.push((player, evidence));
            } else if let Some(fit) = evidence.cautious_fit(of_opponents) {
                fitted.push((player, evidence, fit));
            }
        }

        // Support spreads outwards from the anchors, so no players can vouch for each other.
        let mut has_spread = true;
        while std::mem::take(&mut has_spread) {
            for (player, evidence, fit) in &fitted {
                let found = evidence.support(*fit, |place| support[seen_by[*player][place].players.1]);
                has_spread |= std::mem::replace(&mut support[*player], found) != found;
                self.ratings[*player] = fit.as_far_as(found);
            }
        }
        self.bound_adrift(&adrift, seen_by);
    }

    /// Players whose opponents are themselves only bounded get a floor from those opponents' floors, and likewise a ceiling.
    fn bound_adrift(&mut self, adrift: &[(usize, Evidence)], seen_by: &[Vec<Meeting>]) {
        for _ in 0..LONGEST_CHAIN {
            for (player, evidence) in adrift {
                let end = |of: fn(Estimate) -> Option<f64>| {
                    let at_its_end = |(against, meeting): (&OpponentRecord, &Meeting)| {
                        let opponent = against.opponent.at(of(self.ratings[meeting.players.1].estimate)?);
                        Some(OpponentRecord { opponent, ..*against })
                    };
                    let against =
                        evidence.against.iter().zip(&seen_by[*player]).filter_map(at_its_end).collect();
                    of(Evidence { against, ..*evidence }.rating(0.0).estimate)
                };
                let estimate =
                    Estimate { elo: None, elo_low: end(|at| at.elo_low), elo_high: end(|at| at.elo_high) };
                self.ratings[*player] =
                    Rating { estimate, is_established: false, guess: self.solution.forms[*player].rating };
            }
        }
    }

    /// Rates the players who are joined to no anchor. Only a point that was dropped puts a ceiling on a player, and
    /// only one that was scored gives it a floor.
    fn rate_apart(&mut self, seen_by: &[Vec<Meeting>]) {
        for group in &self.apart {
            let rating_of = |player: &usize| self.solution.forms[*player].rating;
            let mean = group.iter().map(rating_of).sum::<f64>() / group.len() as f64;
            for player in group {
                let games: f64 = seen_by[*player].iter().map(|meeting| meeting.games).sum();
                let points: f64 = seen_by[*player].iter().map(|meeting| meeting.points).sum();
                let guess = rating_of(player) - mean;
                let margin = Z * self.error_of_lead(*player, group);
                let estimate = Estimate {
                    elo: Some(guess),
                    elo_low: Some(guess - margin),
                    elo_high: Some(guess + margin),
                };
                let has_floor = points > 0.0;
                let has_ceiling = points < games;
                let is_established = has_floor && has_ceiling && games >= crate::FEWEST_NEAR_GAMES.into();
                self.ratings[*player] =
                    Fit { guess, estimate }.as_far_as(Support { has_floor, has_ceiling, is_established });
            }
        }
    }

    /// The standard error of a player's lead over the mean of `origin`.
    fn error_of_lead(&self, player: usize, origin: &[usize]) -> f64 {
        let shares = origin.iter().map(|&other| (other, -1.0 / origin.len() as f64));
        let terms = shares.chain([(player, 1.0)]);
        let weighted = |values: &[f64]| terms.clone().map(|(at, weight)| weight * values[at]).sum::<f64>();
        let variance: f64 =
            terms.clone().map(|(at, weight)| weight * weighted(&self.solution.covariance[at])).sum();
        variance.max(0.0).sqrt()
    }
}

/// For each player its meetings, with itself as the first of the two.
fn seen_by_each(players: usize, meetings: &[Meeting]) -> Vec<Vec<Meeting>> {
    let mut seen_by = vec![Vec::new(); players];
    for &meeting in meetings {
        let Meeting { players: (first, second), games, points } = meeting;
        seen_by[first].push(meeting);
        seen_by[second].push(Meeting { players: (second, first), games, points: games - points });
    }
    seen_by
}

/// The players of `start`, and all whom a chain of games joins to them.
fn reach(start: &[usize], seen_by: &[Vec<Meeting>]) -> Vec<usize> {
    let mut is_reached = vec![false; seen_by.len()];
    let mut open = start.to_vec();
    while let Some(player) = open.pop() {
        if !std::mem::replace(&mut is_reached[player], true) {
            open.extend(seen_by[player].iter().map(|meeting| meeting.players.1));
        }
    }
    (0..seen_by.len()).filter(|&player| is_reached[player]).collect()
}

fn with_virtual_draws(contenders: &[Contender], meetings: &[Meeting]) -> Vec<Meeting> {
    let mut played = vec![0.0; contenders.len()];
    for &Meeting { players: (first, second), games, .. } in meetings {
        played[first] += games;
        played[second] += games;
    }

    let padded = |&Meeting { players, games, points }: &Meeting| {
        let share =
            |player: usize| if contenders[player].anchor.is_some() { 0.0 } else { games / played[player] };
        let draws = VIRTUAL_DRAWS * (share(players.0) + share(players.1));
        Meeting { players, games: games + draws, points: points + draws / 2.0 }
    };
    meetings.iter().map(padded).collect()
}
