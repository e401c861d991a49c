//! Trainees, centaurs, web users and their hints.

use serde_json::json;

use crate::harness::{Server, has, merged, reasoned, text};

#[test]
fn each_hint_draws_on_its_own_budget() {
    let server = Server::start();
    let game = server.main_game(json!({
        "black": "api-user", "fen": "7k/8/6K1/8/8/8/8/R7 b - - 0 1",
        "friend_level10_limit": 1, "friend_limits": {"stockfish": {"10": -1, "20": 0}},
    }));
    let ask = |body| game.post("/phone-a-friend", body);
    assert_eq!(
        ask(json!({"level": 10})).ok()["advice"],
        json!({"kind": "move", "level": 10, "engine": "gnuchess", "uci": "h8g8", "san": "Kg8", "color": "black", "used": 1, "limit": 1, "remaining": 0})
    );
    ask(json!({"level": 10})).refused(400, "no_hints_left");
    ask(json!({"level": 20, "engine": "stockfish"})).refused(400, "no_hints_left");
    has(
        &ask(json!({"level": "10", "engine": "Stockfish"})).ok()["advice"],
        json!({"used": 1, "remaining": -1}),
    );
    let evaluation = ask(json!({"kind": "eval", "engine": "any", "level": 3})).ok();
    has(
        &evaluation["advice"],
        json!({"kind": "eval", "score_cp": null, "mate": 1, "eval": "#1", "favors": "white", "pov": "white"}),
    );
    assert_eq!(
        evaluation["state"]["phone_a_friend"],
        json!({
            "white": {"gnuchess": "1/1", "stockfish": "-1/0", "stockfish_eval": "1"},
            "black": {"gnuchess": "0/1", "stockfish": "-1/0", "stockfish_eval": "0"},
        })
    );
}

#[test]
fn a_trainee_forfeits_for_each_skipped_duty() {
    let server = Server::start();
    let trainees = json!({"white": "api-trainee", "black": "api-trainee"});
    let forfeit = server.main_game(trainees.clone()).try_move("not even a move").ok();
    has(
        &forfeit,
        json!({"forfeited": true, "by": "white", "state": {"status": "forfeited", "winner": "black", "last_move": null}}),
    );
    assert_eq!(forfeit["reasons"].as_array().unwrap().len(), 2);

    let game = server.main_game(trainees.clone());
    game.post("/phone-a-friend", json!({"level": 10, "engine": "stockfish"})).ok();
    game.post("/move", reasoned("e5")).refused(400, "illegal_move");
    game.post("/move", merged(reasoned("e4"), json!({"ply": 1}))).ok();
    has(
        &game.post("/move", merged(reasoned("e4"), json!({"ply": 1}))).ok(),
        json!({"state": {"game_over": false}}),
    );
    game.post("/move", merged(reasoned("e4"), json!({"color": "white"}))).refused(409, "wrong_turn");
    assert!(text(&game.post("/move", reasoned("e5")).ok()["reasons"][0]).contains("phone-a-friend"));

    let game = server.main_game(merged(
        trainees,
        json!({"friend_level10_limit": 0, "friend_level20_limit": 0, "friend_eval_limit": 0}),
    ));
    has(&game.post("/move", reasoned("e4")).ok(), json!({"move": {"by": "api-trainee"}}));
    has(
        &game.post("/move", merged(reasoned("e5"), json!({"tactical_reasoning": " "}))).ok(),
        json!({"forfeited": true}),
    );
}

#[test]
fn a_trainee_owes_no_hint_that_the_server_failed_to_give() {
    let server = Server::with_flags(&["--gnuchess", "/nowhere/gnuchess"]);
    let game = server.main_game(json!({"white": "api-trainee", "black": "api-user"}));
    game.post("/phone-a-friend", json!({"level": 10})).refused(503, "engine_unavailable");
    has(
        &game.post("/move", reasoned("e4")).ok()["state"],
        json!({"game_over": false, "phone_a_friend": {"white": {"gnuchess": "2/1"}}}),
    );
}

#[test]
fn a_centaur_suggests_and_its_person_decides() {
    let server = Server::start();
    let game = server.main_game(json!({"white": "centaur", "black": "api-user", "white_name": "Pair"}));
    game.post("/move", reasoned("e4")).refused(400, "wrong_seat");
    game.post("/suggest", json!({"move": "e4", "tactical_reasoning": "x"}))
        .refused(400, "reasoning_required");
    game.post("/suggest", reasoned("d4")).ok();
    let suggested = game.post("/suggest", merged(reasoned("e4"), json!({"chat": "try this"}))).ok();
    has(
        &suggested["suggestion"],
        json!({"san": "e4", "by": "centaur", "name": "Pair", "tactical_reasoning": "secret tactics"}),
    );
    assert_eq!(suggested["state"]["pending_suggestion"]["white"], suggested["suggestion"]);
    has(&game.get("/wait?color=white&timeout=0.05").ok(), json!({"changed": false}));

    server.viewer.post("/game/move", json!({"move": "e4"})).ok();
    has(
        &game.state(),
        json!({"last_move": {"chat": "try this", "by": "centaur"}, "pending_suggestion": {"white": null}}),
    );
    game.post("/suggest", reasoned("e5")).refused(400, "wrong_seat");
    game.play("e5");
    has(&game.get("/wait?color=white").ok(), json!({"changed": true}));
    game.post("/suggest", reasoned("Qh5")).ok();
    server.viewer.post("/game/move", json!({"move": "Nf3"})).ok();
    game.post("/abort", json!({})).ok();
    let transcript = game.get("/transcript").text.replace('\n', " ");
    assert!(
        transcript.contains("1. e4 {Chat: try this / Tactical: secret tactics / Strategic: secret plan}"),
        "{transcript}"
    );
    assert!(transcript.contains("2. Nf3 {Overridden suggestion: Qh5"), "{transcript}");
}

#[test]
fn the_board_moves_only_for_people_but_rest_may_move_for_a_web_user() {
    let server = Server::start();
    for seat in ["api-user", "api-trainee"] {
        let game = server.main_game(json!({"white": seat, "black": "web-user"}));
        server.viewer.post("/game/move", json!({"move": "e4"})).refused(400, "wrong_seat");
        has(&game.state(), json!({"status": "in_progress", "last_move": null}));
    }
    let game = server.main_game(json!({"white": "web-user", "black": "web-user"}));
    game.post("/phone-a-friend", json!({"level": 10})).refused(400, "wrong_seat");
    has(&game.play("e4"), json!({"last_move": {"by": "web-user"}}));
    server.viewer.post("/game/chat", json!({"chat": "hello"})).refused(404, "not_found");
}

#[test]
fn a_centaurs_person_and_agent_are_both_heard() {
    let server = Server::start();
    let game = server.side_game(json!({"white": "centaur"}));
    game.post("/suggest", merged(reasoned("e4"), json!({"chat": "Try this"}))).ok();
    server.viewer.post("/game/move", json!({"game": game.id(), "move": "e4", "chat": "I will"})).ok();
    has(&game.state(), json!({"last_move": {"chat": "I will", "agent_chat": "Try this"}}));
    game.post("/abort", json!({})).ok();
    let transcript = game.get("/transcript").text.replace('\n', " ");
    assert!(
        transcript.contains("Chat: I will") && transcript.contains("Agent's chat: Try this"),
        "{transcript}"
    );
}
