//! `computer-chess rate`

use game::PlayerSpec;
use lab_wire::{NewRun, RunKind};

use super::{
    book,
    host::{self, Host},
    player_help, terms,
};
use crate::{output::Output, process};

#[derive(clap::Args)]
pub struct Flags {
    #[arg(help = player_help())]
    player: PlayerSpec,
    #[command(flatten)]
    terms: terms::Flags<{ RunKind::Rating as usize }>,
    #[command(flatten)]
    book: book::Flags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    start: host::StartFlags,
}

pub fn run(flags: Flags) -> anyhow::Result<()> {
    let terms = flags.terms.read()?;
    let book = flags.book.open(flags.terms.book_file.as_deref(), &terms)?;
    process::run(async |stop| {
        let mut host = Host::new(flags.start.host, stop)?;
        let wish = host.wish(NewRun::new(RunKind::Rating, vec![flags.player], terms), book)?;
        let played = host.play(wish, flags.start.resume).await?;
        flags.output.print(&played, &played)?;
        host.check()
    })
}
