//! The hashes in use.

use std::{
    fs::File,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    io,
    path::PathBuf,
};

use sha2::{Digest, Sha256};

/// The SHA-256 of `text`, in hex.
pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

/// Gives the [`digest`] of lines joined by line feeds, without holding them.
#[derive(Default)]
pub struct LineDigest(Option<Sha256>);

impl LineDigest {
    pub fn add(&mut self, line: &str) {
        if let Some(hasher) = &mut self.0 {
            hasher.update("\n");
        }
        self.0.get_or_insert_default().update(line);
    }

    pub fn finish(self) -> String {
        format!("{:x}", self.0.unwrap_or_default().finalize())
    }
}

/// A fast hash that may differ from one build to the next, and so is never stored.
pub fn quick_hash(subject: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(subject)
}

/// The start of a file's SHA-256. The reading begins at once, on a thread of its own.
pub(crate) fn of_file(path: PathBuf) -> impl Future<Output = io::Result<String>> {
    let hashing = tokio::task::spawn_blocking(move || {
        let mut hasher = Sha256::new();
        io::copy(&mut File::open(path)?, &mut hasher)?;
        Ok(format!("{:.12x}", hasher.finalize()))
    });
    async { hashing.await? }
}
