//! From the form's inputs to a request. Most inputs carry the name of the API's field.

use serde_json::{Map, Value, json};
use web_sys::{FormData, HtmlFormElement};

use crate::{
    game::Hint,
    wire::{ApiError, NewGame, read},
};

pub const MINUTES: &str = "minutes";
pub const INCREMENT: &str = "increment";
pub const BEGINNING: &str = "beginning";
pub const PRIVATE: &str = "private";

const SAME_AS_API: [&str; 11] = [
    "white",
    "black",
    "white_engine",
    "black_engine",
    "white_level",
    "black_level",
    "white_name",
    "black_name",
    "pace_ms",
    "seed",
    "max_plies",
];

pub fn read_form(form: &HtmlFormElement) -> Result<NewGame, ApiError> {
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
    Ok(read(fields)?.request)
}

/// Only a FEN opens with ranks between slashes.
fn looks_like_fen(text: &str) -> bool {
    text.split_whitespace()
        .next()
        .is_some_and(|word| word.matches('/').count() > 2 && !word.starts_with(['{', '[']))
}
