//! Base models, which continue a PGN.

use std::sync::{Mutex, mpsc};

use serde_json::{Value, json};

use super::{serving, spec};
use crate::{
    harness::{ABSENT, eventually, has, text},
    lab::Desk,
    stand_in::{Asked, StandIn},
};

const GAME: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O Nf6 5. d3 d6 6. c3 O-O 7. Re1 a6";
const OPTIONS: &str = "api=completions,prompt=pgn";

/// As a base model does, it writes on until its limit, which falls in the middle of a move.
fn continuing(more: &str) -> Value {
    json!({
        "id": "cmpl-1", "object": "text_completion", "created": 1, "model": "base-1",
        "choices": [{"index": 0, "text": more, "finish_reason": "length"}],
        "usage": {"prompt_tokens": 50, "completion_tokens": 16, "total_tokens": 66},
    })
}

fn movetext(asked: &Asked) -> &str {
    text(&asked.json["prompt"]).split_once("\n\n").expect("tags, and then moves").1
}

#[test]
fn a_model_that_continues_for_several_moves_plays_the_first() {
    let service = StandIn::start(|asked| continuing(&GAME[movetext(asked).len()..][..16]));
    let server = serving(&service, OPTIONS);
    let seats = json!({"white_player": "model", "black_player": "model", "pace_ms": 0, "max_plies": 8});
    let game = server.side_game(seats);
    eventually("the end", || (game.state()["game_over"] == true).then_some(()));

    let asked = service.asked();
    let prompts: Vec<_> = asked.iter().map(movetext).collect();
    assert_eq!(prompts[..3], ["1.", "1. e4", "1. e4 e5 2."]);
    assert_eq!(prompts[7..], ["1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O"]);
    assert_eq!(asked[0].path, "/v1/completions");
    has(&asked[0].json, json!({"max_tokens": 16, "messages": ABSENT}));
    has(&game.state(), json!({"last_move": {"san": "Nf6"}}));
}

#[test]
fn a_refused_continuation_spends_a_try_and_the_same_text_is_sent_again() {
    let service =
        StandIn::start(|asked| continuing([" Nf4 Nc6 3", " {hmm} Nf", " Kd7 13. e4"][asked.number]));
    let server = serving(&service, "api=completions");
    let fen = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 12";
    let game = server.side_game(json!({"black_player": "model", "fen": fen}));
    eventually("the move", || (game.state()["last_move"]["san"] == "Kd7").then_some(()));

    let verdicts = json!([{"verdict": "illegal"}, {"verdict": "cut_off"}, {"verdict": "legal"}]);
    has(&game.get("/moves").ok()["moves"][0]["tries"], verdicts);
    for asked in service.asked() {
        assert!(
            text(&asked.json["prompt"]).ends_with(&format!("[FEN \"{fen}\"]\n\n12...")),
            "{}",
            asked.text
        );
    }
}

#[test]
fn a_continuation_that_was_stored_before_a_crash_is_read_in_the_same_way() {
    let (release, held) = mpsc::channel::<()>();
    let held = Mutex::new(held);
    let service = StandIn::start(move |_| {
        held.lock().unwrap().recv().ok();
        continuing(" e4 {Final answer: d4} e")
    });
    let mut server = serving(&service, OPTIONS);
    let game = server.side_game(json!({"white_player": "model", "black": "sparring", "pace_ms": 0}));
    eventually("the request", || service.asked().pop());
    game.post("/pause", json!({})).ok();
    drop(release);
    eventually("its answer", || game.get("/moves").text.contains("base-1").then_some(()));
    server.crash_and_restart();

    let game = server.api.under(&game.prefix);
    game.post("/step", json!({})).ok();
    eventually("the move", || (game.state()["last_move"]["san"] == "e4").then_some(()));
    assert_eq!(service.asked().len(), 1);
}

#[test]
fn a_template_loses_its_closing_space_and_a_question_in_prose_is_refused() {
    let desk = Desk::new();
    let service = StandIn::start(|_| continuing(""));
    desk.write("ask.txt", ";{{ movetext }} \n");
    let player = spec(&service, "api=completions,prompt_file=ask.txt");
    let forecast = desk.json(&format!("match {player} sparring:0 --book start --dry-run"));
    assert_eq!(forecast["players"][0]["prompt"], ";1.");
    assert!(desk.refused(&format!("rate {player},prompt=legal")).contains("takes prompt=pgn"));
}
