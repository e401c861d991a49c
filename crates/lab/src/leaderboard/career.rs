//! One player's games in a pool, opponent by opponent.

use std::collections::HashMap;

use game::{Entrant, excerpt};
use lab_wire::{Career, Leaderboard, Opponent, OwnGame, Ranked, Score};
use wire::{ApiError, ErrorCode};

use super::{Pool, Pools};

/// A player's page lists this many of its latest games.
const LISTED_GAMES: usize = 500;

impl Pools {
    /// `board` is the table of `pool`.
    pub fn career(&self, pool: &Pool, board: &Leaderboard, name: &str) -> Result<Career, ApiError> {
        let unknown =
            || ErrorCode::NotFound.saying(format!("no player of this table is called {:?}", excerpt(name)));
        let number = self.number_in(pool, name.trim()).ok_or_else(unknown)?;
        let name = pool.field.name(number);
        let row = board.players.iter().find(|row| row.player == name).ok_or_else(unknown)?;

        let roster = self.roster_of(pool);
        let key = roster.owner_of(name).map(|key| roster.row_of(key)).unwrap_or_default();
        let mut meetings = pool.meetings_of(number);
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
    /// By each opponent's name, the player's score against it, and those of their games that are listed.
    fn meetings_of(&self, player: usize) -> HashMap<&str, (Score, Vec<OwnGame>)> {
        let mut meetings = HashMap::<_, (Score, Vec<_>)>::new();
        let own_games = self.games.iter().rev().filter(|game| game.players.iter().any(|&one| one == player));
        for (later_games, game) in own_games.enumerate() {
            let (opponent, color, score) = match game.players.a == player {
                true => (Entrant::B, game.color_of_a, game.points.score()),
                false => (Entrant::A, !game.color_of_a, game.points.score().reversed()),
            };
            let (total, games) = meetings.entry(self.name_of(game, opponent)).or_default();
            *total += score;
            if later_games < LISTED_GAMES {
                games.push(OwnGame { id: game.id.clone(), color, score, ending: game.ending.clone() });
            }
        }
        meetings
    }
}
