//! `computer-chess tournament`

use game::PlayerSpec;
use lab::Shard;
use lab_wire::{NewRun, RunKind};

use super::{
    book, dry_run,
    host::{self, Host},
    player_help, terms,
};
use crate::{output::Output, process};

#[derive(clap::Args)]
pub struct Flags {
    #[arg(id = "entrants", required = true, num_args = 2.., value_name = "PLAYER", help = player_help())]
    players: Vec<PlayerSpec>,
    #[command(flatten)]
    terms: terms::Flags<{ RunKind::Tournament as usize }>,
    #[command(flatten)]
    book: book::Flags,
    /// Play only the Kth of N slices; `import` or `report` joins them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    forecast: dry_run::Flags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    start: host::StartFlags,
}

pub fn run(flags: Flags) -> anyhow::Result<()> {
    let terms = flags.terms.read()?;
    let book = flags.book.open(flags.terms.book_file.as_deref(), &terms)?;
    process::run(async |stop| {
        let mut host = Host::new(flags.start.host, flags.output, stop)?;
        let mut wish = host.wish(NewRun::new(RunKind::Tournament, flags.players, terms), book)?;
        wish.config.shard = flags.shard.unwrap_or(Shard::WHOLE);
        book::warn_of_repeats(&wish);
        if flags.forecast.dry_run {
            return dry_run::print(&host, vec![wish], flags.output);
        }
        let played = host.play(wish, flags.start.resume).await?;
        flags.output.print(&played, &played)?;
        host.check()
    })
}
