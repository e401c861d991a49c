//! Undo and draw offers.

use serde_json::json;

use crate::harness::{ABSENT, Server, has};

#[test]
fn an_undo_between_players_takes_both() {
    let server = Server::start();
    let game = server.side_game(json!({}));
    let undo = |player: &str| game.post("/undo", json!({"player": player}));
    undo("white").refused(400, "nothing_to_undo");
    game.play("e4 e5");
    has(&undo("white").ok()["state"], json!({"undo_request": "white", "last_move": {"ply": 2}}));
    has(&undo("white").ok()["state"], json!({"undo_request": "white", "last_move": {"ply": 2}}));
    has(&game.play("Nf3"), json!({"undo_request": ABSENT}));
    undo("black").ok();
    has(
        &undo("white").ok()["state"],
        json!({"undo_request": ABSENT, "turn": "black", "last_move": {"san": "e4"}}),
    );
}

#[test]
fn an_engine_grants_an_undo_and_hints_stay_spent() {
    let server = Server::start();
    let game = server.side_game(json!({"black": "engine", "level": 0}));
    game.post("/phone-a-friend", json!({"level": 10, "engine": "stockfish"})).ok();
    game.play("e4");
    let state = &game.post("/undo", json!({"player": "white"})).ok()["state"];
    has(state, json!({"last_move": null, "phone_a_friend": {"white": {"stockfish": "1/1"}}}));
    has(&game.play("d4"), json!({"last_move": {"ply": 2}}));
}

#[test]
fn a_draw_offer_stands_until_it_is_answered_or_passed_over() {
    let server = Server::start();
    let game = server.side_game(json!({}));
    let draw = |player: &str, action: &str| game.post("/draw", json!({"player": player, "action": action}));
    draw("black", "accept").refused(400, "no_draw_offer");
    draw("white", "offer").ok();
    draw("white", "accept").refused(400, "no_draw_offer");
    has(&draw("black", "decline").ok()["state"], json!({"draw_offer": ABSENT}));
    draw("white", "offer").refused(400, "draw_already_offered");
    game.play("e4 e5");
    draw("white", "offer").ok();
    has(&game.play("Nf3"), json!({"draw_offer": "white"}));
    has(&game.play("Nc6"), json!({"draw_offer": ABSENT}));
    draw("black", "offer").ok();
    has(&draw("white", "accept").ok()["state"], json!({"status": "draw_agreed", "winner": null}));
    assert!(game.get("/transcript").text.ends_with("1/2-1/2\n"));
}

#[test]
fn an_engine_answers_a_draw_offer_from_its_own_evaluation() {
    let server = Server::start();
    for engine in ["gnuchess", "stockfish"] {
        for (fen, answer, status) in [
            (None, "decline", "in_progress"),
            (Some("3qk3/pp6/8/8/8/8/PP6/4K3 w - - 0 1"), "decline", "in_progress"),
            (Some("4k3/pp6/8/8/8/8/PP6/3QK3 w - - 0 1"), "accept", "draw_agreed"),
        ] {
            let game = server.side_game(json!({"black": "engine", "engine": engine, "fen": fen}));
            let reply = game.post("/draw", json!({"player": "white", "action": "offer"})).ok();
            has(&reply, json!({"answer": answer, "state": {"status": status, "draw_offer": ABSENT}}));
        }
    }
}
