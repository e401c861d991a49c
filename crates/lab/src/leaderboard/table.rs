//! One pool as a table.

use std::collections::HashSet;

use game::excerpt;
use lab_wire::{Leaderboard, LeaderboardQuery, LeftOut, PoolSummary, slug};
use stats::{BRACKET, FEWEST_NEAR_GAMES, NEAR, WIDEST_MARGIN};
use wire::{ApiError, ErrorCode};

use super::{Pool, Pools, day_of, roster::is_a_rung};
use crate::report::{PlayerField, RatingOrigin};

impl Pools {
    pub fn leaderboard(&self, query: &LeaderboardQuery) -> Result<Leaderboard, ApiError> {
        let pool = self.pool(query.pool.as_deref())?;
        if pool.field.players() > PlayerField::MOST_PLAYERS {
            let advice = "remove some runs, or use another data folder";
            let fault = format!("a leaderboard has at most {} players; {advice}", PlayerField::MOST_PLAYERS);
            return Err(ErrorCode::TooManyGames.saying(fault));
        }
        let typed = query.anchor.as_deref().filter(|typed| !typed.trim().is_empty());
        let (origin, anchor) = typed.map(|typed| self.origin(pool, typed)).transpose()?.unzip();

        let unmoved = pool.field.rank(RatingOrigin::Ladder);
        let mut players = match origin {
            Some(origin) => pool.field.rank(origin),
            None => unmoved.clone(),
        };
        for row in players.iter_mut().filter(|row| row.rung.is_none()) {
            let Some(number) = pool.field.number_of(&row.player) else { continue };
            row.repeat_command = pool.main_source(number).map(|source| source.run().command);
            let on_the_ladder = unmoved.iter().find(|other| other.player == row.player);
            if let Some(on_the_ladder) = on_the_ladder
                && row.provisional
            {
                pool.advise(row, on_the_ladder, number);
            }
        }

        let human_anchors = match pool.terms.course {
            Some(course) if anchor.is_none() => course.human_anchors().to_vec(),
            _ => Vec::new(),
        };
        let is_listed = |other: &&Pool| other.field.players() > 0 || other.terms.id == pool.terms.id;
        Ok(Leaderboard {
            players,
            pool: pool.terms.id.clone(),
            pools: self.pools.iter().filter(is_listed).map(Pool::summary).collect(),
            runs: HashSet::<_>::from_iter(pool.runs.values().flatten().map(|source| &source.id)).len(),
            games: pool.games.len(),
            repeated_games: pool.uncounted.repeated,
            left_out: self.left_out(pool),
            human_anchors,
            anchor,
            on_ladder: pool.terms.course.is_some(),
            imported: pool.is_imported(),
            method: pool.method(),
            date: day_of(games::now()),
            version: env!("CARGO_PKG_VERSION"),
        })
    }

    /// Reads an anchor typed as `NAME=ELO`. Gives the origin of the ratings, and the anchor in words.
    fn origin(&self, pool: &Pool, typed: &str) -> Result<(RatingOrigin, String), ApiError> {
        let refusal = |fault: String| ApiError::field("anchor", fault);
        let parts = typed
            .rsplit_once('=')
            .and_then(|(name, elo)| Some((name.trim(), elo.trim().parse::<f64>().ok()?)));
        let parts = parts.filter(|(_, elo)| elo.abs() <= 100_000.0);
        let (name, elo) = parts.ok_or_else(|| refusal("it is NAME=ELO, as gnuchess:2=1500".into()))?;

        let landmark = pool.terms.course.and_then(|course| course.landmark(name));
        let origin = match (self.number_in(pool, name), landmark) {
            (_, Some(rating)) if is_a_rung(name) => RatingOrigin::Shifted(elo - rating),
            (Some(number), _) if pool.field.has_rating(number) => RatingOrigin::Player { number, elo },
            (_, Some(rating)) => RatingOrigin::Shifted(elo - rating),
            (Some(_), None) => {
                return Err(refusal(format!("{name} has no rating from games that others could count from")));
            }
            (None, None) => {
                return Err(refusal(format!(
                    "no player of this pool, landmark or rung is called {:?}",
                    excerpt(name)
                )));
            }
        };
        Ok((origin, format!("{name} is {elo}")))
    }

    /// A player's number in the pool's field, by any name that it has had, or by such a name's slug.
    pub(super) fn number_in(&self, pool: &Pool, name: &str) -> Option<usize> {
        let roster = self.roster_of(pool);
        let row = roster.owner_of(name).or_else(|| roster.owner_of_slug(name)).map(|key| roster.row_of(key));
        let rung = || {
            let is_meant = |own: &str| own.eq_ignore_ascii_case(name) || slug(own) == name;
            (0..pool.field.players()).find(|&number| is_meant(pool.field.name(number)))
        };
        row.and_then(|row| pool.field.number_with_key(&row)).or_else(rung)
    }

    fn left_out(&self, pool: &Pool) -> Vec<LeftOut> {
        let in_all_pools: usize = self.pools.iter().map(|pool| pool.games.len()).sum();
        let reasons = [
            (in_all_pools - pool.games.len(), "played on other terms, and so in other pools"),
            (pool.uncounted.repeated, "that only repeat an earlier game of the same players"),
            (pool.uncounted.against_itself, "of a player against itself"),
            (pool.uncounted.unfinished, "not finished yet, for which the intervals allow any result"),
            (pool.uncounted.removed, "of runs that the operator has removed"),
        ];
        reasons
            .into_iter()
            .filter(|&(games, _)| games > 0)
            .map(|(games, reason)| LeftOut { games, reason })
            .collect()
    }
}

impl Pool {
    fn method(&self) -> String {
        let Some(ladder) = self.terms.course.map(|course| course.ladder()) else {
            return format!(
                "All games are fitted together by maximum likelihood on the Elo curve, and a draw is half a point. \
                 The intervals are 95% ones. A row with fewer than {FEWEST_NEAR_GAMES} games is provisional."
            );
        };
        format!(
            "A rating is the point on a ladder of fixed opponents where a player scores half. \
             All games are fitted together by maximum likelihood, allowing for each player's forfeits and spoiled wins, \
             and the intervals are 95% ones. A row is established by {FEWEST_NEAR_GAMES} games or more against rated \
             opponents within {NEAR} of it, or within {BRACKET} on both sides, and an interval within ±{WIDEST_MARGIN}. \
             The ladder was measured with {}, by: {}",
            ladder.stockfish, ladder.command
        )
    }

    fn summary(&self) -> PoolSummary {
        PoolSummary { id: self.terms.id.clone(), terms: self.terms.words.clone(), games: self.games.len() }
    }
}
