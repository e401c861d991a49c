//! `computer-chess import`

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use indicatif::ProgressBar;
use lab::{PgnImport, PoolChange, Pools, Skips, operator};
use serde::Serialize;
use store::{ImportedGame, Merged, OpenError, Reader};

use super::{input, report::tell_of_skips};
use crate::{
    output::{Output, progress_bar, show_conversion},
    serve,
};

#[derive(clap::Args)]
pub struct Flags {
    /// Backups, other data folders, or PGN files from any tool
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Put the games of PGN files in one pool, imported-NAME [default: a pool for each time control]
    #[arg(long, value_name = "NAME")]
    pool: Option<String>,
    /// Take the games of these PGN files out again
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    input: input::Flags,
    /// Where games are kept [default: the platform's data folder]
    #[arg(long, env = "CHESS_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Default, Serialize)]
struct Added {
    #[serde(flatten)]
    merged: Merged,
    /// The pools that the games of PGN files belong to.
    pools: Vec<PoolChange>,
    /// Games that are kept up to a move that cannot be played.
    broken_off_games: usize,
    #[serde(flatten)]
    skips: Skips,
}

pub fn run(Flags { paths, pool, undo, input, data_dir, output }: Flags) -> anyhow::Result<()> {
    let ours = serve::reader(data_dir)?;
    let pools = Pools::read(&ours)?;
    let bar = progress_bar(0);
    let mut added = Added::default();

    // All paths are checked before any is added, so that one bad path changes nothing.
    let mut pgn = PgnImport::new(&pools, pool.as_deref()).map_err(|fault| anyhow!("--pool: {fault}"))?;
    let mut databases = Vec::new();
    for path in &paths {
        bar.set_message(format!("checking {}", path.display()));
        let mut check = || match Reader::is_database(path)? {
            true if undo => bail!("--undo is for PGN files; `runs remove ID` takes out a run"),
            true => checked(path, &bar).map(|database| databases.push(database)),
            false => read_pgn(path, input, &mut pgn, &mut added.skips),
        };
        check().with_context(|| format!("nothing was imported, because of {}", path.display()))?;
    }
    ensure!(
        pool.is_none() || pgn.games() > 0,
        "--pool is for PGN files; a run's pool follows from its terms"
    );

    for source in databases {
        bar.set_message(format!("adding {}", source.folder().display()));
        for ruling in pools.foreign_rulings(&source)? {
            source.forget_material(&ruling)?;
        }
        added.merged +=
            source.import_into(ours.folder(), &show_conversion, &|done, all| advance(&bar, done, all))?;
    }
    if pgn.games() > 0 {
        added.broken_off_games = pgn.broken_off;
        let (changes, pools) = pgn.changes(&Reader::open(ours.folder(), &show_conversion)?, undo)?;
        serve::commit(ours.folder(), changes.chunks(ImportedGame::AT_A_TIME).map(<[_]>::to_vec))?;
        added.merged.games += changes.len();
        added.pools = pools;
    }
    drop(bar);

    tell_of_skips(&added.skips);
    let text = if undo { format!("Games taken out: {}.", added.merged.games) } else { in_words(&added) };
    output.print(text, &added)
}

fn read_pgn(path: &Path, input: input::Flags, pgn: &mut PgnImport, skips: &mut Skips) -> anyhow::Result<()> {
    let games_before = pgn.games();
    let skips_before = skips.skipped.len();
    pgn.begin_file();
    input.read(path, |text| Ok(skips.read(&path.display().to_string(), text, pgn)?))?;
    if let Some(refusal) = &pgn.refusal {
        bail!("{refusal}");
    }

    let first_skip =
        skips.skipped.get(skips_before).map(|skip| format!(" (of its first game: {})", skip.reason));
    ensure!(
        pgn.games() > games_before,
        "it is neither a backup nor a data folder, and holds no finished game between two named players{}",
        first_skip.unwrap_or_default()
    );
    Ok(())
}

fn checked(path: &Path, bar: &ProgressBar) -> anyhow::Result<Reader> {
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

fn in_words(Added { merged, pools, broken_off_games, skips }: &Added) -> String {
    let Merged { runs, games, conflicting_games, busy_runs } = merged;
    let mut lines = vec![match (runs, games) {
        (0, 0) if *conflicting_games > 0 || !busy_runs.is_empty() => "Nothing was added.".into(),
        (0, 0) => "Nothing was added: this data folder has it all.".into(),
        (0, _) => format!("Games added: {games}."),
        _ => format!("Games added: {games}. Runs added or brought up to date: {runs}."),
    }];
    for PoolChange { id, games } in pools {
        lines.push(format!("  {games} to the pool {id}; to rank it: computer-chess leaderboard --pool {id}"));
    }
    if skips.skipped_games > 0 {
        lines.push(format!("Games skipped: {}.", skips.skipped_games));
    }
    if *broken_off_games > 0 {
        lines.push(format!(
            "Games with a move that cannot be played: {broken_off_games}. Their results count, and they replay up to that move."
        ));
    }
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
