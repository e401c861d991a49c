//! Backups, and importing them or other data folders.

use std::{
    fs,
    io::{self, Read},
    path::Path,
};

use game::GameId;

use super::{
    Durability, Error, Keeper, Merged, OpenError, Progress, Reader, RunRecord,
    copy::{Copy, write_copy},
    merge::Merge,
    migrations::OldParts,
    open::{self, DATABASE, Opening},
    runs,
};

const LONGEST_ID: usize = 40;

impl Reader {
    /// Writes everything, as it stands at one moment, to one file. A file that is there stays until the new one is whole.
    pub fn back_up(&self, file: &Path) -> io::Result<()> {
        let is_live = |name| {
            fs::canonicalize(file).is_ok_and(|file| fs::canonicalize(name).is_ok_and(|own| own == file))
        };
        if is_live(self.folder().join(DATABASE)) {
            return Err(io::Error::other("that is the data folder's own database"));
        }
        if file.metadata().is_ok_and(|old| old.len() > 0) {
            self.check_may_replace(file)
                .map_err(|fault| io::Error::other(format!("{fault}; name another file")))?;
        }

        let beside = file.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().prefix(".backup-").suffix(".part").tempfile_in(beside)?;
        write_copy(&self.database, draft.path()).map_err(io::Error::other)?;
        draft.as_file().sync_all()?;
        draft.persist(file)?;
        Ok(())
    }

    /// Checks that a backup may replace `file`, which must itself be a backup that holds no game but ours.
    fn check_may_replace(&self, file: &Path) -> Result<(), &'static str> {
        const NO_BACKUP: &str = "it is there already, and is no backup";
        let (old, _) = open::inspect(file).map_err(|_| NO_BACKUP)?;
        let has_only_ours = || -> rusqlite::Result<bool> {
            let mut ours = self.database.prepare("SELECT 1 FROM games WHERE id = ?")?;
            for id in old.prepare("SELECT id FROM games")?.query_map([], |row| row.get::<_, String>(0))? {
                if !ours.exists([id?])? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        match has_only_ours() {
            Ok(true) => Ok(()),
            Ok(false) => Err("it is a backup with games that this data folder lacks"),
            Err(_) => Err(NO_BACKUP),
        }
    }

    /// Whether the path is a folder or an SQLite file, and so to be read by [`Self::copy_of`].
    pub fn is_database(path: &Path) -> io::Result<bool> {
        const HEADER: &[u8] = b"SQLite format 3\0";
        if !path.metadata()?.is_file() {
            return Ok(path.is_dir());
        }
        let mut head = Vec::new();
        fs::File::open(path)?.take(HEADER.len() as u64).read_to_end(&mut head)?;
        Ok(HEADER.starts_with(&head))
    }

    /// A private, up-to-date copy of a backup or a data folder, which itself stays as it is.
    pub fn copy_of(path: &Path, progress: Progress) -> Result<Self, OpenError> {
        let copy = if path.is_dir() {
            if !path.join(DATABASE).exists() && OldParts::of(path).is_empty() {
                return Err(OpenError::damaged(path, format!("it has no {DATABASE}")));
            }
            Copy::of_folder(path, progress)?
        } else if open::inspect(path)?.1 == 0 {
            return Err(OpenError::damaged(path, "it is empty"));
        } else {
            Copy::of_database(path)?
        };
        Ok(Self::of_copy(copy, path))
    }

    /// Deletes a material, which is how an import leaves something behind. It works only on a private copy.
    pub fn forget_material(&self, name: &str) -> Result<(), Error> {
        self.read(|database| {
            Ok(database.execute("DELETE FROM materials WHERE name = ?", [name]).map(drop)?)
        })
    }

    /// Every run, whether it is shown or not.
    pub fn all_runs(&self) -> Result<Vec<RunRecord>, Error> {
        self.read(|database| runs::runs(database, "TRUE", []))
    }

    /// Replays every game, and checks that no id could be taken for a path or for markup.
    pub fn check_games(&self, progress: Progress) -> Result<(), Error> {
        let ids = |select: &str| {
            self.read(|database| {
                let mut select = database.prepare(select)?;
                Ok(select.query_map([], |row| row.get::<_, String>(0))?.collect::<Result<Vec<_>, _>>()?)
            })
        };
        let games = ids("SELECT id FROM games")?;
        let is_plain = |id: &&String| {
            (1..=LONGEST_ID).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let others =
            ids("SELECT id FROM runs UNION SELECT id FROM pairings UNION SELECT id FROM imported_games")?;
        if let Some(id) = games.iter().chain(&others).find(|id| !is_plain(id)) {
            return Err(Error::Unreadable(format!("{:?} is no id of ours", game::excerpt(id))));
        }

        if let Some(table) = ids("SELECT \"table\" FROM pragma_foreign_key_check LIMIT 1")?.first() {
            return Err(Error::Unreadable(format!(
                "a row of {} refers to one that is missing",
                game::excerpt(table)
            )));
        }

        for (number, id) in games.iter().enumerate() {
            progress(number, games.len());
            self.game(&GameId::from(id.clone()))?;
        }
        Ok(())
    }

    /// Adds to a data folder whatever it lacks of this database, while others go on using the folder.
    pub fn import_into(
        &self,
        folder: &Path,
        conversion: Progress,
        progress: Progress,
    ) -> Result<Merged, OpenError> {
        let target = Opening::of(folder)?.writer(Durability::PowerCut, conversion)?;
        let merge = Merge { source: &self.database, target: &target, folder, keeper: Keeper::Elsewhere };
        merge.run(progress).map_err(|fault| OpenError::unusable(folder, fault))
    }
}
