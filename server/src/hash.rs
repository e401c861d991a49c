//! The two hashes in use.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use sha2::{Digest, Sha256};

/// SHA-256, in hex.
pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

/// It may differ from one build to the next, so it is never stored.
pub fn quick_hash(subject: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(subject)
}
