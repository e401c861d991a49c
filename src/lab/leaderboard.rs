//! `computer-chess leaderboard`

use std::{io, path::PathBuf};

use anyhow::Context;
use lab::Pools;
use lab_wire::{LeaderboardQuery, Ranked};
use serde_json::{Value, json};

use crate::{
    output::{Output, say},
    serve,
};

const CSV_COLUMNS: [&str; 18] = [
    "player",
    "group",
    "elo",
    "elo_low",
    "elo_high",
    "above_next",
    "games",
    "wins",
    "draws",
    "losses",
    "legal_share",
    "mean_think_ms",
    "cost_per_game",
    "rung",
    "mock",
    "ladder_error",
    "landmarks",
    "identity",
];

/// Each with its place in a player's JSON.
const PUZZLE_COLUMNS: [(&str, &str); 5] = [
    ("puzzle_rating", "/puzzles/rated/rating"),
    ("puzzle_rating_low", "/puzzles/rated/rating_low"),
    ("puzzle_rating_high", "/puzzles/rated/rating_high"),
    ("fresh_puzzles", "/puzzles/fresh/puzzles"),
    ("fresh_solved", "/puzzles/fresh/solved"),
];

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
    /// Also write a static site here: the table, rating against cost, and each player's games to replay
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
        server::publish(&folder, &reader, pools.pool(Some(&board.pool))?, &board)
            .with_context(|| format!("cannot write the site in {}", folder.display()))?;
        say(format!("Open {}", folder.join("index.html").display()));
    }
    if csv { write_csv(&board.players) } else { output.print(&board, &board) }
}

fn write_csv(players: &[Ranked]) -> anyhow::Result<()> {
    let mut file = csv::Writer::from_writer(io::stdout());
    file.write_record(CSV_COLUMNS.into_iter().chain(PUZZLE_COLUMNS.map(|(column, _)| column)))?;
    for row in players.iter().map(|player| json!(player)) {
        let puzzles = PUZZLE_COLUMNS.map(|(_, place)| row.pointer(place).map(cell).unwrap_or_default());
        file.write_record(CSV_COLUMNS.map(|column| cell(&row[column])).into_iter().chain(puzzles))?;
    }
    Ok(file.flush()?)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would take it for a formula.
        Value::String(text) if text.starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}
