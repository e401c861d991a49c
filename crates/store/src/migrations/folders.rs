//! Before format 10, a data folder had more than its database: each command's run had a database of its own under
//! `matches/`, `removed/` had an empty file for each removed run, and `ladders/` and `puzzles/` held JSON files.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, params};
use serde_json::Value;

use crate::{DatabaseError, Keeper, OpenError, Progress, copy::Copy, locks, merge::Merge, open::DATABASE};

const RUNS: &str = "matches";
const REMOVED: &str = "removed";
const LADDERS: &str = "ladders";
const PUZZLES: &str = "puzzles/v1";
/// The folder to which the converted parts are moved, so that nothing is deleted.
const CONVERTED: &str = "before-format-10";

/// The parts of a data folder that are yet to be converted.
pub struct OldParts<'a> {
    folder: &'a Path,
    /// The folder of each command's run.
    runs: Vec<PathBuf>,
    removed: Vec<PathBuf>,
    ladders: Vec<PathBuf>,
    puzzles: Vec<PathBuf>,
}

fn inside(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

impl<'a> OldParts<'a> {
    /// Finds the old parts of a data folder. The folder may be shared with other things, so only what has the
    /// shape of ours is taken.
    pub fn of(folder: &'a Path) -> Self {
        let two_deep = |name| inside(folder.join(name)).into_iter().flat_map(inside);
        let is_json = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "json");
        let is_mark =
            |path: &PathBuf| name_of(path).len() == 10 && path.metadata().is_ok_and(|file| file.len() == 0);
        // The order of arrival decides which of two players keeps a name.
        let mut runs: Vec<_> = two_deep(RUNS).filter(|run| run.join(DATABASE).is_file()).collect();
        runs.sort_by_cached_key(|run| run.join(DATABASE).metadata().and_then(|file| file.modified()).ok());
        Self {
            folder,
            runs,
            removed: inside(folder.join(REMOVED)).into_iter().filter(is_mark).collect(),
            ladders: inside(folder.join(LADDERS))
                .into_iter()
                .filter(|file| stockfish_of(file).is_some())
                .collect(),
            puzzles: two_deep(PUZZLES).filter(is_json).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    fn all(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.runs, &self.ladders, &self.puzzles, &self.removed].into_iter().flatten()
    }

    pub fn check_unused(&self) -> Result<(), OpenError> {
        match self.runs.iter().find(|run| locks::is_held(&run.join(locks::SERVER))) {
            Some(run) => Err(OpenError::InOlderUse(run.clone())),
            None => Ok(()),
        }
    }

    /// Adds every part to `target`, the database of `target_folder`. Gives why any run could not be read.
    pub fn add_to(
        &self,
        target: &Connection,
        target_folder: &Path,
        progress: Progress,
    ) -> Result<Vec<OpenError>, OpenError> {
        let unusable = |fault: DatabaseError| OpenError::unusable(target_folder, fault);
        let mut faults = Vec::new();
        for (number, run) in self.runs.iter().enumerate() {
            progress(number, self.runs.len());
            match Copy::of_database(&run.join(DATABASE)) {
                Ok(copy) => {
                    let merge = Merge {
                        source: &copy.database,
                        target,
                        folder: target_folder,
                        keeper: Keeper::Command,
                    };
                    merge.run(&|_, _| {}).map_err(unusable)?;
                }
                Err(fault @ (OpenError::Damaged { .. } | OpenError::Newer { .. })) => faults.push(fault),
                Err(fault) => return Err(fault),
            }
        }

        progress(self.runs.len(), self.runs.len());
        self.add_files(target).map_err(unusable)?;
        Ok(faults)
    }

    fn add_files(&self, target: &Connection) -> Result<(), DatabaseError> {
        let transaction = target.unchecked_transaction()?;
        for mark in &self.removed {
            target.execute("UPDATE runs SET listing = 'removed' WHERE id = ?", [name_of(mark)])?;
        }

        let ladders =
            self.ladders.iter().filter_map(|file| Some((format!("ladder {}", stockfish_of(file)?), file)));
        let puzzles = self.puzzles.iter().filter_map(|file| {
            Some((format!("{PUZZLES}/{}/{}", name_of(file.parent()?), name_of(file)), file))
        });
        for (name, file) in ladders.chain(puzzles) {
            if let Ok(body) = fs::read_to_string(file) {
                target.execute("INSERT OR IGNORE INTO materials VALUES (?, ?)", params![name, body])?;
            }
        }
        Ok(transaction.commit()?)
    }

    /// Moves the parts aside, and gives the folder where they now are. The marks of removal go last, so a kill
    /// halfway brings no removed run back.
    pub fn move_away(&self) -> io::Result<PathBuf> {
        let shelf = self.folder.join(CONVERTED);
        for part in self.all() {
            let mut place = shelf.join(part.strip_prefix(self.folder).map_err(io::Error::other)?);
            while place.exists() {
                place.add_extension("again");
            }
            fs::create_dir_all(place.parent().unwrap_or(&shelf))?;
            fs::rename(part, place)?;
            // Only a folder that has become empty can be removed.
            for parent in part.ancestors().skip(1).take_while(|&parent| parent != self.folder) {
                fs::remove_dir(parent).ok();
            }
        }
        Ok(shelf)
    }
}

fn stockfish_of(ladder: &Path) -> Option<String> {
    let scale: Value = serde_json::from_slice(&fs::read(ladder).ok()?).ok()?;
    scale["rungs"].as_array().and(scale["stockfish"].as_str()).map(String::from)
}
