//! `computer-chess rate`

use game::PlayerSpec;
use lab_wire::{NewRun, RunKind};

use super::{
    book, dry_run,
    host::{self, Host},
    player_help, terms,
};
use crate::{output::Output, process};

#[derive(clap::Args)]
pub struct Flags {
    #[arg(id = "entrants", required = true, num_args = 1.., value_name = "PLAYER", help = player_help())]
    players: Vec<PlayerSpec>,
    #[command(flatten)]
    terms: terms::Flags<{ RunKind::Rating as usize }>,
    #[command(flatten)]
    book: book::Flags,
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
        let wish = host.wish(NewRun::new(RunKind::Rating, flags.players, terms), book)?;
        if flags.forecast.dry_run {
            return dry_run::print(&host, vec![wish], flags.output);
        }
        let played = host.play(wish, flags.start.resume).await?;
        flags.output.print(&played, &played)?;
        host.check()
    })
}
