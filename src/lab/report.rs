//! `computer-chess report`

use std::{fmt::Display, path::PathBuf};

use anyhow::Context;
use lab::{PgnScorer, PgnTable, Scorer, Skip, Skips};
use lab_wire::SprtTerms;
use serde::Serialize;

use super::input;
use crate::output::{Output, say};

#[derive(clap::Args)]
pub struct Flags {
    /// PGN files with games between the same two players, or with --table any number
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Rank all the players, as `tournament` does
    #[arg(long, conflicts_with_all = ["player", "sprt"])]
    table: bool,
    /// Whose side the score is from [default: White of the first game]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Also test which is nearer to that player's lead, as in `match`
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<SprtTerms>,
    #[command(flatten)]
    input: input::Flags,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Scored<R> {
    #[serde(flatten)]
    report: R,
    /// How many games of sharded matches none of the files holds.
    missing_games: u32,
    #[serde(flatten)]
    skips: Skips,
}

pub fn run(Flags { files, table, player, sprt, input, output }: Flags) -> anyhow::Result<()> {
    if table {
        score(&files, input, PgnTable::default(), PgnTable::report, output)
    } else {
        score(&files, input, PgnScorer::new(player), |scorer| scorer.report(sprt), output)
    }
}

fn score<S: Scorer, R: Display + Serialize>(
    files: &[PathBuf],
    input: input::Flags,
    mut scorer: S,
    report: impl Fn(&S) -> Option<R>,
    output: Output,
) -> anyhow::Result<()> {
    let mut skips = Skips::default();
    for path in files {
        input.read(path, |text| Ok(skips.read(&path.display().to_string(), text, &mut scorer)?))?;
    }
    tell_of_skips(&skips);

    let report = report(&scorer).context("these files hold no finished game between two named players")?;
    let skipped = skips.skipped_games;
    let missing_games = scorer.missing_games();
    let mut notes = Vec::new();
    if skipped > 0 {
        notes.push(format!("\nSkipped:  {}", game::counted(skipped, "game")));
    }
    if missing_games > 0 {
        notes
            .push(format!("\nMissing:  {missing_games} games of the match; a shard is absent or unfinished"));
    }
    output.print(format!("{report}{}", notes.concat()), &Scored { report, missing_games, skips })
}

pub fn tell_of_skips(skips: &Skips) {
    for Skip { file, game, line, reason } in &skips.skipped {
        say(format!("Skipped game {game} of {file}: {reason} (line {line})"));
    }
}
