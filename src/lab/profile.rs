//! `computer-chess profile`

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use lab::{Lab, Record, Reviewing};
use store::Role;

use crate::{
    output::{Output, progress_bar, say},
    process::{self, Interrupted, Stop},
    serve,
};

/// How often a line of progress is printed in place of the bar, where the output is piped.
const NEWS_INTERVAL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Flags {
    /// A row of the leaderboard, or the name of a seat in games outside runs
    name: String,
    /// The pool whose games count [default: the first in which the player has a row]
    #[arg(long, value_name = "ID")]
    pool: Option<String>,
    /// Use only the reviews that are kept, and make none
    #[arg(long)]
    no_review: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten, next_help_heading = "Engines and storage")]
    server: serve::Flags,
}

pub fn run(Flags { name, pool, no_review, output, server }: Flags) -> anyhow::Result<()> {
    let config = server.into_config()?;
    process::run(async |mut stop| {
        let lab = config.open_lab(Role::Command).await?;
        let record = lab.record(&name, pool).await?;
        if !no_review {
            review_games(&lab, &record, &mut stop).await?;
        }
        let profile = lab.profile_so_far(&record).await?;
        output.print(&profile, &profile)
    })
}

/// Reviews those of a player's games that have no review yet, and shows the progress.
pub async fn review_games(lab: &Arc<Lab>, record: &Arc<Record>, stop: &mut Stop) -> anyhow::Result<()> {
    let mut progress = lab.review_games(record).await?;
    let bar = progress_bar(0).with_message(format!("games of {} reviewed", record.name));
    let mut last_line = None::<Instant>;
    loop {
        let Reviewing { done, all, outcome } = progress.borrow_and_update().clone();
        if let Some(outcome) = outcome {
            return Ok(outcome?);
        }
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        if bar.is_hidden() && last_line.is_none_or(|last| last.elapsed() >= NEWS_INTERVAL) {
            say(format!("{done}/{all} {}", bar.message()));
            last_line = Some(Instant::now());
        }
        tokio::select! {
            changed = progress.changed() => changed?,
            () = &mut *stop => return Err(Interrupted("; the reviews that are finished are kept".into()).into()),
        }
    }
}
