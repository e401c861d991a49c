//! Each provider's reply, and the events in which it streams. `cargo test --bench sdks` has their own SDKs read these.

use serde_json::{Value, json};

use super::Asked;

/// The whole reply in the format of the request. `endings` are the words of chat completions and Ollama, of Anthropic,
/// of Gemini and of the Responses API. All think "Hmm.", and count 1000 tokens in and 100 out.
pub fn reply_to(asked: &Asked, said: &str, endings: [&str; 4]) -> Value {
    match asked.path.as_str() {
        "/v1/messages" => json!({
            "id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in-1", "stop_reason": endings[1], "stop_sequence": null,
            "content": [{"type": "thinking", "thinking": "Hmm.", "signature": "x"}, {"type": "text", "text": said}],
            "usage": {"input_tokens": 700, "cache_read_input_tokens": 200, "cache_creation_input_tokens": 100, "output_tokens": 100, "output_tokens_details": {"thinking_tokens": 60}},
        }),
        "/v1/responses" => json!({
            "id": "resp_1", "object": "response", "created_at": 1, "model": "stand-in-1", "error": null,
            "parallel_tool_calls": true, "tool_choice": "auto", "tools": [],
            "status": if endings[3] == "completed" { "completed" } else { "incomplete" },
            "incomplete_details": (endings[3] != "completed").then(|| json!({"reason": endings[3]})),
            "output": [
                {"id": "rs_1", "type": "reasoning", "summary": [{"type": "summary_text", "text": "Hmm."}]},
                {"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": said, "annotations": []}]},
            ],
            "usage": {
                "input_tokens": 1000, "input_tokens_details": {"cached_tokens": 200, "cache_write_tokens": 0},
                "output_tokens": 100, "output_tokens_details": {"reasoning_tokens": 60}, "total_tokens": 1100,
            },
        }),
        "/api/chat" => json!({
            "model": "stand-in-1", "message": {"role": "assistant", "content": said, "thinking": "Hmm."},
            "done": true, "done_reason": endings[0], "prompt_eval_count": 1000, "eval_count": 100,
        }),
        path if path.contains("GenerateContent") => json!({
            "modelVersion": "stand-in-1",
            "candidates": [{"finishReason": endings[2], "content": {"role": "model", "parts": [{"thought": true, "text": "Hmm."}, {"text": said}]}}],
            "usageMetadata": {"promptTokenCount": 1000, "cachedContentTokenCount": 200, "candidatesTokenCount": 40, "thoughtsTokenCount": 60},
        }),
        _ => json!({
            "id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "stand-in-1",
            "choices": [{"index": 0, "finish_reason": endings[0], "message": {"role": "assistant", "content": said, "reasoning": "Hmm."}}],
            "usage": {
                "prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 200},
                "completion_tokens": 100, "completion_tokens_details": {"reasoning_tokens": 60}, "total_tokens": 1100,
            },
        }),
    }
}

/// The events that stream `reply`, each as it goes on the wire.
pub fn of(asked: &Asked, reply: &Value) -> Vec<String> {
    let plain = |event: Value| format!("data: {event}\n\n");
    let named = |event: Value| {
        format!("event: {}\n{}", event["type"].as_str().unwrap_or_default(), plain(event.clone()))
    };
    match asked.path.as_str() {
        "/v1/messages" => of_anthropic(reply).into_iter().map(named).collect(),
        "/v1/responses" => of_responses(reply).into_iter().map(named).collect(),
        "/api/chat" => of_ollama(reply).into_iter().map(|event| format!("{event}\n")).collect(),
        path if path.contains("GenerateContent") => {
            of_gemini(reply).into_iter().map(|event| format!("data: {event}\r\n\r\n")).collect()
        }
        _ => of_chat(asked, reply).into_iter().map(plain).chain(["data: [DONE]\n\n".into()]).collect(),
    }
}

/// Cuts a text into two pieces. Any other value stays whole.
fn pieces(text: &Value) -> Vec<Value> {
    match text.as_str() {
        Some(text) => {
            <[_; 2]>::from(text.split_at(text.floor_char_boundary(text.len() / 2))).map(Value::from).into()
        }
        None => vec![text.clone()],
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// `object` with some fields put in or replaced.
fn with(object: &Value, fields: Value) -> Value {
    let [object, fields] = [object, &fields].map(|part| part.as_object().cloned().unwrap_or_default());
    object.into_iter().chain(fields).collect()
}

fn of_chat(asked: &Asked, reply: &Value) -> Vec<Value> {
    let choice = &reply["choices"][0];
    let head = with(reply, json!({"object": "chat.completion.chunk", "choices": [], "usage": null}));
    let chunk = |delta, reason: &Value| {
        with(&head, json!({"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}))
    };
    let mut events = vec![chunk(with(&choice["message"], json!({"content": ""})), &Value::Null)];
    for piece in pieces(&choice["message"]["content"]) {
        events.push(chunk(json!({"content": piece}), &Value::Null));
    }
    events.push(chunk(json!({}), &choice["finish_reason"]));
    if asked.json["stream_options"]["include_usage"] == true {
        events.push(with(&head, json!({"usage": reply["usage"]})));
    }
    events
}

fn of_responses(reply: &Value) -> Vec<Value> {
    let begun = with(
        reply,
        json!({"status": "in_progress", "output": [], "usage": null, "incomplete_details": null}),
    );
    let mut events = vec![json!({"type": "response.created", "response": begun})];
    for (index, item) in items(&reply["output"]).enumerate() {
        let (list, [added, delta]) = match item["type"] == "reasoning" {
            true => ("summary", ["reasoning_summary_part.added", "reasoning_summary_text.delta"]),
            false => ("content", ["content_part.added", "output_text.delta"]),
        };
        let part = &item[list][0];
        let place = json!({"output_index": index, "item_id": item["id"], format!("{list}_index"): 0});
        events.push(json!({"type": "response.output_item.added", "output_index": index, "item": with(item, json!({list: []}))}));
        events.push(with(
            &place,
            json!({"type": format!("response.{added}"), "part": with(part, json!({"text": ""}))}),
        ));
        for piece in pieces(&part["text"]) {
            events.push(with(
                &place,
                json!({"type": format!("response.{delta}"), "delta": piece, "logprobs": []}),
            ));
        }
        events.push(json!({"type": "response.output_item.done", "output_index": index, "item": item}));
    }
    events.push(json!({"type": format!("response.{}", reply["status"].as_str().unwrap_or("failed")), "response": reply}));
    (0..).zip(events).map(|(number, event)| with(&event, json!({"sequence_number": number}))).collect()
}

fn of_anthropic(reply: &Value) -> Vec<Value> {
    let usage = &reply["usage"];
    let so_far = with(usage, json!({"output_tokens": 1, "output_tokens_details": null}));
    let begun = with(reply, json!({"content": [], "stop_reason": null, "usage": so_far}));
    let mut events = vec![json!({"type": "message_start", "message": begun}), json!({"type": "ping"})];
    for (index, block) in items(&reply["content"]).enumerate() {
        let kind = block["type"].as_str().unwrap_or_default();
        events.push(json!({"type": "content_block_start", "index": index, "content_block": with(block, json!({kind: ""}))}));
        for piece in pieces(&block[kind]) {
            events.push(json!({"type": "content_block_delta", "index": index, "delta": {"type": format!("{kind}_delta"), kind: piece}}));
        }
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let output = json!({"output_tokens": usage["output_tokens"], "output_tokens_details": usage["output_tokens_details"]});
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": reply["stop_reason"], "stop_sequence": null}, "usage": output}));
    events.push(json!({"type": "message_stop"}));
    events
}

fn of_gemini(reply: &Value) -> Vec<Value> {
    let candidate = &reply["candidates"][0];
    let so_far = json!({"promptTokenCount": reply["usageMetadata"]["promptTokenCount"]});
    let mut events = Vec::new();
    for part in items(&candidate["content"]["parts"]) {
        for piece in pieces(&part["text"]) {
            let content = json!({"role": "model", "parts": [with(part, json!({"text": piece}))]});
            events.push(with(reply, json!({"candidates": [{"content": content}], "usageMetadata": so_far})));
        }
    }
    let last = with(candidate, json!({"content": {"role": "model", "parts": [{"text": ""}]}}));
    events.push(if candidate.is_null() { reply.clone() } else { with(reply, json!({"candidates": [last]})) });
    events
}

fn of_ollama(reply: &Value) -> Vec<Value> {
    let silent = json!({"role": "assistant", "content": ""});
    let mut events = Vec::new();
    for field in ["thinking", "content"] {
        for piece in pieces(&reply["message"][field]) {
            events.push(json!({"model": reply["model"], "message": with(&silent, json!({field: piece})), "done": false}));
        }
    }
    events.push(with(reply, json!({"message": silent})));
    events
}
