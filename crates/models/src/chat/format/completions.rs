//! OpenAI's completions of plain text, by which llama.cpp, vLLM and others serve a base model.

use serde_json::{Value, json};

use super::{Heard, RequestParts, StopReason, chat::finish, choose_host, set, text};
use crate::chat::Finish;

/// Builds the request's body. The answer is a few tokens long, so it is not streamed.
pub fn body(RequestParts { settings, prompt, .. }: &RequestParts) -> Value {
    let mut body = json!({"model": settings.model, "prompt": prompt.latest()});
    set(&mut body, "max_tokens", settings.max_tokens);
    set(&mut body, "temperature", settings.temperature);
    set(&mut body, "service_tier", settings.tier.map(|tier| tier.as_str()));
    choose_host(&mut body, settings);
    body
}

pub fn hear(heard: &mut Heard, reply: &Value) {
    heard.note_openai_reply(reply);

    let choice = &reply["choices"][0];
    if choice["text"].is_string() {
        heard.text += text(&choice["text"]);
        heard.ending = Some(StopReason::Own(Finish::Whole));
    }
    heard.note_ending(&choice["finish_reason"], finish);
}
