//! From the form's inputs to a request. An input carries the name of the API's field, with dots for nesting.

use js_sys::Array;
use serde_json::{Value, json};
use wasm_bindgen::JsCast;
use web_sys::{FormData, HtmlFormElement, HtmlInputElement};

use crate::{viewer::actions::Form, wire::ApiError};

// The inputs that are no field of the API.
pub const MINUTES: &str = "minutes";
pub const INCREMENT: &str = "increment";
pub const BEGINNING: &str = "beginning";

pub fn read_form(form: &HtmlFormElement) -> Result<Form, ApiError> {
    let mut fields = Form::new();
    for (name, value) in filled_inputs(form) {
        let mut keys = name.split('.');
        let field = fields.entry(keys.next().unwrap_or_default()).or_insert(Value::Null);
        *keys.fold(field, |object, key| &mut object[key]) = value;
    }

    let mut number = |name| fields.remove(name)?.as_str()?.parse::<f64>().ok();
    let clock = match (number(MINUTES).filter(|&minutes| minutes > 0.0), number(INCREMENT).unwrap_or(0.0)) {
        (Some(minutes), increment) => json!({"initial": minutes * 60.0, "increment": increment}),
        (None, 0.0) => Value::Null,
        (None, _) => return Err(ApiError::field("Minutes per side", "an increment needs a clock to add to")),
    };
    fields.insert("clock".into(), clock);
    if let Some(Value::String(text)) = fields.remove(BEGINNING) {
        fields.insert(if looks_like_fen(&text) { "fen" } else { "pgn" }.into(), text.into());
    }
    Ok(fields)
}

/// A ticked box is `true`, and all else is text.
fn filled_inputs(form: &HtmlFormElement) -> impl Iterator<Item = (String, Value)> {
    let entries = FormData::new_with_form(form).into_iter().flat_map(|data| data.entries()).flatten();
    entries.filter_map(|entry| {
        let entry: Array = entry.unchecked_into();
        let name = entry.get(0).as_string()?;
        let text = entry.get(1).as_string().filter(|text| !text.trim().is_empty())?;
        let is_ticked = form.get_with_name(&name)?.dyn_ref().is_some_and(HtmlInputElement::checked);
        Some((name, if is_ticked { true.into() } else { text.into() }))
    })
}

/// Only a FEN opens with ranks between slashes.
fn looks_like_fen(text: &str) -> bool {
    text.split_whitespace()
        .next()
        .is_some_and(|word| word.matches('/').count() > 2 && !word.starts_with(['{', '[']))
}
