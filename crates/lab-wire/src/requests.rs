//! A match as it is asked for, by a request or by a command's flags.

use game::{PlayerSpec, Variant};
use serde::Deserialize;
use utoipa::ToSchema;
use wire::{ClockRequest, Limits, ranges, within};

use crate::{Budget, BuiltInBook, SprtTerms};

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct NewMatch {
    /// A spec such as `stockfish:5`, `agent,name=Mine` or `jev:balanced,search=0.6`, or a name; `GET /api/players` lists
    /// both. The score is from this player's side.
    #[schema(value_type = String)]
    pub a: PlayerSpec,
    /// The other player.
    #[schema(value_type = String)]
    pub b: PlayerSpec,
    /// An even number up to 100000: each opening is played with both colours. Default 20, or 20000 with `sprt`.
    #[serde(default, deserialize_with = "ranges::games")]
    pub games: Option<u32>,
    /// Fixes the openings and the server's own random choices. It is secret until the end. Default: a random one.
    #[serde(default, deserialize_with = "ranges::seed")]
    pub seed: Option<u64>,
    /// The openings. Default `named`.
    pub book: Option<BuiltInBook>,
    /// Games at a time; an agent plays them by asking `next` with a `slot`. Default: 1 with an agent, 8 with a model, or
    /// else one for each core.
    #[serde(default, deserialize_with = "ranges::concurrency")]
    pub concurrency: Option<u32>,
    /// `{"depth": 8}`, `{"nodes": 5000}` or `{"movetime_ms": 100}`, for each engine or Jev that has no limit of its own.
    #[serde(default)]
    pub limit: Limits,
    /// `{"initial": 10, "increment": 0.1}`, in seconds.
    pub clock: Option<ClockRequest>,
    /// Milliseconds that a player may overstep its clock, up to 60000. Default 0.
    #[serde(default, deserialize_with = "ranges::time_margin_ms")]
    pub time_margin_ms: Option<u64>,
    /// Default `standard`. In `chess960` each pair has another start, in an order that the seed fixes.
    pub variant: Option<Variant>,
    /// One start of Chess960 for all games, 0 to 959. The openings are then `generated` by default.
    #[serde(default, deserialize_with = "ranges::position")]
    pub position: Option<u16>,
    /// A game is drawn at this length, its opening included. Default 300.
    #[serde(default, deserialize_with = "ranges::max_plies")]
    pub max_plies: Option<usize>,
    /// Seconds for each move of an agent, which loses the game by missing them. Default 120, and none for a model.
    #[serde(default, deserialize_with = "ranges::deadline")]
    pub deadline: Option<u64>,
    /// An agent or a model that sends this many bad moves in one turn loses the game. Default 3.
    #[serde(default, deserialize_with = "ranges::tries")]
    pub tries: Option<u32>,
    /// How many hints of each kind an agent has in each game. Default 0.
    #[serde(default, deserialize_with = "ranges::hints")]
    pub hints: Option<u32>,
    /// `false` withholds the analysis and the legal moves from an agent.
    pub aids: Option<bool>,
    /// A game is won once both players have seen a lead of this many centipawns for three moves.
    #[serde(default, deserialize_with = "ranges::win_score")]
    pub win_score: Option<i32>,
    /// After ply 80, a game is drawn once both have seen no larger lead than this for eight moves.
    #[serde(default, deserialize_with = "ranges::draw_score")]
    pub draw_score: Option<i32>,
    /// `{"elo0": 0, "elo1": 10}` stops the match once the games tell which is nearer to the truth.
    pub sprt: Option<SprtTerms>,
    /// In dollars. No request to a model starts once this much is spent.
    pub budget: Option<Budget>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct NewRating {
    /// As `a` of a match.
    #[schema(value_type = String)]
    pub player: PlayerSpec,
    /// The most games to play, an even number. Default 200.
    #[serde(default, deserialize_with = "ranges::games")]
    pub games: Option<u32>,
    /// Stop once the interval reaches no further than this either way. Default 100, unless `games` is given.
    #[serde(default, deserialize_with = "within::<_, _, 1, 2000>")]
    pub margin: Option<u32>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::seed")]
    pub seed: Option<u64>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::deadline")]
    pub deadline: Option<u64>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::tries")]
    pub tries: Option<u32>,
    /// As in a match.
    pub aids: Option<bool>,
    /// As in a match.
    pub book: Option<BuiltInBook>,
    /// As in a match. The ladder was measured in standard chess.
    pub variant: Option<Variant>,
    /// The most games at a time; fewer are played at first. Default: 1 with an agent, 8 with a model, or else 2.
    #[serde(default, deserialize_with = "ranges::concurrency")]
    pub concurrency: Option<u32>,
    /// As in a match.
    pub budget: Option<Budget>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct NewTournament {
    /// From 2 to 32, each as `a` of a match.
    #[schema(value_type = Vec<String>)]
    pub players: Vec<PlayerSpec>,
    /// `true` has the first player meet each of the others, and those not meet each other.
    pub gauntlet: Option<bool>,
    /// For each pairing, an even number. Default 20.
    #[serde(default, deserialize_with = "ranges::games")]
    pub games: Option<u32>,
    /// Over all pairings. Default as in a match.
    #[serde(default, deserialize_with = "ranges::concurrency")]
    pub concurrency: Option<u32>,
    /// In dollars, over all pairings.
    pub budget: Option<Budget>,
    /// As in a match. Every pairing has the same openings.
    #[serde(default, deserialize_with = "ranges::seed")]
    pub seed: Option<u64>,
    /// As in a match.
    pub book: Option<BuiltInBook>,
    /// As in a match.
    #[serde(default)]
    pub limit: Limits,
    /// As in a match.
    pub clock: Option<ClockRequest>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::time_margin_ms")]
    pub time_margin_ms: Option<u64>,
    /// As in a match.
    pub variant: Option<Variant>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::position")]
    pub position: Option<u16>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::max_plies")]
    pub max_plies: Option<usize>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::deadline")]
    pub deadline: Option<u64>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::tries")]
    pub tries: Option<u32>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::hints")]
    pub hints: Option<u32>,
    /// As in a match.
    pub aids: Option<bool>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::win_score")]
    pub win_score: Option<i32>,
    /// As in a match.
    #[serde(default, deserialize_with = "ranges::draw_score")]
    pub draw_score: Option<i32>,
}

impl NewTournament {
    pub fn pairing(&self, a: PlayerSpec, b: PlayerSpec) -> NewMatch {
        let Self {
            games,
            concurrency,
            budget,
            seed,
            book,
            limit,
            clock,
            time_margin_ms,
            variant,
            position,
            max_plies,
            deadline,
            tries,
            hints,
            aids,
            win_score,
            draw_score,
            ..
        } = *self;
        NewMatch {
            a,
            b,
            games,
            concurrency,
            budget,
            seed,
            book,
            limit,
            clock,
            time_margin_ms,
            variant,
            position,
            max_plies,
            deadline,
            tries,
            hints,
            aids,
            win_score,
            draw_score,
            sprt: None,
        }
    }
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct Resumption {
    /// In dollars, all that has been spent included. Default: as it was.
    pub budget: Option<Budget>,
}

impl NewMatch {
    /// With every default.
    pub fn between(a: PlayerSpec, b: PlayerSpec) -> Self {
        Self {
            a,
            b,
            games: None,
            seed: None,
            book: None,
            concurrency: None,
            limit: Limits::default(),
            clock: None,
            time_margin_ms: None,
            variant: None,
            position: None,
            max_plies: None,
            deadline: None,
            tries: None,
            hints: None,
            aids: None,
            win_score: None,
            draw_score: None,
            sprt: None,
            budget: None,
        }
    }
}
