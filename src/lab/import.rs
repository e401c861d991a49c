//! `computer-chess import`

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use indicatif::ProgressBar;
use lab::{Pools, operator};
use store::{Merged, OpenError, Reader};

use crate::{
    output::{Output, progress_bar, show_conversion},
    serve,
};

#[derive(clap::Args)]
pub struct Flags {
    /// Backups, or other data folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where games are kept [default: the platform's data folder]
    #[arg(long, env = "CHESS_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Flags { paths, data_dir, output }: Flags) -> anyhow::Result<()> {
    let folder = serve::data_dir(data_dir)?;
    let bar = progress_bar(0);
    // All are checked before any is added, so that one bad path changes nothing.
    let mut sources = Vec::new();
    for path in &paths {
        bar.set_message(format!("checking {}", path.display()));
        sources.push(
            checked(path, &bar)
                .with_context(|| format!("nothing was imported, because of {}", path.display()))?,
        );
    }

    let mut merged = Merged::default();
    for source in sources {
        bar.set_message(format!("adding {}", source.folder().display()));
        for ruling in Pools::read(&Reader::open(&folder, &show_conversion)?)?.foreign_rulings(&source)? {
            source.forget_material(&ruling)?;
        }
        merged += source.import_into(&folder, &show_conversion, &|done, all| advance(&bar, done, all))?;
    }
    drop(bar);
    output.print(in_words(&merged), &merged)
}

fn checked(path: &Path, bar: &ProgressBar) -> anyhow::Result<Reader> {
    path.metadata()?;
    let progress = |done, all| advance(bar, done, all);
    let source = match Reader::copy_of(path, &progress) {
        Err(OpenError::Damaged { path, reason }) => {
            bail!("{} is damaged, or is neither a backup nor a data folder ({reason})", path.display())
        }
        opened => opened?,
    };
    source.check_games(&progress)?;
    operator::check_runs(&source)?;
    Ok(source)
}

fn advance(bar: &ProgressBar, done: usize, all: usize) {
    bar.set_length(all as u64);
    bar.set_position(done as u64);
}

fn in_words(Merged { runs, games, conflicting_games, busy_runs }: &Merged) -> String {
    let mut lines = vec![match (runs, games) {
        (0, 0) => "Nothing was added: this data folder has it all.".into(),
        _ => format!("Games added: {games}. Runs added or brought up to date: {runs}."),
    }];
    if *conflicting_games > 0 {
        lines.push(format!(
            "Games left out: {conflicting_games}. This folder has played those rounds of the same run differently, and keeps its own."
        ));
    }
    for id in busy_runs {
        lines.push(format!("Run {id} is being played here, and was left as it is."));
    }
    lines.join("\n")
}
