//! `computer-chess rate`

use game::PlayerSpec;
use lab::RunConfig;
use lab_wire::NewRating;
use players::Origin;
use serde_json::json;

use super::{
    book,
    host::{self, Host},
    player_help, request,
    terms::Conduct,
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
    /// The most games at a time; fewer are played at first [default: 1 for an agent, 8 for a model, else 2]
    #[arg(long, value_name = "N")]
    concurrency: Option<u64>,
    #[command(flatten)]
    conduct: Conduct,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    host: host::Flags,
}

pub fn run(
    Flags { player, games, margin, seed, book, concurrency, conduct, output, host }: Flags,
) -> anyhow::Result<()> {
    let own = json!({"player": player, "games": games, "margin": margin, "seed": seed, "concurrency": concurrency, "variant": book.variant});
    let asked: NewRating = request([own, conduct.fields()])?;
    let book = book.open(seed)?;
    process::run(async |stop| {
        let mut host = Host::new(host, stop)?;
        let played =
            host.play_match(RunConfig::of_rating(asked, &host.players, Origin::Operator)?, &book).await?;
        output.print(&played, &played)?;
        host.check()
    })
}
