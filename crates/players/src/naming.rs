//! How a spec is shown and compared. What is shown holds no path, no URL and no secret.

use std::path::Path;

use game::{Amendment, Occupant, PlayerSpec};
use wire::{KindInfo, Limits, OptionInfo};

use crate::{digest, kinds::info};

/// What a run calls a player.
pub fn label(spec: &PlayerSpec) -> String {
    match spec.name() {
        Some(name) => name.to_string(),
        None if info(spec).is_some_and(KindInfo::names_a_path) => {
            format!("{}:{}", spec.kind(), shown(spec).argument())
        }
        None => without(spec, |option| option.operator_only || option.is_incidental).to_string(),
    }
}

/// The spec without the options that have no bearing on its play, such as a rate limit.
pub fn essence(spec: &PlayerSpec) -> PlayerSpec {
    without(spec, |option| option.is_incidental)
}

/// A spec's essence without its name. Of a program's path only the file's name is left. Any text that only the
/// operator may give could be a path or a token, so it becomes a hash.
pub fn shown(spec: &PlayerSpec) -> PlayerSpec {
    let argument = match Path::new(spec.argument()).file_name() {
        Some(file) if info(spec).is_some_and(KindInfo::names_a_path) => file.to_string_lossy(),
        _ => spec.argument().into(),
    };
    let hidden = |(key, value): &(String, String)| {
        let is_private = has(spec, key, |option| option.operator_only) && !is_plain_setting(value);
        (key.clone(), if is_private { format!("#{}", &digest(value)[..8]) } else { value.clone() })
    };
    PlayerSpec::new(spec.kind(), &argument, essence(spec).settings().map(hidden).collect())
}

/// The options that bear on a player's play, and that [`shown`] leaves as they are.
pub fn public_options(spec: &PlayerSpec) -> impl Iterator<Item = &(String, String)> {
    let shown = shown(spec);
    spec.settings().filter(move |option| shown.options().contains(option))
}

/// Whether a value is a switch, or a number too short to be a password: `option.Hash=64` is what a reader wants to see.
fn is_plain_setting(value: &str) -> bool {
    const LONGEST_NUMBER: usize = 6;
    let is_number = value.len() <= LONGEST_NUMBER && value.parse::<f64>().is_ok();
    is_number || value.is_empty() || value.to_ascii_lowercase().parse::<bool>().is_ok()
}

/// The version that a service gives for its model, as it may be stored and published. A local server often gives the
/// path of its weights, of which only the file's name and a hash are kept.
pub fn public_version(version: &str) -> String {
    let has_drive = version.get(1..3).is_some_and(|start| [":\\", ":/"].contains(&start));
    let is_path = has_drive || version.starts_with(['/', '\\', '.', '~']);
    match version.trim_end_matches(['/', '\\']).rsplit_once(['/', '\\']) {
        Some((_, file)) if is_path => format!("{file} #{}", &digest(version)[..8]),
        _ => version.into(),
    }
}

/// Whether the spec names a program, a file, an address or a key.
pub fn needs_the_operator(spec: &PlayerSpec) -> bool {
    info(spec).is_some_and(KindInfo::names_a_path)
        || spec.settings().any(|(key, _)| has(spec, key, |option| option.operator_only))
}

/// Whether the player answers in text, which may hold no legal move, and so has tries.
pub fn has_tries(spec: &PlayerSpec) -> bool {
    spec.kind() == Occupant::AGENT || spec.seat_kind().answers_in_text()
}

/// `spec` under a run's limits. A player's own limits stand whole, and some kinds take none.
pub fn limited(spec: &PlayerSpec, shared: Limits) -> PlayerSpec {
    let keys = shared.options().map(|(key, _)| key);
    let has_its_own = keys.iter().any(|key| spec.option(key).is_some_and(|limit| !limit.is_empty()));
    if has_its_own || !keys.iter().any(|key| has(spec, key, |_| true)) {
        return spec.clone();
    }

    let mut spec = spec.clone();
    for (key, value) in shared.options() {
        if let Some(value) = value {
            spec = spec.with(key, value);
        }
    }
    spec
}

/// The spec without the options that pass `test`. With nothing to leave out, it stays as it was typed.
fn without(spec: &PlayerSpec, test: fn(&OptionInfo) -> bool) -> PlayerSpec {
    let dropped: Vec<_> =
        spec.settings().map(|(key, _)| key.clone()).filter(|key| has(spec, key, test)).collect();
    if dropped.is_empty() {
        spec.clone()
    } else {
        spec.amended(&Amendment { dropped, ..Amendment::default() })
    }
}

fn has(spec: &PlayerSpec, key: &str, test: fn(&OptionInfo) -> bool) -> bool {
    info(spec).and_then(|info| info.option(key)).is_some_and(test)
}
