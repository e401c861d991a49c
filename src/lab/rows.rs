//! `computer-chess players`

use std::path::PathBuf;

use lab::{Decision, Pools};
use serde_json::json;

use crate::{output::Output, serve};

#[derive(clap::Args)]
pub struct Flags {
    #[command(subcommand)]
    action: RowAction,
    /// The pool in which the names stand, if imported games have players of the same names
    #[arg(long, global = true, value_name = "ID")]
    pool: Option<String>,
    /// Where games are kept [default: the platform's data folder]
    #[arg(long, global = true, env = "CHESS_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum RowAction {
    /// Give a row another name; links to the old one still lead to it
    Rename { name: String, new: String },
    /// Say that two rows are one player, as a model behind two addresses; the row keeps the first name
    Join { name: String, other: String },
    /// Take back the joins of a row
    Split { name: String },
}

pub fn run(Flags { action, pool, data_dir, output }: Flags) -> anyhow::Result<()> {
    let reader = serve::reader(data_dir)?;
    let pools = Pools::read(&reader)?;
    let (RowAction::Rename { name, .. } | RowAction::Join { name, .. } | RowAction::Split { name }) = &action;
    let roster = pools.roster_of(pools.pool_with(pool.as_deref(), name)?);
    let Decision { words, players, changes } = match action {
        RowAction::Rename { name, new } => roster.rename(&name, &new)?,
        RowAction::Join { name, other } => roster.join(&name, &other)?,
        RowAction::Split { name } => roster.split(&name)?,
    };
    serve::commit(reader.folder(), [changes])?;
    output.print(words, &json!({"players": players}))
}
