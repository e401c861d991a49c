//! A match as it is asked for, by a request or by a command's flags.

use app::{
    game::{Engine, Limit, Setup},
    wire::{ApiError, ClockRequest, finite, within},
};
use serde::{Deserialize, Serialize};
use stats::{Model, Sprt};
use utoipa::ToSchema;
use vocabulary::keywords;

use super::{Shard, Terms};
use crate::lab::{
    Both, Entrant, Player,
    player::{Effort, Kind},
};

const MOST_GAMES: u64 = 100_000;
const USUAL_GAMES: u32 = 20;
const SPRT_GAMES: u32 = 20_000;
const RATING_GAMES: u32 = 200;
const USUAL_MARGIN: u32 = 100;

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct NewMatch {
    /// `stockfish:LEVEL`, `gnuchess:LEVEL`, `jev:PRESET`, `sparring:RUNG` or `agent`, then any options, as in
    /// `agent,name=Mine` or `jev:balanced,search=0.6`. The score is from this player's side.
    #[schema(value_type = String)]
    pub a: Player,
    /// The other player.
    #[schema(value_type = String)]
    pub b: Player,
    /// An even number up to 100000: each opening is played with both colours. Default 20, or 20000 with `sprt`.
    #[serde(default, deserialize_with = "within::<_, _, 2, MOST_GAMES>")]
    pub games: Option<u32>,
    /// Fixes the openings and the server's own random choices. It is secret until the end. Default: a random one.
    #[serde(default, deserialize_with = "within::<_, _, 0, { u64::MAX }>")]
    pub seed: Option<u64>,
    /// Games at a time; always 1 with an agent. Default: one for each core.
    #[serde(default, deserialize_with = "within::<_, _, 1, 256>")]
    pub concurrency: Option<u32>,
    /// `{"depth": 8}`, `{"nodes": 5000}` or `{"movetime_ms": 100}`, for each engine or Jev that has no limit of its own.
    #[serde(default)]
    pub limit: Effort,
    /// `{"initial": 10, "increment": 0.1}`, in seconds.
    pub clock: Option<ClockRequest>,
    /// A game is drawn at this length, its opening included. Default 300.
    #[serde(default, deserialize_with = "within::<_, _, 1, { Setup::MOST_PLIES as u64 }>")]
    pub max_plies: Option<usize>,
    /// Seconds for each move of an agent, which loses the game by missing them. Default 120.
    #[serde(default, deserialize_with = "within::<_, _, 1, 86_400>")]
    pub deadline: Option<u64>,
    /// An agent that sends this many bad moves in one turn loses the game. Default 3.
    #[serde(default, deserialize_with = "within::<_, _, 1, 100>")]
    pub tries: Option<u32>,
    /// How many hints of each kind an agent has in each game. Default 0.
    #[serde(default, deserialize_with = "within::<_, _, 0, { Limit::LARGEST as u64 }>")]
    pub hints: Option<u32>,
    /// A game is won once both players have seen a lead of this many centipawns for three moves.
    #[serde(default, deserialize_with = "within::<_, _, 1, 20_000>")]
    pub win_score: Option<i32>,
    /// After ply 80, a game is drawn once both have seen no larger lead than this for eight moves.
    #[serde(default, deserialize_with = "within::<_, _, 0, 1000>")]
    pub draw_score: Option<i32>,
    /// `{"elo0": 0, "elo1": 10}` stops the match once the games tell which is nearer to the truth.
    pub sprt: Option<SprtTerms>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct NewRating {
    /// As `a` of a match.
    #[schema(value_type = String)]
    pub player: Player,
    /// The most games to play, an even number. Default 200.
    #[serde(default, deserialize_with = "within::<_, _, 2, MOST_GAMES>")]
    pub games: Option<u32>,
    /// Stop once the interval reaches no further than this either way. Default 100, unless `games` is given.
    #[serde(default, deserialize_with = "within::<_, _, 1, 2000>")]
    pub margin: Option<u32>,
    /// As in a match.
    #[serde(default, deserialize_with = "within::<_, _, 0, { u64::MAX }>")]
    pub seed: Option<u64>,
    /// As in a match.
    #[serde(default, deserialize_with = "within::<_, _, 1, 86_400>")]
    pub deadline: Option<u64>,
    /// As in a match.
    #[serde(default, deserialize_with = "within::<_, _, 1, 100>")]
    pub tries: Option<u32>,
}

keywords! {
    #[derive(Default)]
    pub enum EloScale {
        #[default]
        Logistic = "logistic",
        Normalized = "normalized",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SprtTerms {
    #[serde(deserialize_with = "finite")]
    pub elo0: f64,
    #[serde(deserialize_with = "finite")]
    pub elo1: f64,
    /// The chance of wrongly accepting `elo1`. Default 0.05.
    #[serde(default = "usual_risk", deserialize_with = "finite")]
    pub alpha: f64,
    /// The chance of wrongly accepting `elo0`. Default 0.05.
    #[serde(default = "usual_risk", deserialize_with = "finite")]
    pub beta: f64,
    /// Default `logistic`, the scale of the report's `elo`.
    #[serde(default)]
    pub model: EloScale,
}

fn usual_risk() -> f64 {
    0.05
}

impl SprtTerms {
    pub fn test(self) -> Sprt {
        let Self { elo0, elo1, alpha, beta, model } = self;
        Sprt {
            elo0,
            elo1,
            alpha,
            beta,
            model: if model == EloScale::Logistic { Model::Logistic } else { Model::Normalised },
        }
    }

    pub fn checked(self) -> Result<Self, ApiError> {
        let reach = if self.model == EloScale::Logistic { 1000.0 } else { 200.0 };
        if !(-reach <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= reach) {
            return Err(ApiError::field(
                "sprt",
                format!("elo0 must be below elo1, and both within ±{reach}"),
            ));
        }
        if ![self.alpha, self.beta].iter().all(|risk| (1e-6..0.5).contains(risk)) {
            return Err(ApiError::field("sprt", "alpha and beta must be above 0 and below 0.5"));
        }
        Ok(self)
    }
}

impl NewMatch {
    /// With every default.
    pub fn between(a: Player, b: Player) -> Self {
        Self {
            a,
            b,
            games: None,
            seed: None,
            concurrency: None,
            limit: Effort::default(),
            clock: None,
            max_plies: None,
            deadline: None,
            tries: None,
            hints: None,
            win_score: None,
            draw_score: None,
            sprt: None,
        }
    }

    pub fn into_terms(self) -> Result<Terms, ApiError> {
        refuse_ladder("a", &self.a)?;
        refuse_ladder("b", &self.b)?;
        self.settle()
    }

    fn settle(self) -> Result<Terms, ApiError> {
        let games = self.games.unwrap_or(if self.sprt.is_some() { SPRT_GAMES } else { USUAL_GAMES });
        if games % 2 == 1 {
            let fault = format!(
                "each opening is played with both colours, so ask for {} or {}",
                games - 1,
                games + 1
            );
            return Err(ApiError::field("games", fault));
        }
        let players = Both { a: self.a, b: self.b };
        for player in Entrant::BOTH.map(|entrant| &players[entrant]) {
            let counts_no_nodes = matches!(player.kind, Kind::Engine(Engine::GnuChess, _) | Kind::Jev(_));
            if counts_no_nodes && player.effort.or(self.limit).nodes.is_some() {
                return Err(ApiError::field(
                    "nodes",
                    format!("{} cannot count nodes; give it depth=N", player.label()),
                ));
            }
            let gives_no_score = matches!(player.kind, Kind::Agent | Kind::Sparring(_));
            if gives_no_score && self.win_score.or(self.draw_score).is_some() {
                let fault = format!("both players must give scores, and {} gives none", player.label());
                return Err(ApiError::field(
                    if self.win_score.is_some() { "win_score" } else { "draw_score" },
                    fault,
                ));
            }
        }
        self.clock.map(ClockRequest::time_control).transpose()?;
        let has_agent = players.iter().any(Player::is_agent);
        Ok(Terms {
            games,
            // Small enough for any JSON reader to hold exactly.
            seed: self.seed.unwrap_or_else(|| rand::random::<u64>() >> 11),
            concurrency: if has_agent {
                1
            } else {
                self.concurrency.unwrap_or(crate::cores().min(32) as u32).min(games)
            },
            limit: self.limit,
            clock: self.clock,
            max_plies: self.max_plies.unwrap_or(Terms::USUAL_MAX_PLIES),
            deadline: self.deadline.unwrap_or(120),
            tries: self.tries.unwrap_or(3),
            hints: self.hints.unwrap_or(0),
            win_score: self.win_score,
            draw_score: self.draw_score,
            sprt: self.sprt.map(SprtTerms::checked).transpose()?,
            margin: None,
            book: None,
            shard: Shard::WHOLE,
            players,
        })
    }
}

impl NewRating {
    pub fn into_terms(self) -> Result<Terms, ApiError> {
        let Self { player, games, margin, seed, deadline, tries } = self;
        refuse_ladder("player", &player)?;
        let margin = margin.or(games.is_none().then_some(USUAL_MARGIN));
        // A pair at a time, since each pair's rung depends on all before it.
        let (games, concurrency) = (games.or(Some(RATING_GAMES)), Some(2));
        let request = NewMatch {
            games,
            seed,
            concurrency,
            deadline,
            tries,
            ..NewMatch::between(player, Player::ladder())
        };
        Ok(Terms { margin, ..request.settle()? })
    }
}

fn refuse_ladder(field: &str, player: &Player) -> Result<(), ApiError> {
    match player.kind {
        Kind::Ladder => Err(ApiError::field(
            field,
            "the ladder is no player; name a rung, as sparring:3, or ask for a rating",
        )),
        _ => Ok(()),
    }
}
