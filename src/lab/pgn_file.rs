//! The file that a run's games are written to as they finish. A file that is there already stays until the new one is whole.

use std::{
    collections::VecDeque,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Context;
use game::{MatchStatus, pgn::Format};
use lab::{Fixture, Lab, Run, RunPart};

pub struct PgnFile {
    format: Format,
    path: PathBuf,
    file: File,
    /// Where the games go until they replace what `path` holds.
    draft: Option<PathBuf>,
    has_games: bool,
}

/// The games of one run that have yet to be written, in the order of its schedule.
pub struct Unwritten<'a> {
    file: &'a mut PgnFile,
    run: Arc<Run>,
    fixtures: VecDeque<Fixture>,
    /// The first error in writing. A file that cannot be written is no reason to stop a run, so this is told only at
    /// the end.
    failure: Option<anyhow::Error>,
}

impl PgnFile {
    /// The flags that write this file, as a shell takes them.
    pub fn flags(&self) -> String {
        let path = self.path.to_string_lossy();
        let flag = format!("--pgn {}", shlex::try_quote(&path).unwrap_or_default());
        if self.format == Format::Standard { flag } else { format!("{flag} --pgn-format {}", self.format) }
    }

    pub fn open(path: &Path, format: Format) -> anyhow::Result<Self> {
        let opened = || {
            let file = File::options().create(true).append(true).open(path)?;
            let old = file.metadata()?;
            // An empty file has nothing to lose, and a pipe cannot be replaced.
            if !old.is_file() || old.len() == 0 {
                return Ok(Self { format, path: path.into(), file, draft: None, has_games: false });
            }

            let path = path.canonicalize()?;
            let draft = path.with_added_extension("part");
            let file = File::create(&draft)?;
            file.set_permissions(old.permissions())?;
            io::Result::Ok(Self { format, path, file, draft: Some(draft), has_games: false })
        };
        opened().with_context(|| unwritable(path))
    }

    pub fn of_run(&mut self, part: &RunPart) -> Unwritten<'_> {
        Unwritten { file: self, run: part.run.clone(), fixtures: part.schedule().into(), failure: None }
    }

    fn replace_the_old(&mut self) -> io::Result<()> {
        if let Some(draft) = &self.draft {
            self.file.sync_all()?;
            fs::rename(draft, &self.path)?;
        }
        self.draft = None;
        Ok(())
    }
}

impl Drop for PgnFile {
    fn drop(&mut self) {
        if let Some(draft) = &self.draft {
            fs::remove_file(draft).ok();
        }
    }
}

impl Unwritten<'_> {
    /// Writes the games up to the first that has not been scored.
    pub async fn write_leading(&mut self, lab: &Lab) {
        while let Some(&fixture) = self.fixtures.front()
            && self.run.scored_game(fixture).is_some()
            && self.failure.is_none()
        {
            self.failure = self.write(lab, fixture).await.err();
            self.fixtures.pop_front();
        }
    }

    /// Writes every game that has been scored.
    pub async fn finish(mut self, lab: &Lab) -> anyhow::Result<()> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        while let Some(fixture) = self.fixtures.pop_front() {
            self.write(lab, fixture).await?;
        }
        // A shard with no games must not leave those of an earlier match in its file.
        if self.file.has_games || self.run.status() == MatchStatus::Finished {
            self.file.replace_the_old().with_context(|| unwritable(&self.file.path))?;
        }
        Ok(())
    }

    async fn write(&mut self, lab: &Lab, fixture: Fixture) -> anyhow::Result<()> {
        let Some(game) = self.run.pgn(lab, fixture, self.file.format).await? else { return Ok(()) };
        self.file.has_games = true;
        self.file.file.write_all(game.as_bytes()).with_context(|| unwritable(&self.file.path))
    }
}

fn unwritable(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
