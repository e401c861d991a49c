//! Ollama's own API. Its imitation of OpenAI's cannot set the context, and overrides a model's own sampling.

use serde_json::{Value, json};

use super::{Heard, RequestParts, messages, set, text};
use crate::{
    Tokens,
    chat::{Effort, Finish},
    tokens,
};

/// The default context, in tokens. Ollama's own default of 4,096 is too few to think in. Ollama lowers this to what a
/// model has.
const USUAL_CONTEXT: u32 = 32_768;
/// Enough tokens for a long game's question, with its refused answers.
const ROOM_FOR_THE_QUESTION: u32 = 8192;

pub fn body(RequestParts { settings, prompt, .. }: &RequestParts) -> Value {
    // Otherwise a full context silently loses its beginning, which is the position.
    let mut body = json!({"model": settings.model, "messages": messages(prompt), "stream": true, "truncate": false, "shift": false});
    let fitting = USUAL_CONTEXT.max(settings.max_tokens.unwrap_or(0) + ROOM_FOR_THE_QUESTION);
    set(&mut body, "options.num_ctx", settings.context.unwrap_or(fitting));
    set(&mut body, "options.num_predict", settings.max_tokens);
    set(&mut body, "options.temperature", settings.temperature);
    set(&mut body, "format", prompt.schema.clone());
    let think = |effort: Effort| if effort == Effort::None { json!(false) } else { json!(effort.as_str()) };
    set(&mut body, "think", settings.effort.map(think));
    body
}

pub fn hear(heard: &mut Heard, event: &Value) {
    heard.note_model(&event["model"]);
    heard.text += text(&event["message"]["content"]);
    heard.thinking += text(&event["message"]["thinking"]);
    heard.note_ending(&event["done_reason"], finish);
    if event["done"] == true {
        let input = tokens(&event["prompt_eval_count"]);
        let output = tokens(&event["eval_count"]);
        heard.tokens = Some(Tokens { input, output, ..Tokens::default() });
    }
}

fn finish(reason: &str) -> Option<Finish> {
    match reason {
        "stop" => Some(Finish::Whole),
        "length" => Some(Finish::CutOff),
        _ => None,
    }
}
