//! Jev seats, against the mocks and against stand-ins for both services.

mod bad_answers;
mod judging;
mod planning;
mod seats;

use serde_json::{Value, json};

use crate::harness::{Client, Server, items, merged};

const MATE_IN_ONE: &str = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4";

/// Jev has White, and has made its first move.
fn opened(server: &Server, options: Value) -> Client {
    server.side_game(merged(json!({"white": "jev", "seed": 1}), options))
}

fn last_judgement(game: &Client) -> Value {
    items(&game.get("/moves").ok()["moves"]).last().expect("a move")["judgement"].clone()
}

fn first_judgement(server: &Server, options: Value) -> Value {
    last_judgement(&opened(server, options))
}

fn chosen(judgement: &Value) -> &Value {
    items(&judgement["candidates"]).iter().find(|candidate| candidate["chosen"] == true).expect("a choice")
}

#[track_caller]
fn mentions(lines: &Value, words: &str) {
    assert!(lines.to_string().contains(words), "expected {words:?} in {lines}");
}
