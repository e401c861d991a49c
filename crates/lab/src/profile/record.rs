//! The games that a profile is made of.

use game::{Overview, Status, excerpt};
use games::storage_error;
use lab_wire::{Leaderboard, LeaderboardQuery, OwnGame, Ranked};
use shakmaty::Color;
use store::{Naming, Reader, Selection, StatusTest};
use wire::{ApiError, ErrorCode, Review};

use crate::{Points, Pool, Pools, Reviewable};

/// A profile examines this many of a player's latest games.
const EXAMINED_GAMES: usize = 100;

/// One player's finished games.
pub struct Record {
    pub name: String,
    pub pool: Option<String>,
    /// The player's games, newest first.
    pub games: Vec<OwnGame>,
    /// Of the rungs that the player has met, the one nearest to its rating.
    pub nearest_rung: Option<String>,
    is_imported: bool,
}

/// A game with its moves, and its review if it has one.
pub struct Examined {
    pub facts: OwnGame,
    pub subject: Reviewable,
    pub review: Option<Review>,
    /// An imported game's comment on each move.
    pub comments: Vec<String>,
}

impl Record {
    /// The games of the row that has this name. With no such row, those that were played under it outside runs.
    pub fn find(reader: &Reader, pools: &Pools, name: &str, pool: Option<&str>) -> Result<Self, ApiError> {
        let chosen = pools.pool_with(pool, name)?;
        let board = pools.leaderboard(&LeaderboardQuery { pool: Some(chosen.id().into()), anchor: None })?;
        let of_row = pools.row_named(chosen, &board, name).map(|row| Self::of_row(chosen, &board, row));
        let record = match of_row.filter(|record| !record.games.is_empty()) {
            Some(record) => record,
            None => Self::outside_runs(reader, name.trim()).map_err(storage_error)?,
        };
        if record.games.is_empty() {
            return Err(ErrorCode::NotFound.saying(format!(
                "no player called {:?} has finished a game here; give its name as the leaderboard shows it",
                excerpt(name)
            )));
        }
        Ok(record)
    }

    pub fn of_row(pool: &Pool, board: &Leaderboard, row: &Ranked) -> Self {
        let games: Vec<_> = pool.games_of(&row.player).collect();
        let level = |row: &Ranked| row.estimate.elo.or(row.estimate.elo_high).or(row.estimate.elo_low);
        let was_met =
            |rung: &&Ranked| games.iter().take(EXAMINED_GAMES).any(|game| game.opponent == rung.player);
        let rungs = board.players.iter().filter(|other| other.rung.is_some()).filter(was_met);
        let distances = rungs.filter_map(|rung| Some(((level(rung)? - level(row)?).abs(), &rung.player)));
        let nearest_rung =
            distances.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, name)| name.clone());
        Self {
            name: row.player.clone(),
            pool: Some(board.pool.clone()),
            games,
            nearest_rung,
            is_imported: pool.is_imported(),
        }
    }

    fn outside_runs(reader: &Reader, name: &str) -> Result<Self, store::Error> {
        let selection = Selection {
            status: StatusTest::Finished,
            player: Some(name.into()),
            naming: Naming::Whole,
            in_run: Some(false),
            before: None,
            limit: EXAMINED_GAMES,
        };
        let mut record =
            Self { name: name.into(), pool: None, games: Vec::new(), nearest_rung: None, is_imported: false };
        for Overview { id, seats, status, winner, .. } in reader.archive(&selection)? {
            let is_own = |color: &Color| seats[*color].title().to_lowercase() == name.to_lowercase();
            let Some(color) = [Color::White, Color::Black].into_iter().find(is_own) else { continue };
            if status == Status::Aborted {
                continue;
            }

            let ending =
                reader.game(&id)?.finished().map_or(status.as_str(), |finished| finished.cause()).into();
            record.name = seats[color].title();
            record.games.push(OwnGame {
                id,
                color,
                opponent: seats[!color].title(),
                score: Points::of(color, winner).score(),
                ending,
            });
        }
        Ok(record)
    }

    /// The latest games, with the reviews that are kept of them.
    pub fn examine(&self, reader: &Reader) -> Result<Vec<Examined>, store::Error> {
        let examine = |facts: &OwnGame| {
            let id = facts.id.clone();
            let (subject, comments) = if self.is_imported {
                let text = reader.imported_pgn(&id)?.unwrap_or_default();
                let sheet = game::pgn::read(&text)
                    .map_err(|fault| store::Error::Unreadable(format!("game {id}: {fault}")))?;
                (Reviewable::imported(id, &sheet), sheet.comments)
            } else {
                (Reviewable::own(id, reader.game(&facts.id)?), Vec::new())
            };
            Ok(Examined { facts: facts.clone(), review: subject.kept_review(reader)?, subject, comments })
        };
        self.games.iter().take(EXAMINED_GAMES).map(examine).collect()
    }
}
