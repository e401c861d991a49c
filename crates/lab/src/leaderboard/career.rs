//! One player's games in a pool, opponent by opponent.

use std::collections::HashMap;

use game::{Entrant, excerpt};
use lab_wire::{Career, Leaderboard, Opponent, OwnGame, Ranked, Score};
use wire::{ApiError, ErrorCode};

use super::{Pool, Pools};

/// A player's page lists this many of its latest games.
const LISTED_GAMES: usize = 500;

impl Pools {
    /// The row of `board`, the table of `pool`, that has this name or once had it.
    pub(crate) fn row_named<'a>(
        &self,
        pool: &Pool,
        board: &'a Leaderboard,
        name: &str,
    ) -> Option<&'a Ranked> {
        let name = pool.field.name(self.number_in(pool, name.trim())?);
        board.players.iter().find(|row| row.player == name)
    }

    /// The career of the player with this name. `board` is the table of `pool`.
    pub fn career(&self, pool: &Pool, board: &Leaderboard, name: &str) -> Result<Career, ApiError> {
        let unknown =
            || ErrorCode::NotFound.saying(format!("no player of this table is called {:?}", excerpt(name)));
        let number = self.number_in(pool, name.trim()).ok_or_else(unknown)?;
        let row = self.row_named(pool, board, name).ok_or_else(unknown)?;
        let name = row.player.as_str();

        let roster = self.roster_of(pool);
        let key = roster.owner_of(name).map(|key| roster.row_of(key)).unwrap_or_default();
        let mut meetings = pool.meetings_of(name);
        let opponent = |other: &Ranked| {
            let (score, games) = meetings.remove(other.player.as_str())?;
            let [elo, ..] = other.cells();
            Some(Opponent { name: other.player.clone(), elo, score, games })
        };
        Ok(Career {
            row: row.clone(),
            other_names: roster.names_of_row(&key).filter(|other| *other != name).cloned().collect(),
            opponents: board.players.iter().filter_map(opponent).collect(),
            runs: pool.runs.get(&number).into_iter().flatten().map(|source| source.run()).collect(),
        })
    }
}

impl Pool {
    /// The player's games in this pool, newest first.
    pub(crate) fn games_of<'a>(&'a self, player: &'a str) -> impl Iterator<Item = OwnGame> + 'a {
        self.games.iter().rev().filter_map(move |game| {
            let side = Entrant::BOTH.into_iter().find(|&side| self.name_of(game, side) == player)?;
            let (opponent, color, score) = match side {
                Entrant::A => (Entrant::B, game.color_of_a, game.points.score()),
                Entrant::B => (Entrant::A, !game.color_of_a, game.points.score().reversed()),
            };
            let opponent = self.name_of(game, opponent).into();
            Some(OwnGame { id: game.id.clone(), color, opponent, score, ending: game.ending.clone() })
        })
    }

    /// By each opponent's name, the player's score against it, and those of their games that are listed.
    fn meetings_of(&self, player: &str) -> HashMap<String, (Score, Vec<OwnGame>)> {
        let mut meetings = HashMap::<_, (Score, Vec<_>)>::new();
        for (later_games, game) in self.games_of(player).enumerate() {
            let (total, games) = meetings.entry(game.opponent.clone()).or_default();
            *total += game.score;
            if later_games < LISTED_GAMES {
                games.push(game);
            }
        }
        meetings
    }
}
