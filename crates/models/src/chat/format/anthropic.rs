//! Anthropic's Messages API. What a model can do is asked of the service, and never guessed from its name.

use serde_json::{Value, json};

use super::{Heard, RequestParts, closed, items, messages, set, text};
use crate::{
    Tokens,
    chat::{Effort, Finish},
    tokens,
};

/// The `max_tokens` to send if a gateway does not tell a model's own limit. The API requires one.
const LIMIT_IF_UNTOLD: u64 = 64_000;

/// What `GET /v1/models/ID` says of a model.
#[derive(Debug, Clone, Default)]
pub struct Abilities {
    /// The service's description of the model, or null if it gives none.
    pub listing: Value,
    /// Whether the model has been seen to think without being asked to.
    pub thinks_unasked: bool,
}

impl Abilities {
    /// Whether the listing says that the model lacks a capability. One that it does not mention is sent as it was asked
    /// for, and the service then refuses it by name.
    fn lacks(&self, path: &str) -> bool {
        self.listing.pointer(&format!("/capabilities/{path}/supported")) == Some(&Value::Bool(false))
    }

    fn has_level(&self, effort: Effort) -> bool {
        let levels = &self.listing["capabilities"]["effort"];
        levels.is_null() || levels[effort.as_str()]["supported"] == true
    }
}

pub fn body(RequestParts { settings, prompt, claude, .. }: &RequestParts) -> Result<Value, String> {
    let own_limit = claude.listing["max_tokens"].as_u64().filter(|&limit| limit > 0);
    let limit = settings.max_tokens.map(u64::from).or(own_limit).unwrap_or(LIMIT_IF_UNTOLD);
    let mut body =
        json!({"model": settings.model, "messages": messages(prompt), "max_tokens": limit, "stream": true});
    set(&mut body, "thinking", thinking(settings.effort, limit, claude)?);

    let level = settings.effort.filter(|&effort| effort != Effort::None && claude.has_level(effort));
    set(&mut body, "output_config.effort", level.map(|effort| effort.as_str()));
    let format = |schema| json!({"type": "json_schema", "schema": closed(schema)});
    set(&mut body, "output_config.format", prompt.schema.as_ref().map(format));
    set(&mut body, "temperature", settings.temperature);
    Ok(body)
}

fn thinking(effort: Option<Effort>, limit: u64, claude: &Abilities) -> Result<Option<Value>, String> {
    let is_adaptive = !claude.lacks("thinking/types/adaptive");
    let always_thinks = claude.lacks("thinking/types/disabled");
    let adaptive = json!({"type": "adaptive", "display": "summarized"});
    let lacking = |effort: Effort| Err(format!("this model has no effort={effort}"));
    match effort {
        // For a model that thinks anyway, this only has its thought shown.
        None => Ok((is_adaptive && (always_thinks || claude.thinks_unasked)).then_some(adaptive)),
        Some(Effort::None) if always_thinks => {
            Err("this model always thinks, so it has no effort=none".into())
        }
        Some(Effort::None) => Ok(Some(json!({"type": "disabled"}))),
        Some(effort) if is_adaptive && claude.has_level(effort) => Ok(Some(adaptive)),
        Some(effort) if is_adaptive || claude.lacks("thinking/types/enabled") => lacking(effort),
        Some(effort) => match effort.thinking_budget() {
            Some(budget) if budget < limit => Ok(Some(json!({"type": "enabled", "budget_tokens": budget}))),
            Some(budget) => {
                Err(format!("effort={effort} is {budget} tokens of thought, so max_tokens must be more"))
            }
            None => lacking(effort),
        },
    }
}

pub fn hear(heard: &mut Heard, event: &Value) {
    match text(&event["type"]) {
        "message_start" => hear_a_message(heard, &event["message"]),
        "content_block_start" => hear_a_block(heard, &event["content_block"]),
        "content_block_delta" => hear_a_block(heard, &event["delta"]),
        "message_delta" => {
            heard.note_ending(&event["delta"]["stop_reason"], finish);
            count(heard, &event["usage"]);
        }
        _ => hear_a_message(heard, event),
    }
}

fn hear_a_message(heard: &mut Heard, message: &Value) {
    heard.note_model(&message["model"]);
    items(&message["content"]).for_each(|block| hear_a_block(heard, block));
    heard.note_ending(&message["stop_reason"], finish);
    count(heard, &message["usage"]);
}

fn hear_a_block(heard: &mut Heard, block: &Value) {
    heard.text += text(&block["text"]);
    heard.thinking += text(&block["thinking"]);
    heard.has_thought |= block["type"] == "thinking";
}

/// Notes the token counts of an event. They are running totals, and a later event may leave out those of the input.
fn count(heard: &mut Heard, usage: &Value) {
    if !usage.is_object() {
        return;
    }
    let before = heard.tokens.unwrap_or_default();
    let latest =
        |name: &str, before: u64| if usage[name].is_number() { tokens(&usage[name]) } else { before };
    let cached = latest("cache_read_input_tokens", before.cached);
    let cache_written = latest("cache_creation_input_tokens", before.cache_written);
    let fresh = latest("input_tokens", before.input - before.cached - before.cache_written);
    heard.tokens = Some(Tokens {
        input: fresh + cached + cache_written,
        cached,
        cache_written,
        output: latest("output_tokens", before.output),
        reasoning: tokens(&usage["output_tokens_details"]["thinking_tokens"]).max(before.reasoning),
    });
}

fn finish(reason: &str) -> Option<Finish> {
    match reason {
        "end_turn" | "stop_sequence" | "tool_use" => Some(Finish::Whole),
        "max_tokens" | "model_context_window_exceeded" => Some(Finish::CutOff),
        "refusal" => Some(Finish::Declined),
        _ => None,
    }
}
