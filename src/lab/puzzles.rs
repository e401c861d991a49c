//! `computer-chess puzzles`

use std::path::PathBuf;

use game::PlayerSpec;
use lab::{RunConfig, puzzles};
use lab_wire::NewPuzzles;
use players::Origin;
use serde_json::json;

use super::{
    book::Choice,
    host::{self, Host},
    input, player_help, request,
    terms::{Conduct, Limits},
};
use crate::{
    output::{Output, say},
    process,
};

#[derive(clap::Args)]
pub struct Flags {
    #[arg(help = player_help())]
    player: PlayerSpec,
    /// The Lichess database's CSV, or an EPD suite with bm or am [default: fresh puzzles, made from the seed]
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// How many, up to 5000 [default: 100, or all of a suite]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Fixes which puzzles are drawn or made
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Puzzles at a time [default: 1 for an agent, 8 for a model, else one for each core]
    #[arg(long, value_name = "N")]
    concurrency: Option<u64>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    conduct: Conduct,
    #[command(flatten)]
    input: input::Flags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    host: host::Flags,
}

pub fn run(
    Flags { player, file, count, seed, concurrency, limits, conduct, input, output, host }: Flags,
) -> anyhow::Result<()> {
    let own = json!({"player": player, "count": count, "seed": seed, "concurrency": concurrency, "limit": limits.fields()});
    let asked: NewPuzzles = request([own, conduct.fields()])?;
    let read = |path: PathBuf| {
        input.read_entries(&path, |text, skipped| puzzles::read(text, asked.count, seed, skipped))
    };
    let given = file.map(read).transpose()?;
    if let Some(found) = given.as_ref().map(Vec::len).filter(|&found| Some(found as u64) < count) {
        say(format!("The file has only {found} puzzles."));
    }
    process::run(async |stop| {
        let mut host = Host::new(host, stop)?;
        let config = RunConfig::of_read_puzzles(asked, given, &host.players, Origin::Operator)?;
        let played = host.play_match(config, &Choice::Unstated).await?;
        output.print(&played, &played)?;
        host.check()
    })
}
