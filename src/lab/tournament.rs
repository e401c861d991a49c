//! `computer-chess tournament`

use game::PlayerSpec;
use lab::RunConfig;
use players::Origin;
use serde_json::json;

use super::{
    host::{self, Host},
    player_help, terms,
};
use crate::{output::Output, process};

#[derive(clap::Args)]
pub struct Flags {
    #[arg(id = "entrants", required = true, num_args = 2.., value_name = "PLAYER", help = player_help())]
    players: Vec<PlayerSpec>,
    /// For each pairing, an even number [default: 20]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The first player meets each of the others, and those do not meet each other
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    terms: terms::Flags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    host: host::Flags,
}

pub fn run(Flags { players, games, gauntlet, terms, output, host }: Flags) -> anyhow::Result<()> {
    let asked = terms.request(json!({"players": players, "games": games, "gauntlet": gauntlet}))?;
    let book = terms.open_book()?;
    process::run(async |stop| {
        let mut host = Host::new(host, stop)?;
        let pairings = lab::pairings(asked, &host.players, Origin::Operator)?;
        book.warn_of_repeats(pairings.first().map_or(0, |config| config.games));
        let sharded = pairings.into_iter().map(|config| RunConfig { shard: terms.shard(), ..config });
        let played = host.play_tournament(sharded.collect(), &book).await?;
        output.print(&played, &played)?;
        host.check()
    })
}
