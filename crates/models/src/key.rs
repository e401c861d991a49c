//! A service's key.

use secrecy::{ExposeSecret, SecretString};

/// A key shorter than this is not removed from text, since it could be any bit of a sound answer.
const SHORTEST_REAL_KEY: usize = 8;

/// A secret key, of which the `Debug` form shows nothing.
#[derive(Debug, Clone)]
pub struct Key(SecretString);

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("a key is one word of plain letters, digits and signs")]
    Key,
    #[error("the base URL must begin with http:// or https:// and name a host")]
    Url,
}

impl Key {
    /// Reads a key as it is pasted or saved: with space, quotes or a byte-order mark around it.
    pub fn new(text: &str) -> Result<Self, SetupError> {
        let key = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'".contains(c));
        let is_word = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        is_word.then(|| Self(key.into())).ok_or(SetupError::Key)
    }

    /// Replaces the key in `text`, since a service may quote it back.
    pub(crate) fn removed_from(&self, text: &str) -> String {
        if self.reveal().len() < SHORTEST_REAL_KEY {
            text.into()
        } else {
            text.replace(self.reveal(), "[key]")
        }
    }

    pub fn reveal(&self) -> &str {
        self.0.expose_secret()
    }
}
