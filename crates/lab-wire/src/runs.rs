//! What is shown of a run, to anyone and to its agents.

use std::{collections::BTreeMap, fmt};

use game::{Dollars, GameId, MatchId, MatchStatus, Usage};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Report, RunKind, TournamentReport};
use wire::{Side, within};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct MatchView {
    #[serde(flatten)]
    pub state: RunState,
    /// The tournament of which this match is a pairing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<MatchId>,
    pub report: Report,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TournamentView {
    #[serde(flatten)]
    pub state: RunState,
    pub gauntlet: bool,
    pub report: TournamentReport,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[serde(untagged)]
pub enum RunView {
    /// A match or a rating.
    Match(Box<MatchView>),
    Tournament(Box<TournamentView>),
}

/// A run's result, without its state.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum RunReport {
    Match(Box<Report>),
    Tournament(TournamentReport),
}

impl RunReport {
    pub fn of_a_match(&self) -> Option<&Report> {
        if let Self::Match(report) = self { Some(report) } else { None }
    }
}

impl fmt::Display for RunReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Match(report) => report.fmt(f),
            Self::Tournament(report) => report.fmt(f),
        }
    }
}

impl RunView {
    pub fn into_report(self) -> RunReport {
        match self {
            Self::Match(view) => RunReport::Match(view.report.into()),
            Self::Tournament(view) => RunReport::Tournament(view.report),
        }
    }

    pub fn state(&self) -> &RunState {
        match self {
            Self::Match(view) => &view.state,
            Self::Tournament(view) => &view.state,
        }
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct RunState {
    pub id: MatchId,
    pub kind: RunKind,
    pub status: MatchStatus,
    /// When the run was created, as `2026-08-08T14:03:27Z`.
    pub created: String,
    /// The most games that the run will have.
    pub planned_games: usize,
    /// How many games have been scored.
    pub played_games: u32,
    /// Every answered request to a model.
    pub usage: Usage,
    /// The seconds and the tries that an agent has for each move.
    pub deadline: u64,
    pub tries: u32,
    /// The run's seed. Null until the end.
    pub seed: Option<u64>,
    /// The agents that have yet to ask for a game.
    pub waiting_for: Vec<String>,
    /// The games in play.
    pub playing: Vec<GameId>,
    /// A rating waits while a rung is measured under a Stockfish that the ladder's table does not know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measuring: Option<Measuring>,
    /// What is holding the match up. The server keeps trying.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Why the run ended before its time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    /// The run has finished.
    pub complete: bool,
    /// The run's budget, in dollars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<f64>,
    /// What a running match is likely to cost in all, going by its games so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likely_cost_usd: Option<f64>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Measuring {
    pub rung: u8,
    pub stockfish: String,
    pub games: u32,
    pub most_games: u32,
}

impl fmt::Display for Measuring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "measuring rung {} as {} plays it, once for this data folder", self.rung, self.stockfish)
    }
}

impl RunState {
    /// The cost so far, such as "$0.42 spent, likely $3.10 in all". `None` until a model has been asked.
    pub fn spending(&self) -> Option<String> {
        let usage = self.usage;
        if usage.requests == 0 {
            return None;
        }

        let spent = match usage.cost_usd {
            Some(_) => format!("{:.3} spent", Dollars(usage.cost_usd)),
            None if usage.input_tokens + usage.output_tokens == 0 => Dollars(None).to_string(),
            None => format!("{} tokens, {}", usage.input_tokens + usage.output_tokens, Dollars(None)),
        };
        let budget = self.budget.map(|budget| format!(" of ${budget}"));
        let likely = self.likely_cost_usd.map(|cost| format!(", likely {:.2} in all", Dollars(Some(cost))));
        Some([Some(spent), budget, likely].into_iter().flatten().collect())
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Next {
    /// Play this game under `/api/games/{id}`, with `token` as the Bearer token.
    Seat { game: GameId, color: Side, token: String, deadline: u64, tries: u32 },
    /// The match is over. In a tournament the agent has played all its games: `report` is that of its last pairing, and
    /// `tournament` is how all of it stands.
    Done {
        done: bool,
        report: Box<Report>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tournament: Option<TournamentReport>,
    },
    /// The time ran out: ask again.
    NotYet { done: bool },
}

#[derive(Debug, Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Slot {
    /// To play several games at once, ask with each number from 0 up to the match's concurrency less one. Default 0.
    #[serde(default, deserialize_with = "within::<_, _, 0, 255>")]
    pub slot: Option<u32>,
}

/// A run's keys, by name. They are shown once: only their hashes are kept.
pub type MatchKeys = BTreeMap<String, String>;

#[derive(Debug, Serialize, ToSchema)]
pub struct NewKeys {
    /// The keys: `stop`, and one for each agent, `a` or `b`, or in a tournament its place among the players,
    /// from 1. They are shown this once.
    #[schema(value_type = BTreeMap<String, String>)]
    pub keys: MatchKeys,
    #[serde(flatten)]
    pub view: RunView,
}

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct MatchListQuery {
    /// How many matches, up to 50. Default 20.
    #[serde(deserialize_with = "within::<_, _, 1, 50>")]
    pub limit: Option<u32>,
    /// Only matches older than the one with this id.
    #[param(value_type = Option<String>)]
    pub before: Option<MatchId>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct MatchList {
    /// The matches, newest first.
    pub matches: Vec<MatchView>,
    /// The tournaments of the same stretch of time, newest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tournaments: Vec<TournamentView>,
    /// The `before` that gives the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_before: Option<MatchId>,
}

/// What to tell whoever runs an agent. `api` is the server's address, as `http://127.0.0.1:5003`.
pub fn ways_to_connect(api: &str, id: &MatchId, key: &str) -> [(&'static str, String); 4] {
    [
        ("Example agent", format!("python3 examples/random_agent.py {api} {id} {key}")),
        ("Script", format!("chess.py --url {api} next {id} --token {key}")),
        ("MCP", format!("next_match_game at {api}/mcp, with match {id} and token {key}")),
        ("REST", format!("curl -H 'Authorization: Bearer {key}' {api}/api/matches/{id}/next")),
    ]
}
