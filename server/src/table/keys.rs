//! Tokens, of which only hashes are kept.

use std::collections::BTreeMap;

use app::wire::Role;
use rand::distr::{Alphanumeric, SampleString};

use crate::hash::digest;

/// About 190 random bits, so a plain hash is as good as a slow one.
const TOKEN_LENGTH: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Keys<R = Role>(BTreeMap<R, String>);

impl<R: Copy + Ord> Keys<R> {
    /// Also gives each role's token.
    pub fn issue(roles: impl Iterator<Item = R>) -> (Self, BTreeMap<R, String>) {
        let tokens: BTreeMap<_, _> =
            roles.map(|role| (role, Alphanumeric.sample_string(&mut rand::rng(), TOKEN_LENGTH))).collect();
        (tokens.iter().map(|(&role, token)| (role, digest(token))).collect(), tokens)
    }

    pub fn role_of(&self, token: &str) -> Option<R> {
        let presented = digest(token);
        self.hashes().find_map(|(role, hash)| (hash == presented).then_some(role))
    }

    pub fn hashes(&self) -> impl Iterator<Item = (R, &str)> {
        self.0.iter().map(|(&role, hash)| (role, hash.as_str()))
    }
}

impl<R: Ord> FromIterator<(R, String)> for Keys<R> {
    fn from_iter<I: IntoIterator<Item = (R, String)>>(hashes: I) -> Self {
        Self(hashes.into_iter().collect())
    }
}
