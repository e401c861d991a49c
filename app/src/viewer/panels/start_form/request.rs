//! From the form's inputs to a request, and from a refusal back to an input. An input carries the name of the API's
//! field, with dots for nesting.

use game::{Hint, SeatKind};
use serde_json::{Value, json};
use wasm_bindgen::JsCast;
use web_sys::{HtmlFormElement, HtmlInputElement};
use wire::{ApiError, ClockRequest, ErrorCode};

use super::FormValues;
use crate::viewer::{actions::StartFields, words};

pub const SEED: &str = "seed";
pub const POSITION: &str = "position";
// The inputs that are no field of the API.
pub const CHESS960: &str = "chess960";
pub const MINUTES: &str = "minutes";
pub const INCREMENT: &str = "increment";
pub const BEGINNING: &str = "beginning";
/// The prefix of the value of a seat that one of the operator's players takes.
pub const NAMED: &str = "player:";
/// The value of a seat whose player is typed as a spec.
pub const BY_SPEC: &str = "other";

pub fn hint_input(hint: Hint) -> String {
    match hint {
        Hint::Move(engine, tier) => format!("friend_limits.{engine}.{}", tier.level()),
        Hint::Eval => "friend_eval_limit".into(),
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct StartFormError {
    /// The name of the input at fault, if one is.
    pub input: Option<String>,
    pub text: String,
}

impl StartFormError {
    fn at(input: &str, text: &str) -> Self {
        Self { input: Some(input.into()), text: words::sentence(text) }
    }

    /// Places a refusal at the input that it is about. The server's message begins with the field that it refuses.
    pub fn of(refusal: &ApiError, form: &HtmlFormElement) -> Self {
        let placed = refusal.error.split_once(": ").and_then(|(field, text)| {
            let input = match field {
                "fen" | "pgn" => return Some(Self::at(BEGINNING, &words::paste_fault(text))),
                "clock.initial" => return Some(Self::clock_out_of_range()),
                "clock.increment" => INCREMENT,
                field => field,
            };
            form.get_with_name(input).map(|_| Self::at(input, text))
        });
        let doubt = if refusal.code == ErrorCode::Unreachable {
            " The game may or may not have started."
        } else {
            ""
        };
        placed.unwrap_or_else(|| Self { input: None, text: words::refusal(refusal) + doubt })
    }

    fn clock_out_of_range() -> Self {
        Self::at(MINUTES, &format!("must be from 0.01 to {} minutes", ClockRequest::LONGEST_SECONDS / 60.0))
    }
}

pub fn read_form(form: &HtmlFormElement, values: &FormValues) -> Result<StartFields, StartFormError> {
    // A number field that holds no number passes for an empty one.
    let mut inputs = (0..form.length())
        .filter_map(|index| form.get_with_index(index as u32)?.dyn_into::<HtmlInputElement>().ok());
    if let Some(garbled) = inputs.find(|input| input.validity().bad_input()) {
        return Err(StartFormError::at(&garbled.name(), "must be a number"));
    }

    let mut fields = StartFields::new();
    for (name, text) in &values.0 {
        if let Some(player) = text.strip_prefix(NAMED)
            && ["white", "black"].contains(&name.as_str())
        {
            fields.insert(format!("{name}_player"), player.into());
            continue;
        }
        let is_ticked = form
            .get_with_name(name)
            .is_some_and(|input| input.dyn_ref().is_some_and(HtmlInputElement::checked));
        let mut keys = name.split('.');
        let mut field = fields.entry(keys.next().unwrap_or_default()).or_insert(Value::Null);
        for key in keys {
            field = &mut field[key];
        }
        *field = if is_ticked { true.into() } else { text.as_str().into() };
    }

    for side in ["white", "black"] {
        seat_typed_player(&mut fields, side)?;
    }

    let mut number =
        |name| fields.remove(name).and_then(|text| text.as_str().map(js_sys::parse_float)).unwrap_or(0.0);
    let clock = match (number(MINUTES), number(INCREMENT)) {
        (0.0, 0.0) => Value::Null,
        (0.0, _) => return Err(StartFormError::at(MINUTES, "an increment needs a clock to add to")),
        (minutes, increment) => json!({"initial": minutes * 60.0, "increment": increment}),
    };
    fields.insert("clock".into(), clock);
    if fields.remove(CHESS960).is_some() {
        fields.insert("variant".into(), CHESS960.into());
    }
    if let Some(Value::String(text)) = fields.remove(BEGINNING) {
        fields.insert(if looks_like_fen(&text) { "fen" } else { "pgn" }.into(), text.into());
    }
    Ok(fields)
}

/// Replaces a seat's kind by a player's spec, if the seat is a Maia, or a model or a spec that was typed.
fn seat_typed_player(fields: &mut StartFields, side: &str) -> Result<(), StartFormError> {
    let (prefix, detail) = match fields.get(side).and_then(Value::as_str) {
        Some(BY_SPEC) => ("", "player"),
        Some(kind) if kind == SeatKind::LLM.as_str() => ("llm:", "player"),
        Some(kind) if kind == SeatKind::MAIA.as_str() => ("maia:", "rating"),
        _ => return Ok(()),
    };
    let input = format!("{side}_{detail}");
    let Some(Value::String(typed)) = fields.remove(&input) else {
        return Err(StartFormError::at(&input, "say who is to play"));
    };
    let spec = format!("{prefix}{}", typed.trim().trim_start_matches(prefix));
    fields.insert(format!("{side}_player"), spec.into());
    fields.remove(side);
    Ok(())
}

/// Whether `text` is meant as a FEN. Only a FEN opens with ranks between slashes, even one that has lost some ranks.
pub fn looks_like_fen(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| {
        word.contains('/') && !word.starts_with(['{', '[', ';', '%']) && !word.contains(['.', '-'])
    })
}
