//! A service's key.

use secrecy::{ExposeSecret, SecretString};

/// Its `Debug` form shows nothing of it.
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
    /// Takes it as it is pasted or saved: with space, quotes or a byte-order mark around it.
    pub fn new(text: &str) -> Result<Self, SetupError> {
        let key = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'".contains(c));
        let is_word = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        is_word.then(|| Self(key.into())).ok_or(SetupError::Key)
    }

    pub fn reveal(&self) -> &str {
        self.0.expose_secret()
    }
}
