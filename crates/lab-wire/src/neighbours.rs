//! Where a rating lies among the rated players of the leaderboard.

use stats::Estimate;

use crate::Ranked;

/// The most players that are named in each group.
const NAMED: usize = 3;

/// The players around a rating, each written as its name and rating. In each group the nearest comes first.
#[derive(Debug, Clone, Default)]
pub struct Neighbours {
    weaker: Vec<String>,
    alike: Vec<String>,
    stronger: Vec<String>,
}

impl Neighbours {
    /// Sorts `others` around the rating `own`. A player is called weaker or stronger only if the two intervals
    /// do not overlap.
    pub fn of<'a>(own: Estimate, others: impl Iterator<Item = &'a Ranked>) -> Self {
        let mut neighbours = Self::default();
        let Some(level) = own.elo.or(own.elo_low).or(own.elo_high) else { return neighbours };
        let mut rated: Vec<_> = others.filter_map(|row| Some((row, row.quotable_elo()?))).collect();
        rated.sort_by(|(_, one), (_, other)| (one - level).abs().total_cmp(&(other - level).abs()));

        let is_above = |one: Estimate, other: Estimate| {
            one.elo_low.zip(other.elo_high).is_some_and(|(low, high)| low > high)
        };
        for (row, elo) in rated {
            let group = if is_above(own, row.estimate) {
                &mut neighbours.weaker
            } else if is_above(row.estimate, own) {
                &mut neighbours.stronger
            } else {
                &mut neighbours.alike
            };
            group.push(format!("{} ({elo:.0})", row.player));
        }
        neighbours
    }

    /// The groups that are not empty, as pairs of a label and its text.
    pub fn facts(&self) -> Vec<(String, String)> {
        let groups = [("Above", &self.weaker), ("Too close to call", &self.alike), ("Below", &self.stronger)];
        let fact = |(label, players): (&str, &Vec<String>)| {
            let text = match players.split_at_checked(NAMED) {
                Some((first, rest)) if !rest.is_empty() => {
                    format!("{} and {} more", first.join(", "), rest.len())
                }
                _ => players.join(", "),
            };
            (label.into(), text)
        };
        groups.into_iter().filter(|(_, players)| !players.is_empty()).map(fact).collect()
    }
}
