//! `computer-chess backup`

use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde_json::json;

use crate::{output::Output, process, serve};

#[derive(clap::Args)]
pub struct Flags {
    /// The file to write; `import` reads it
    file: PathBuf,
    /// Where games are kept [default: the platform's data folder]
    #[arg(long, env = "CHESS_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Flags { file, data_dir, output }: Flags) -> anyhow::Result<()> {
    let reader = serve::reader(data_dir)?;
    // An empty backup from a mistyped folder must not replace a good one.
    ensure!(
        reader.is_stored(),
        "{} is no data folder, so there is nothing to back up",
        reader.folder().display()
    );

    process::run(async |_| {
        reader.back_up(&file).with_context(|| format!("cannot write {}", file.display()))
    })?;

    let bytes = file.metadata()?.len();
    let text = format!(
        "Backed up {} to {} ({:.1} MB). It holds every prompt, reply and player's spec.",
        reader.folder().display(),
        file.display(),
        bytes as f64 / 1e6
    );
    output.print(text, &json!({"file": file.to_string_lossy(), "bytes": bytes}))
}
