//! `computer-chess skill`

use std::{fs, io, path::PathBuf};

use anyhow::{Context, ensure};
use rust_embed::Embed;
use serde_json::json;

use crate::output::Output;

const NAME: &str = "computer-chess";

#[derive(Embed)]
#[folder = "skill/computer-chess"]
struct SkillFiles;

#[derive(clap::Args)]
pub struct Flags {
    /// The folder of your agent's skills; the skill goes into computer-chess there
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Write over a copy that is there already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(Flags { folder, force, output }: Flags) -> anyhow::Result<()> {
    let home = folder.join(NAME);
    ensure!(force || !home.exists(), "{} exists; add --force to write over it", home.display());

    let files = SkillFiles::iter().filter(|name| !name.contains("__pycache__"));
    for (path, file) in files.filter_map(|name| Some((home.join(&*name), SkillFiles::get(&name)?))) {
        let write = || -> io::Result<()> {
            if let Some(parent) = path.parent() {
                fs::create_dir_all(parent)?;
            }
            fs::write(&path, file.data)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    output.print(format!("The skill is in {}", home.display()), &json!({"folder": home}))
}
