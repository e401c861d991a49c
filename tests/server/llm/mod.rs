//! Language models, against stand-ins that answer in the providers' shapes.

mod completions;
mod costs;
mod faults;
mod judging;
mod playing;
mod providers;
mod runs;
mod settings;
mod stopping;
mod tournaments;

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    harness::{Server, items, text},
    lab::Desk,
    stand_in::{Asked, StandIn},
};

/// A chat completion that says `content`. It costs $0.002 at [`PRICES`].
fn saying(content: impl Into<Value>) -> Value {
    json!({
        "id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "stand-in-1",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content.into()}}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100, "completion_tokens_details": {"reasoning_tokens": 60}},
    })
}

const PRICES: &str = "price_in=1,price_out=10";

fn message(asked: &Asked, index: usize) -> &str {
    text(&items(&asked.json["messages"])[index]["content"])
}

/// A reply that plays the first of the legal moves, which `prompt=legal` lists.
pub fn first_legal(asked: &Asked) -> Value {
    let legal = message(asked, 0).split("Your legal moves: ").nth(1).expect("legal moves");
    saying(format!("I will play **{}**.", legal.split([',', '\n']).next().expect("a move")))
}

fn spec(service: &StandIn, options: &str) -> String {
    format!("llm:openai/stand-in,base_url={},{options}", service.url)
}

/// Starts a server on which `service` answers for the player `model`.
fn serving(service: &StandIn, options: &str) -> Server {
    let folder = TempDir::new().expect("a temporary folder");
    fs::write(folder.path().join("players.toml"), format!("[players]\nmodel = '{}'", spec(service, options)))
        .expect("a file");
    Server::in_folder(folder, &["--players", "players.toml"])
}

fn incomplete(desk: &Desk, line: &str) -> Value {
    let output = desk.command(line).arg("--json").output().expect("the binary");
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    serde_json::from_slice(&output.stdout).expect("a report")
}
