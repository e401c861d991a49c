//! `computer-chess puzzles`

use std::path::PathBuf;

use game::PlayerSpec;
use lab::{RunConfig, puzzles};
use lab_wire::{NewPuzzles, RunKind};
use players::Origin;

use super::{
    book::Choice,
    host::{self, Host},
    input, player_help,
    terms::{self, USUAL_SEED},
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
    #[command(flatten)]
    terms: terms::Flags<{ RunKind::Puzzles as usize }>,
    #[command(flatten)]
    input: input::Flags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    host: host::Flags,
}

pub fn run(Flags { player, file, terms, input, output, host }: Flags) -> anyhow::Result<()> {
    let mut terms = terms.read()?;
    let seed = *terms.schedule.seed.get_or_insert(USUAL_SEED);
    let count = terms.extent.count;
    let mut fields = terms.fields();
    fields.insert("player".into(), player.to_string().into());
    let asked: NewPuzzles = wire::read(fields)?.request;
    let read = |path: PathBuf| {
        input.read_entries(&path, |text, skipped| puzzles::read(text, asked.count, seed, skipped))
    };
    let given = file.map(read).transpose()?;
    if let Some(found) = given.as_ref().map(Vec::len).filter(|&found| Some(found as u32) < count) {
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
