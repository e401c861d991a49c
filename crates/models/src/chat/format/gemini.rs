//! Gemini's `streamGenerateContent`.

use serde_json::{Value, json};

use super::{Heard, RequestParts, StopReason, items, set, text};
use crate::{
    Tokens,
    chat::{Finish, Message},
    tokens,
};

pub fn body(RequestParts { settings, prompt, .. }: &RequestParts) -> Result<Value, String> {
    let content = |message: &Message| match message {
        Message::User(text) => json!({"role": "user", "parts": [{"text": text}]}),
        Message::Model(text) => json!({"role": "model", "parts": [{"text": text}]}),
    };
    let mut config = json!({});
    set(&mut config, "temperature", settings.temperature);
    set(&mut config, "maxOutputTokens", settings.max_tokens);
    set(&mut config, "responseMimeType", prompt.schema.as_ref().map(|_| "application/json"));
    set(&mut config, "responseJsonSchema", prompt.schema.clone());

    // Only the families that came before levels and thoughts are known by name, so a new one needs no change here.
    let shows_thoughts = !settings.model.starts_with("gemma");
    set(&mut config, "thinkingConfig.includeThoughts", shows_thoughts.then_some(true));
    match settings.effort {
        Some(effort) if settings.model.starts_with("gemini-2.") => {
            let budget = effort.thinking_budget().ok_or(format!("this model has no effort={effort}"))?;
            set(&mut config, "thinkingConfig.thinkingBudget", budget);
        }
        effort => set(
            &mut config,
            "thinkingConfig.thinkingLevel",
            effort.map(|effort| effort.as_str().to_uppercase()),
        ),
    }

    let mut body = json!({"contents": Value::from_iter(prompt.messages.iter().map(content)), "generationConfig": config});
    set(&mut body, "serviceTier", settings.tier.map(|tier| tier.as_str()));
    Ok(body)
}

pub fn hear(heard: &mut Heard, event: &Value) {
    heard.note_model(&event["modelVersion"]);
    let candidate = &event["candidates"][0];
    for part in items(&candidate["content"]["parts"]) {
        let said = if part["thought"] == true { &mut heard.thinking } else { &mut heard.text };
        *said += text(&part["text"]);
    }
    if let Some(token) = candidate["continuationToken"].as_str() {
        heard.continuation = Some(token.into());
    }
    heard.note_ending(&candidate["finishReason"], finish);
    if event["promptFeedback"]["blockReason"].is_string() {
        heard.ending = Some(StopReason::Own(Finish::Declined));
    }

    // The counts are running totals.
    let usage = &event["usageMetadata"];
    heard.note_tier(&usage["serviceTier"]);
    if usage["promptTokenCount"].is_number() {
        let reasoning = tokens(&usage["thoughtsTokenCount"]);
        heard.tokens = Some(Tokens {
            input: tokens(&usage["promptTokenCount"]),
            cached: tokens(&usage["cachedContentTokenCount"]),
            cache_written: 0,
            output: tokens(&usage["candidatesTokenCount"]) + reasoning,
            reasoning,
        });
    }
}

fn finish(reason: &str) -> Option<Finish> {
    match reason {
        "STOP" => Some(Finish::Whole),
        "MAX_TOKENS" => Some(Finish::CutOff),
        "SAFETY" | "RECITATION" | "LANGUAGE" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" => {
            Some(Finish::Declined)
        }
        _ => None,
    }
}
