//! What a player's spec leaves unsaid about who it is.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A player's version. Its JSON is stored with a run, so a released name never changes.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Version {
    /// The spec says it all.
    Plain,
    /// An engine's `id name`, and the start of its file's hash.
    Program { name: String, sha256: String },
    /// A model's prompt, or Jev's judge.
    Described(String),
    /// The run did not record the version.
    Unknown,
}

impl Version {
    pub fn program(&self) -> Option<&str> {
        if let Self::Program { name, .. } = self { Some(name) } else { None }
    }
}

/// Writes the version as it follows a spec.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain => Ok(()),
            Self::Program { name, sha256 } if name.is_empty() => write!(f, " (sha256 {sha256})"),
            Self::Program { name, sha256 } => write!(f, " ({name}, sha256 {sha256})"),
            Self::Described(text) => write!(f, " ({text})"),
            Self::Unknown => f.write_str(", of unknown version"),
        }
    }
}
