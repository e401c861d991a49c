//! `computer-chess puzzles`

use std::path::{Path, PathBuf};

use game::PlayerSpec;
use lab::puzzles::{self, Puzzle};
use lab_wire::{NewRun, RunKind};
use store::Role;

use super::{
    dry_run,
    host::{self, Host},
    input, player_help,
    profile::review_games,
    terms::{self, USUAL_SEED},
};
use crate::{
    output::{Output, say},
    process::{self, Interrupted, Stop},
    serve,
};

#[derive(clap::Args)]
pub struct Flags {
    #[arg(help = player_help())]
    player: PlayerSpec,
    /// The Lichess database's CSV, or an EPD suite with bm or am [default: fresh puzzles, made from the seed]
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Make the puzzles from this player's own mistakes, once its latest games are reviewed
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    mistakes_of: Option<String>,
    #[command(flatten)]
    terms: terms::Flags<{ RunKind::Puzzles as usize }>,
    #[command(flatten)]
    input: input::Flags,
    #[command(flatten)]
    forecast: dry_run::Flags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    start: host::StartFlags,
}

pub fn run(flags: Flags) -> anyhow::Result<()> {
    let terms = flags.terms.read()?;
    let count = terms.extent.count;
    let seed = terms.schedule.seed.unwrap_or(USUAL_SEED);
    let read = |path: &Path| {
        flags.input.read_entries(path, |text, skipped| puzzles::read(text, count, seed, skipped))
    };
    let given = flags.file.as_deref().map(read).transpose()?;
    if let Some(found) = given.as_ref().map(Vec::len)
        && count.is_some_and(|count| (found as u32) < count)
    {
        say(format!("The file has only {}.", game::counted(found, "puzzle")));
    }

    process::run(async |mut stop| {
        let given = match &flags.mistakes_of {
            Some(name) => Some(from_mistakes(name, count, flags.start.host.server.clone(), &mut stop).await?),
            None => given,
        };
        let mut host = Host::new(flags.start.host, flags.output, stop)?;
        let mut wish = host.wish(NewRun::new(RunKind::Puzzles, vec![flags.player], terms), None)?;
        if let Some(given) = given {
            wish.config = wish.config.with_puzzles(given);
        }
        if flags.forecast.dry_run {
            return dry_run::print(&host, vec![wish], flags.output);
        }
        let played = host.play(wish, flags.start.resume).await?;
        flags.output.print(&played, &played)?;
        host.check()
    })
}

async fn from_mistakes(
    name: &str,
    count: Option<u32>,
    server: serve::Flags,
    stop: &mut Stop,
) -> anyhow::Result<Vec<Puzzle>> {
    let lab = server.into_config()?.open_lab(Role::Command).await?;
    let record = lab.record(name, None).await?;
    review_games(&lab, &record, stop).await?;
    say("Looking for the mistakes that have one clear solution.");
    tokio::select! {
        puzzles = lab.puzzles_from_mistakes(&record, count) => Ok(puzzles?),
        () = stop => Err(Interrupted::default().into()),
    }
}
