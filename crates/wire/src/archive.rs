//! The list of games.

use std::{fmt, str::FromStr};

use game::{Game, Opening, Overview, Status, UnknownKeyword, keywords};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use utoipa::{IntoParams, ToSchema};

use super::{GameId, Roster, Side, numbers::within};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct ArchiveQuery {
    /// A state's `status`, or `finished` for any ending.
    #[param(value_type = Option<String>)]
    pub status: Option<StatusFilter>,
    /// A player's name, seat type or engine, in any letter case.
    pub player: Option<String>,
    /// How many games, up to 200. Default 50.
    #[serde(deserialize_with = "within::<_, _, 1, 200>")]
    pub limit: Option<usize>,
    /// Only games older than the one with this id.
    #[param(value_type = Option<String>)]
    pub before: Option<GameId>,
}

impl ArchiveQuery {
    pub const DEFAULT_LIMIT: usize = 50;
}

keywords! {
    pub enum Phase {
        Finished = "finished",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatusFilter {
    Is(Status),
    Finished,
}

impl FromStr for StatusFilter {
    type Err = UnknownKeyword;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        word.parse().map(|Phase::Finished| Self::Finished).or_else(|_| word.parse().map(Self::Is))
    }
}

impl fmt::Display for StatusFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(status) => status.fmt(f),
            Self::Finished => Phase::Finished.fmt(f),
        }
    }
}

impl Serialize for StatusFilter {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for StatusFilter {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?
            .parse()
            .map_err(|error| Error::custom(format!("{error}, {}", Phase::Finished)))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Archive {
    /// The games, newest first.
    pub games: Vec<Summary>,
    /// The `before` that gives the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_before: Option<GameId>,
}

/// What the games page shows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lists {
    pub live: Vec<Summary>,
    /// There are more games in progress than `live` has room for.
    pub more_live: bool,
    pub archive: Archive,
}

/// The games page's query, as it stands in the address.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// Any part of a name, seat type or engine.
    pub player: Option<String>,
    pub status: Option<String>,
    /// If this is given, the games of matches are listed too.
    pub with_matches: Option<String>,
    pub limit: Option<String>,
    pub before: Option<String>,
}

impl Search {
    pub fn query_string(&self) -> String {
        let Self { player, status, with_matches, limit, before } = self;
        let pairs = [
            ("player", player),
            ("status", status),
            ("with_matches", with_matches),
            ("limit", limit),
            ("before", before),
        ];
        let given = pairs.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)));
        form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    pub id: GameId,
    pub status: Status,
    pub game_over: bool,
    pub winner: Option<Side>,
    #[serde(flatten)]
    pub roster: Roster,
    pub plies: usize,
    pub fen: String,
    /// The last move, in UCI.
    pub last_uci: Option<String>,
    /// When the game was created, as `2026-08-08T14:03:27Z`.
    pub created: String,
    pub private: bool,
    /// A mock has stood in for a Jev seat's judge or planner.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mock: bool,
    /// The opening of a game that is over, if it has a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
}

impl Summary {
    pub fn of(id: &GameId, game: &Game) -> Self {
        Overview::of(id, game).into()
    }
}

impl From<Overview> for Summary {
    fn from(
        Overview { id, status, winner, seats, plies, fen, last_uci, created, private, mock, opening }: Overview,
    ) -> Self {
        Self {
            id,
            status,
            game_over: status.is_over(),
            winner: winner.map(Side::from),
            roster: Roster::of(&seats),
            plies,
            fen,
            last_uci,
            created: created.to_string(),
            private,
            mock,
            opening,
        }
    }
}
