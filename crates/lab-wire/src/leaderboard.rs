//! The table of a data folder's games.

use std::fmt;

use game::counted;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{HumanAnchor, Ranked, Section, tables::tables};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Leaderboard {
    /// The rows, group by group, best first.
    pub players: Vec<Ranked>,
    /// The id of the pool that the table shows.
    pub pool: String,
    /// The sets of games that can be compared.
    pub pools: Vec<PoolSummary>,
    /// How many runs and games the table rests on.
    pub runs: usize,
    pub games: usize,
    /// Games that the same players had played before. They count once.
    pub repeated_games: usize,
    pub left_out: Vec<LeftOut>,
    /// The anchor that was asked for, if any, as `gnuchess:2 is 1500`.
    pub anchor: Option<String>,
    /// The players that tie the ladder to people's ratings. There are none in a pool where they do not hold, or with `anchor`.
    pub human_anchors: Vec<HumanAnchor>,
    /// Whether the ladder's figures hold for this pool's games.
    pub on_ladder: bool,
    /// The pool holds games that came as PGN.
    pub imported: bool,
    /// How the figures were found, in words.
    pub method: String,
    /// The day on which the table was made, in UTC, and the version of the program that made it.
    pub date: String,
    pub version: &'static str,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PoolSummary {
    pub id: String,
    /// The pool's terms, in words.
    pub terms: String,
    pub games: usize,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct LeftOut {
    pub games: usize,
    pub reason: &'static str,
}

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LeaderboardQuery {
    /// The id of one of `pools`. Default: `standard`.
    pub pool: Option<String>,
    /// `NAME=ELO` moves the table so that this player, landmark or rung has this rating.
    pub anchor: Option<String>,
}

impl Leaderboard {
    pub fn sections(&self) -> Vec<Section<'_>> {
        Section::of_leaderboard(&self.players, self.anchor.as_deref(), &self.human_anchors)
    }

    pub fn terms(&self) -> &str {
        self.pools.iter().find(|pool| pool.id == self.pool).map_or("", |pool| &pool.terms)
    }

    pub fn other_pools(&self) -> impl Iterator<Item = &PoolSummary> {
        self.pools.iter().filter(|pool| pool.id != self.pool)
    }

    /// Says which games the table rests on, and which it leaves out.
    pub fn basis(&self) -> String {
        let runs = if self.runs == 0 { String::new() } else { format!(" of {}", counted(self.runs, "run")) };
        let left_out: Vec<_> =
            self.left_out.iter().map(|part| format!("{} {}", part.games, part.reason)).collect();
        let left_out = if left_out.is_empty() {
            String::new()
        } else {
            format!(" Games left out: {}.", left_out.join("; "))
        };
        format!("From {}{runs}.{left_out}", counted(self.games, "game"))
    }
}

impl fmt::Display for Leaderboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.players.is_empty() {
            writeln!(
                f,
                "No game has been finished on these terms. `computer-chess rate PLAYER...` plays some.\n"
            )?;
        } else {
            writeln!(f, "{}\n", tables(&self.sections()))?;
        }

        for row @ Ranked { player, advice, command, .. } in &self.players {
            match (advice, row.place_in_words()) {
                (Some(advice), _) => writeln!(f, "{player} is provisional. {advice}")?,
                (None, Some(place)) => writeln!(f, "{player} is {place}.")?,
                (None, None) => {}
            }
            if let Some(command) = command {
                writeln!(f, "  To establish it: {command}")?;
            }
        }

        write!(f, "Terms: {}.\n{}", self.terms(), self.basis())?;
        for PoolSummary { id, terms, games } in self.other_pools() {
            write!(f, "\n  --pool {id} has {}: {terms}", counted(games, "game"))?;
        }
        Ok(())
    }
}
