//! The table of a data folder's games.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Ranked, Section, tables::tables};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Leaderboard {
    /// Group by group, best first.
    pub players: Vec<Ranked>,
    /// The finished matches, ratings and pairings that it rests on.
    pub runs: usize,
    pub games: usize,
    /// Games that the same players had played before, in another run with the same seed. They count once.
    pub repeated_games: usize,
    /// As `gnuchess:2 is 1500`, if one was asked for.
    pub anchor: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LeaderboardQuery {
    /// `NAME=ELO` moves the table so that this player, landmark or rung has this rating.
    pub anchor: Option<String>,
}

impl Leaderboard {
    pub fn basis(&self) -> String {
        let Self { runs, games, repeated_games, .. } = self;
        let notes = [
            Some(format!("From {games} games of {runs} finished matches.")),
            (*repeated_games > 0)
                .then(|| format!(" {repeated_games} more only repeated a game of another run.")),
        ];
        notes.into_iter().flatten().collect()
    }
}

impl fmt::Display for Leaderboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.players.is_empty() {
            return f.write_str("No run has finished here. `rate` and `tournament` play one.");
        }
        writeln!(f, "{}\n", tables(&Section::of_leaderboard(&self.players, self.anchor.as_deref())))?;
        for Ranked { player, landmarks, .. } in &self.players {
            landmarks.iter().try_for_each(|landmarks| writeln!(f, "{player} is {landmarks}."))?;
        }
        f.write_str(&self.basis())
    }
}
