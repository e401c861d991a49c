//! `computer-chess rate`

use game::PlayerSpec;
use lab::RunConfig;
use players::Origin;
use serde_json::json;
use wire::lab::NewRating;

use super::{
    book, dollars,
    host::{self, Host},
    player_help, request,
};
use crate::{output::Output, process};

#[derive(clap::Args)]
pub struct Flags {
    #[arg(help = player_help())]
    player: PlayerSpec,
    /// The most games to play, an even number [default: 200]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Stop once the 95% interval reaches no further than this either way [default: 100, unless --games is given]
    #[arg(long, value_name = "ELO")]
    margin: Option<u64>,
    /// Fixes the openings and the rungs' random choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    book: book::Flags,
    /// For each move of an agent [default: 120]; a model has none unless it is given
    #[arg(long, value_name = "SECONDS")]
    deadline: Option<u64>,
    /// An agent or a model that sends this many bad moves in one turn loses [default: 3]
    #[arg(long, value_name = "N")]
    tries: Option<u64>,
    /// The most games at a time; fewer are played at first [default: 1 for an agent, 8 for a model, else 2]
    #[arg(long, value_name = "N")]
    concurrency: Option<u64>,
    /// Withhold the analysis and the legal moves from an agent
    #[arg(long)]
    no_aids: bool,
    /// Start no request to a model once the run has cost this much
    #[arg(long, value_name = "DOLLARS", value_parser = dollars)]
    budget: Option<f64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    host: host::Flags,
}

pub fn run(
    Flags { player, games, margin, seed, book, deadline, tries, concurrency, no_aids, budget, output, host }: Flags,
) -> anyhow::Result<()> {
    let asked = json!({"player": player, "games": games, "margin": margin, "seed": seed, "deadline": deadline, "tries": tries, "concurrency": concurrency, "aids": !no_aids, "budget": budget});
    let asked: NewRating = request(asked)?;
    let book = book.open()?;
    process::run(async |stop| {
        let mut host = Host::new(host, stop)?;
        let played =
            host.play_match(RunConfig::of_rating(asked, &host.players, Origin::Operator)?, &book).await?;
        output.print(&played, &played)?;
        host.check()
    })
}
