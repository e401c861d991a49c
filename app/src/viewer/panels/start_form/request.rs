//! From the form's inputs to a request. Most inputs carry the name of the API's field.

use jev::Signal;
use serde_json::{Map, Value, json};
use shakmaty::Color;
use web_sys::{FormData, HtmlFormElement};

use crate::{game::Hint, viewer::actions::Form, wire::ApiError};

pub const MINUTES: &str = "minutes";
pub const INCREMENT: &str = "increment";
pub const BEGINNING: &str = "beginning";
pub const PRIVATE: &str = "private";

const SAME_AS_API: [&str; 15] = [
    "white",
    "black",
    "white_engine",
    "black_engine",
    "white_level",
    "black_level",
    "white_rung",
    "black_rung",
    "white_strategy",
    "black_strategy",
    "white_name",
    "black_name",
    "pace_ms",
    "seed",
    "max_plies",
];

const SEARCH_FIELDS: [&str; 3] = ["depth", "budget_ms", "band"];
const JUDGE_FIELDS: [&str; 4] = ["search_hints", "capture_evidence", "audit_signals", "min_confidence"];

pub fn read_form(form: &HtmlFormElement) -> Result<Form, ApiError> {
    let data = FormData::new_with_form(form).ok();
    let input = |name: &str| data.as_ref()?.get(name).as_string().filter(|text| !text.trim().is_empty());
    let mut fields: Map<_, _> = SAME_AS_API.iter().map(|&name| (name.into(), input(name).into())).collect();
    let mut set = |name: &str, value: Value| fields.insert(name.into(), value);

    let mut limits = json!({});
    for hint in Hint::ALL {
        match (hint, input(&hint.to_string())) {
            (Hint::Move(engine, tier), limit) => {
                limits[engine.as_str()][tier.level().to_string()] = limit.into()
            }
            (Hint::Eval, limit) => drop(set("friend_eval_limit", limit.into())),
        }
    }
    set("friend_limits", limits);
    for color in Color::ALL {
        let group = |group: &str, names: &[&str]| -> Map<_, _> {
            let given = |&name: &&str| Some((name.to_owned(), input(&format!("{color}_{group}.{name}"))?));
            // A ticked box reads "on".
            names
                .iter()
                .filter_map(given)
                .map(|(name, text)| (name, if text == "on" { true.into() } else { text.into() }))
                .collect()
        };
        let signals: Vec<_> = Signal::ALL.iter().map(|signal| signal.as_str()).collect();
        for (name, members) in
            [("weights", &signals[..]), ("search", &SEARCH_FIELDS), ("judge", &JUDGE_FIELDS)]
        {
            set(&format!("{color}_{name}"), group(name, members).into());
        }
    }
    let number = |name| input(name)?.parse::<f64>().ok();
    match (number(MINUTES).filter(|&minutes| minutes > 0.0), number(INCREMENT).unwrap_or(0.0)) {
        (Some(minutes), increment) => {
            drop(set("clock", json!({"initial": minutes * 60.0, "increment": increment})))
        }
        (None, 0.0) => {}
        (None, _) => return Err(ApiError::field("Minutes per side", "an increment needs a clock to add to")),
    }
    if let Some(text) = input(BEGINNING) {
        set(if looks_like_fen(&text) { "fen" } else { "pgn" }, text.into());
    }
    set("private", input(PRIVATE).is_some().into());
    Ok(fields)
}

/// Only a FEN opens with ranks between slashes.
fn looks_like_fen(text: &str) -> bool {
    text.split_whitespace()
        .next()
        .is_some_and(|word| word.matches('/').count() > 2 && !word.starts_with(['{', '[']))
}
