//! `computer-chess leaderboard`

use std::{io, path::PathBuf};

use anyhow::Context;
use lab::Pools;
use lab_wire::LeaderboardQuery;

use crate::{
    output::{Output, say},
    serve,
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
    /// Where games are kept [default: the platform's data folder]
    #[arg(long, env = "CHESS_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Flags { pool, anchor, csv, html, data_dir, output }: Flags) -> anyhow::Result<()> {
    let reader = serve::reader(data_dir)?;
    let pools = Pools::read(&reader)?;
    let board = pools.leaderboard(&LeaderboardQuery { pool, anchor })?;
    if let Some(folder) = html {
        server::publish(&folder, &reader, &pools, &board)
            .with_context(|| format!("cannot write the site in {}", folder.display()))?;
        say(format!("Open {}", folder.join("index.html").display()));
    }
    if csv { Ok(lab::csv(&board.players, io::stdout())?) } else { output.print(&board, &board) }
}
