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

/// Drops a base URL from the settings of `.env`, since one counts only in the environment. A key that stands beside it
/// is meant for that address and must go to no other, so it is dropped too unless that address is the one in use.
fn drop_moved(
    settings: &mut HashMap<String, String>,
    url_name: &str,
    keys: &[&str],
    is_own_url: impl Fn(&str) -> bool,
) {
    let Some(url) = settings.remove(url_name).as_deref().and_then(unless_blank) else { return };
    let is_in_use = match variable(url_name) {
        Some(used) => used == url,
        None => is_own_url(&url),
    };
    if is_in_use {
        return;
    }

    let mut and_keys = String::new();
    for &key in keys {
        if settings.remove(key).is_some() {
            and_keys += &format!(", and so is the {key} beside it");
        }
    }
    tracing::warn!(
        "{url_name} in .env is ignored{and_keys}; a base URL counts only in the environment, so export it"
    );
}
