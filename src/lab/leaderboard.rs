//! `computer-chess leaderboard`

use std::{io, path::PathBuf};

use anyhow::Context;
use lab::{People, Pools};
use lab_wire::{Leaderboard, LeaderboardQuery};
use store::Role;

use super::profile::review_games;
use crate::{
    output::{Output, say},
    process, serve,
};

#[derive(clap::Args)]
pub struct Flags {
    /// Which set of comparable games; the table lists them [default: standard]
    #[arg(long, value_name = "ID")]
    pool: Option<String>,
    /// Move the table so that this player, landmark or rung has this rating
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Option<String>,
    /// Print it as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also write a static site here: the table, each player's page and games, and the downloads
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// Have Stockfish first review each player's latest games, for the profiles of the site; that can take hours
    #[arg(long, requires = "html")]
    review: bool,
    /// Also publish the runs in which a person plays, with their names and games
    #[arg(long, requires = "html")]
    people: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten, next_help_heading = "Engines and storage")]
    server: serve::Flags,
}

pub fn run(Flags { pool, anchor, csv, html, review, people, output, server }: Flags) -> anyhow::Result<()> {
    let reader = serve::reader(server.data_dir.clone())?;
    let people = if html.is_some() && !people { People::LeftOut } else { People::Counted };
    let pools = Pools::read_with(&reader, people)?;
    if pools.runs_of_people > 0 {
        say(format!(
            "Runs in which a person plays are left out ({}); --people publishes them too.",
            pools.runs_of_people
        ));
    }

    let board = pools.leaderboard(&LeaderboardQuery { pool, anchor })?;
    if review {
        review_players(&board, server.into_config()?)?;
    }
    if let Some(folder) = html {
        server::publish(&folder, &reader, &pools, &board)
            .with_context(|| format!("cannot write the site in {}", folder.display()))?;
        say(format!("Open {}", folder.join("index.html").display()));
    }
    if csv { Ok(lab::csv(&board.players, io::stdout())?) } else { output.print(&board, &board) }
}

fn review_players(board: &Leaderboard, config: server::Config) -> anyhow::Result<()> {
    process::run(async |mut stop| {
        let lab = config.open_lab(Role::Command).await?;
        for row in board.players.iter().filter(|row| row.rung.is_none() && row.score.games > 0) {
            let record = lab.record(&row.player, Some(board.pool.clone())).await?;
            review_games(&lab, &record, &mut stop).await?;
        }
        Ok(())
    })
}
