//! What lies behind one row of the leaderboard.

use game::{GameId, MatchId};
use sha2::{Digest, Sha256};
use shakmaty::Color;

use crate::{Ranked, Score};

const LONGEST_PLAIN_NAME: usize = 60;

pub struct Career {
    pub row: Ranked,
    /// The player's earlier names, and those of the players that were joined to it.
    pub other_names: Vec<String>,
    /// The player's opponents, the strongest first.
    pub opponents: Vec<Opponent>,
    /// The runs whose games count for the player, oldest first.
    pub runs: Vec<CountedRun>,
}

pub struct Opponent {
    pub name: String,
    /// The opponent's rating, as the table shows it.
    pub elo: String,
    /// The score against this opponent, from the side of the player whose career this is.
    pub score: Score,
    /// The games against this opponent, newest first. Only a player's latest games are listed.
    pub games: Vec<OwnGame>,
}

#[derive(Clone)]
pub struct OwnGame {
    pub id: GameId,
    pub color: Color,
    pub opponent: String,
    pub score: Score,
    pub ending: String,
}

#[derive(Debug, Clone)]
pub struct CountedRun {
    pub id: MatchId,
    pub date: String,
    /// The command that repeats the run.
    pub command: String,
}

impl Career {
    pub fn listed_games(&self) -> impl Iterator<Item = &OwnGame> {
        self.opponents.iter().flat_map(|opponent| &opponent.games)
    }
}

/// A name as a part of an address or a path. It depends on the name alone, so that a published link stays right.
pub fn slug(name: &str) -> String {
    let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "-_.".contains(symbol);
    let has_plain_ends = name.trim_matches('.') == name;
    if name.chars().all(is_plain) && has_plain_ends && name.len() <= LONGEST_PLAIN_NAME {
        return name.into();
    }
    let hash = format!("{:x}", Sha256::digest(name.to_lowercase()));
    let words = name.split(|symbol: char| !symbol.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let readable = Vec::from_iter(words).join("-");
    format!("{readable:.LONGEST_PLAIN_NAME$}-{hash:.6}").trim_start_matches('-').into()
}
