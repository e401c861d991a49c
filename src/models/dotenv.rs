//! The `.env` of the working folder. It is read as data, and never enters the environment.

use std::{collections::HashMap, fs, io::ErrorKind};

use models::chat::Provider;

use super::{JUDGE_URL, Service, unless_blank, variable};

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
    let mut settings = lines.filter_map(|line| line.inspect_err(skipped).ok()).collect();
    for provider in Provider::ALL {
        let is_own_url = |url: &str| provider.is_own_url(url);
        drop_moved(&mut settings, provider.url_variable(), provider.key_variables(), is_own_url);
    }
    drop_moved(&mut settings, JUDGE_URL, &[Service::Typesafe.key_variable()], |_| false);
    settings
}

/// A base URL counts only in the environment. A key that stands beside one in `.env` is meant for that address, so it
/// must go to no other.
fn drop_moved(
    settings: &mut HashMap<String, String>,
    url_name: &str,
    keys: &[&str],
    is_own_url: impl Fn(&str) -> bool,
) {
    let Some(url) = settings.remove(url_name).as_deref().and_then(unless_blank) else { return };
    if variable(url_name).map_or_else(|| is_own_url(&url), |used| used == url) {
        return;
    }
    let dropped = keys.iter().filter(|&&key| settings.remove(key).is_some());
    let and_keys: String = dropped.map(|key| format!(", and so is the {key} beside it")).collect();
    tracing::warn!(
        "{url_name} in .env is ignored{and_keys}; a base URL counts only in the environment, so export it"
    );
}
