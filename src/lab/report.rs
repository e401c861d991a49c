//! `computer-chess report`

use std::{fs::File, path::PathBuf};

use anyhow::Context;
use lab::{PgnScorer, Skip};
use serde::Serialize;
use wire::lab::{Report, SprtTerms};

use super::sprt;
use crate::output::{Output, say};

#[derive(clap::Args)]
pub struct Flags {
    /// PGN files with games between the same two players
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Whose side the score is from [default: White of the first game]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Also test which is nearer to that player's lead, as in `match`
    #[arg(long, value_name = "ELO0,ELO1", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<SprtTerms>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Scored<'a> {
    #[serde(flatten)]
    report: &'a Report,
    /// Of sharded matches, the games that none of the files holds.
    missing_games: u32,
    skipped_games: usize,
    /// The first hundred.
    skipped: &'a [Skip],
}

pub fn run(Flags { files, player, sprt, output }: Flags) -> anyhow::Result<()> {
    let mut scorer = PgnScorer::new(player);
    for path in &files {
        let name = path.display().to_string();
        File::open(path)
            .and_then(|file| scorer.read(&name, file))
            .with_context(|| format!("cannot read {name}"))?;
    }
    let (skipped_games, skipped) = (scorer.skipped, &scorer.skips);
    skipped
        .iter()
        .for_each(|Skip { file, game, reason }| say(format!("Skipped game {game} of {file}: {reason}")));
    let report =
        scorer.report(sprt).context("these files hold no finished game between two named players")?;
    let note = if skipped_games > 0 { format!("\nSkipped:  {skipped_games} games") } else { String::new() };
    let missing_games = scorer.missing_games();
    let missing = if missing_games > 0 {
        format!("\nMissing:  {missing_games} games of the match; a shard is absent or unfinished")
    } else {
        String::new()
    };
    output.print(
        format!("{report}{note}{missing}"),
        &Scored { report: &report, missing_games, skipped_games, skipped },
    )
}
