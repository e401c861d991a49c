//! The tokens of a private game, of which only hashes are kept.

use std::collections::BTreeMap;

use app::{
    game::Setup,
    wire::{Role, Tokens},
};
use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};

/// About 190 random bits, so a plain hash is as good as a slow one.
const TOKEN_LENGTH: usize = 32;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Keys(BTreeMap<Role, String>);

impl Keys {
    /// An open game gets none.
    pub fn issue(setup: &Setup) -> (Self, Tokens) {
        let roles = Role::of_game(&setup.seats).filter(|_| setup.private);
        let tokens: Tokens =
            roles.map(|role| (role, Alphanumeric.sample_string(&mut rand::rng(), TOKEN_LENGTH))).collect();
        (tokens.iter().map(|(&role, token)| (role, hash(token))).collect(), tokens)
    }

    pub fn role_of(&self, token: &str) -> Option<Role> {
        let presented = hash(token);
        self.hashes().find_map(|(role, hash)| (hash == presented).then_some(role))
    }

    pub fn hashes(&self) -> impl Iterator<Item = (Role, &str)> {
        self.0.iter().map(|(&role, hash)| (role, hash.as_str()))
    }
}

impl FromIterator<(Role, String)> for Keys {
    fn from_iter<I: IntoIterator<Item = (Role, String)>>(hashes: I) -> Self {
        Self(hashes.into_iter().collect())
    }
}

fn hash(token: &str) -> String {
    format!("{:x}", Sha256::digest(token))
}
