//! Tokens, of which only hashes are kept.

use std::{collections::BTreeMap, fmt::Display, str::FromStr};

use players::digest;
use rand::distr::{Alphanumeric, SampleString};
use store::Hashes;

/// A token has about 190 random bits, so a plain hash is as good as a slow one.
const TOKEN_LENGTH: usize = 32;

/// Makes a token for each role, and gives them with their hashes.
pub fn issue<R: Display + Ord>(roles: impl Iterator<Item = R>) -> (BTreeMap<R, String>, Hashes) {
    let tokens: BTreeMap<_, _> =
        roles.map(|role| (role, Alphanumeric.sample_string(&mut rand::rng(), TOKEN_LENGTH))).collect();
    let hashes = tokens.iter().map(|(role, token)| (role.to_string(), digest(token))).collect();
    (tokens, hashes)
}

pub fn role_of<R: FromStr>(hashes: &Hashes, token: &str) -> Option<R> {
    let presented = digest(token);
    hashes.iter().find(|&(_, hash)| *hash == presented)?.0.parse().ok()
}
