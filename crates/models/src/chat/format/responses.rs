//! OpenAI's Responses API.

use serde_json::{Value, json};

use super::{Heard, RequestParts, choose_host, closed, items, messages, set, text};
use crate::chat::{Effort, Finish, trouble::Trouble};

pub fn body(RequestParts { settings, prompt, .. }: &RequestParts) -> Value {
    let mut input = messages(prompt);
    // OpenAI lets a message go without its type, but llama.cpp then refuses the model's own earlier answers.
    for message in input.as_array_mut().into_iter().flatten() {
        message["type"] = "message".into();
    }
    let mut body = json!({"model": settings.model, "input": input, "stream": true, "store": false});
    set(&mut body, "reasoning.effort", settings.effort.map(|effort| effort.as_str()));
    // A model that does not reason refuses the field, so only a given effort shows that it may be sent.
    let reasons = settings.effort.is_some_and(|effort| effort != Effort::None);
    set(&mut body, "reasoning.summary", reasons.then_some("auto"));

    let format =
        |schema| json!({"type": "json_schema", "name": "answer", "strict": true, "schema": closed(schema)});
    set(&mut body, "text.format", prompt.schema.as_ref().map(format));
    set(&mut body, "max_output_tokens", settings.max_tokens);
    set(&mut body, "temperature", settings.temperature);
    set(&mut body, "service_tier", settings.tier.map(|tier| tier.as_str()));
    choose_host(&mut body, settings);
    body
}

pub fn hear(heard: &mut Heard, event: &Value) -> Result<(), Trouble> {
    match text(&event["type"]) {
        "response.output_text.delta" => heard.text += text(&event["delta"]),
        "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
            heard.thinking += text(&event["delta"]);
        }
        "response.completed" | "response.incomplete" | "response.failed" => {
            return hear_the_end(heard, &event["response"]);
        }
        "error" if event["error"].is_null() => return Err(Trouble::of_error(event)),
        "" if event["status"].is_string() => return hear_the_end(heard, event),
        _ => {}
    }
    Ok(())
}

/// Reads the last event. It holds the whole response, which takes the place of the pieces that came before.
fn hear_the_end(heard: &mut Heard, response: &Value) -> Result<(), Trouble> {
    heard.note_model(&response["model"]);
    heard.note_tier(&response["service_tier"]);
    heard.note_openai_usage(&response["usage"], ["input_tokens", "output_tokens"]);

    let mut said = String::new();
    let mut thoughts = Vec::new();
    for item in items(&response["output"]) {
        let parts = items(&item["summary"]).chain(items(&item["content"]));
        if item["type"] == "reasoning" {
            thoughts.extend(parts.map(|part| text(&part["text"])));
            continue;
        }
        for part in parts {
            heard.is_refusal |= part["type"] == "refusal";
            said.extend([text(&part["text"]), text(&part["refusal"])]);
        }
    }
    if !said.is_empty() {
        heard.text = said;
    }
    if !thoughts.is_empty() {
        heard.thinking = thoughts.join("\n\n");
    }

    heard.note_ending(&response["status"], finish);
    heard.note_ending(&response["incomplete_details"]["reason"], finish);
    Trouble::inside(response).map_or(Ok(()), Err)
}

fn finish(reason: &str) -> Option<Finish> {
    match reason {
        "completed" => Some(Finish::Whole),
        "max_output_tokens" => Some(Finish::CutOff),
        "content_filter" => Some(Finish::Declined),
        _ => None,
    }
}
