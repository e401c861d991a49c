//! The `.env` of the working folder. It is read as data, and never enters the environment.

use std::{collections::HashMap, fs, io::ErrorKind};

use models::chat::Provider;

use super::JUDGE_URL;

pub fn read() -> HashMap<String, String> {
    let text = fs::read_to_string(".env").unwrap_or_else(|error| {
        if error.kind() != ErrorKind::NotFound {
            tracing::warn!(".env is ignored, since it cannot be read as UTF-8 text: {error}");
        }
        String::new()
    });
    // The parser's own message quotes the line, which may hold a key.
    let skipped = |_: &_| tracing::warn!("a line of .env is ignored, since it is not NAME=value");
    let lines = dotenvy::from_read_iter(text.trim_start_matches('\u{feff}').as_bytes());
    let settings: HashMap<_, _> = lines.filter_map(|line| line.inspect_err(skipped).ok()).collect();
    for name in Provider::ALL
        .iter()
        .map(|provider| provider.url_variable())
        .chain([JUDGE_URL])
        .filter(|&name| settings.contains_key(name))
    {
        tracing::warn!("{name} in .env is ignored; a base URL counts only in the environment");
    }
    settings
}
