//! OpenAI's chat completions, as OpenRouter, Azure, llama.cpp and most other servers speak them.

use serde_json::{Value, json};

use super::{Heard, RequestParts, StopReason, choose_host, closed, items, messages, set, text};
use crate::chat::{Finish, Provider, provider::is_azure};

pub fn body(RequestParts { settings, base, prompt, .. }: &RequestParts) -> Value {
    let mut body = json!({
        "model": settings.model,
        "messages": messages(prompt),
        "stream": true,
        "stream_options": {"include_usage": true},
    });
    let is_openrouter = settings.provider == Provider::OpenRouter;
    let effort = if is_openrouter { "reasoning.effort" } else { "reasoning_effort" };
    set(&mut body, effort, settings.effort.map(|effort| effort.as_str()));

    // OpenAI's reasoning models refuse the older name, and many other servers know no other.
    let is_openai = settings.provider == Provider::OpenAi && settings.base_url.is_none() || is_azure(base);
    let limit = if is_openai || is_openrouter { "max_completion_tokens" } else { "max_tokens" };
    set(&mut body, limit, settings.max_tokens);

    let format = |schema| json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": closed(schema)}});
    set(&mut body, "response_format", prompt.schema.as_ref().map(format));
    set(&mut body, "temperature", settings.temperature);
    set(&mut body, "service_tier", settings.tier.map(|tier| tier.as_str()));
    choose_host(&mut body, settings);
    body
}

pub fn hear(heard: &mut Heard, event: &Value) {
    heard.note_openai_reply(event);

    let choice = &event["choices"][0];
    let is_whole = choice["message"].is_object() && !choice["delta"].is_object();
    let said = if is_whole { &choice["message"] } else { &choice["delta"] };
    heard.text += text(&said["content"]);
    for part in items(&said["content"]) {
        heard.text += text(&part["text"]);
        heard.thinking.extend(items(&part["thinking"]).map(|thought| text(&thought["text"])));
    }
    // Some servers send the same thought under both names.
    let thoughts = [text(&said["reasoning"]), text(&said["reasoning_content"])];
    heard.thinking.extend(thoughts.into_iter().find(|thought| !thought.is_empty()));
    heard.is_refusal |= !text(&said["refusal"]).is_empty();
    heard.text += text(&said["refusal"]);

    // A message that came in one piece is whole, unless it gives a reason. A stream must give one.
    if is_whole {
        heard.ending = Some(StopReason::Own(Finish::Whole));
    }
    heard.note_ending(&choice["finish_reason"], finish);
}

pub(super) fn finish(reason: &str) -> Option<Finish> {
    match reason {
        "stop" | "eos" | "eos_token" | "end_turn" | "stop_sequence" | "tool_calls" | "function_call" => {
            Some(Finish::Whole)
        }
        "length" | "max_tokens" | "model_length" => Some(Finish::CutOff),
        "content_filter" => Some(Finish::Declined),
        _ => None,
    }
}
