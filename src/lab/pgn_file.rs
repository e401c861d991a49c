//! The file that a match's games are written to as they finish.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;
use game::pgn::Format;

pub struct PgnFile {
    pub format: Format,
    path: PathBuf,
    file: File,
    has_old_text: bool,
}

impl PgnFile {
    /// What the file holds stays until the first game is written, so a match that is refused loses nothing.
    pub fn open(path: &Path, format: Format) -> anyhow::Result<Self> {
        let file = File::options().create(true).append(true).open(path).with_context(|| unwritable(path))?;
        Ok(Self { format, path: path.into(), has_old_text: file.metadata()?.len() > 0, file })
    }

    pub fn write(&mut self, game: &str) -> anyhow::Result<()> {
        let cleared = if std::mem::take(&mut self.has_old_text) { self.file.set_len(0) } else { Ok(()) };
        cleared.and_then(|()| self.file.write_all(game.as_bytes())).with_context(|| unwritable(&self.path))
    }
}

fn unwritable(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
