//! The flags that several kinds of run share.

use lab::Shard;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::ClockRequest;

use super::{book, dollars, request};

#[derive(clap::Args)]
#[group(id = "terms")]
pub struct Flags {
    /// Fixes the openings and our own random choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    book: book::Flags,
    /// Games at a time [default: 1 with an agent, 8 with a model, else one for each core]
    #[arg(long, value_name = "N")]
    concurrency: Option<u64>,
    /// Play only the Kth of N slices; `report` merges them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    limits: Limits,
    /// For each player with no clock= of its own: 10+0.1, 1:30+1 or 40/60+0.6
    #[arg(long, value_name = "MOVES/SECONDS+INCREMENT")]
    clock: Option<ClockRequest>,
    /// How long a player may overstep its clock [default: 0]
    #[arg(long, value_name = "MS")]
    time_margin: Option<u64>,
    /// One start of Chess960 for all games, 0 to 959
    #[arg(long, value_name = "N", requires = "variant")]
    position: Option<u64>,
    /// A game is drawn at this length, its opening included [default: 300]
    #[arg(long, value_name = "N")]
    max_plies: Option<u64>,
    /// A game is won once both players have seen this lead for three moves
    #[arg(long, value_name = "CP")]
    win_score: Option<u64>,
    /// After ply 80, a game is drawn once both have seen no larger lead for eight moves
    #[arg(long, value_name = "CP")]
    draw_score: Option<u64>,
    /// An agent's hints of each kind in each game [default: 0]
    #[arg(long, value_name = "N")]
    hints: Option<u64>,
    #[command(flatten)]
    conduct: Conduct,
}

#[derive(clap::Args)]
pub struct Limits {
    /// Plies to search, for each engine or Jev with no limit of its own
    #[arg(long, value_name = "N")]
    depth: Option<u64>,
    /// Nodes to search, likewise
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Milliseconds to search, likewise
    #[arg(long, value_name = "MS")]
    movetime_ms: Option<u64>,
}

#[derive(clap::Args)]
pub struct Conduct {
    /// For each move of an agent, or of an engine with no time limit [default: 120]; a model has none unless it is given
    #[arg(long, value_name = "SECONDS")]
    deadline: Option<u64>,
    /// An agent or a model that sends this many bad moves in one turn loses [default: 3]
    #[arg(long, value_name = "N")]
    tries: Option<u64>,
    /// Withhold the analysis and the legal moves from an agent
    #[arg(long)]
    no_aids: bool,
    /// Start no request to a model once the run has cost this much
    #[arg(long, value_name = "DOLLARS", value_parser = dollars)]
    budget: Option<f64>,
}

impl Limits {
    pub fn fields(&self) -> Value {
        json!({"depth": self.depth, "nodes": self.nodes, "movetime_ms": self.movetime_ms})
    }
}

impl Conduct {
    pub fn fields(&self) -> Value {
        json!({"deadline": self.deadline, "tries": self.tries, "aids": !self.no_aids, "budget": self.budget})
    }
}

impl Flags {
    pub fn open_book(&self) -> anyhow::Result<book::Choice> {
        self.book.open(self.seed)
    }

    pub fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    /// `own` has the fields that only this kind of run takes.
    pub fn request<T: DeserializeOwned>(&self, own: Value) -> anyhow::Result<T> {
        let shared = json!({
            "seed": self.seed, "concurrency": self.concurrency, "limit": self.limits.fields(), "clock": self.clock,
            "time_margin_ms": self.time_margin, "variant": self.book.variant, "position": self.position,
            "max_plies": self.max_plies, "win_score": self.win_score, "draw_score": self.draw_score, "hints": self.hints,
        });
        request([own, shared, self.conduct.fields()])
    }
}
