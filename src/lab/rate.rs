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
    host: host::Flags,
}

pub fn run(flags: Flags) -> anyhow::Result<()> {
    let terms = flags.terms.read()?;
    let book = flags.book.open(flags.terms.book_file.as_deref(), &terms)?;
    process::run(async |stop| {
        let mut host = Host::new(flags.host, stop)?;
        let config = host.configs(NewRun::new(RunKind::Rating, vec![flags.player], terms), None)?.remove(0);
        let played = host.play_match(config, &book).await?;
        flags.output.print(&played, &played)?;
        host.check()
    })
}
