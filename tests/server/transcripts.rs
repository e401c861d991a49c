//! Players' text, and the PGN that it ends up in.

use serde_json::json;

use crate::harness::{FOOLS_MATE, Server, merged, read_back, reasoned, text};

#[test]
fn reasoning_is_withheld_until_the_end_and_then_folded_in() {
    let server = Server::start();
    let game = server.main_game(json!({"black": "api-user", "white_name": "A \"B\" \\"}));
    let answer = game.post("/move?verbose=1", merged(reasoned("f3"), json!({"chat": "Good {luck}!"})));
    for reply in [
        answer,
        game.get("?verbose=1"),
        game.get("/moves"),
        server.viewer.get("/state"),
        server.viewer.get("/"),
    ] {
        assert!(reply.text.contains("luck") && !reply.text.contains("secret"), "{}", reply.text);
    }
    game.get("/transcript").refused(400, "game_in_progress");
    game.play("e5 g4 Qh4");
    assert_eq!(game.get("/moves").ok()["moves"][0]["strategic_reasoning"], "secret plan");

    let transcript = game.get("/transcript");
    assert!(transcript.headers["content-type"].to_str().unwrap().starts_with("application/x-chess-pgn"));
    assert!(transcript.headers["content-disposition"].to_str().unwrap().starts_with("attachment"));
    let (tags, moves) = transcript.text.split_once("\n\n").unwrap();
    let tags: Vec<_> = tags.lines().filter(|tag| !tag.starts_with("[Date")).collect();
    assert_eq!(
        tags.join(""),
        r#"[Event "computer-chess"][Site "?"][Round "-"][White "A \"B\" \\"][Black "API user"][Result "0-1"][WhiteType "api-user"][BlackType "api-user"][Termination "checkmate"][EvalBarReads "2 (after ply 1, 1)"]"#
    );
    assert_eq!(
        moves.replace('\n', " "),
        "1. f3 {Chat: Good (luck)! / Tactical: secret tactics / Strategic: secret plan} e5 2. g4 Qh4# 0-1 "
    );
    assert!(game.get("/transcript?include=moves").text.ends_with("\n\n1. f3 e5 2. g4 Qh4# 0-1\n"));
}

#[test]
fn awkward_text_leaves_the_pgn_readable() {
    let server = Server::start();
    let game = server.main_game(json!({"black": "api-user", "white_name": "N\u{0}ul\u{1b}"}));
    let chats = [
        "w".repeat(240),
        "% ".repeat(120),
        "[Event \"x\"] ".repeat(20),
        "a\u{0}b}\n1-0 [%eval 9] <b>".into(),
        "é".repeat(240),
    ];
    for (typed, chat) in ["e4", "e5", "Nf3", "Nc6", "Bb5"].into_iter().zip(chats) {
        game.post("/move", json!({"move": typed, "chat": chat})).ok();
    }
    let state = game.post("/resign", json!({"player": "Black"})).ok();
    for format in ["readable", "standard"] {
        let transcript = game.get(&format!("/transcript?format={format}")).text;
        assert!(transcript.contains("[White \"Nul\"]") && !transcript.contains("[%eval"));
        let moves = transcript.split_once("\n\n").unwrap().1;
        assert!(moves.lines().all(|line| line.len() < 80 && !line.starts_with(['%', '['])), "{moves}");
        assert_eq!(read_back(&transcript), state["state"]["fen"]);
    }
}

#[test]
fn text_is_cut_between_symbols() {
    let server = Server::start();
    let game = server.two_agents();
    for symbol in ["👨‍👩‍👧", "🇳🇴", "e\u{301}"] {
        let name = game.post("/name", json!({"color": "white", "name": "x".repeat(39) + symbol})).ok();
        assert_eq!(text(&name["player_names"]["white"]), "x".repeat(39));
    }
    let played = game.post("/move", json!({"move": "e4", "chat": "x".repeat(239) + "🇳🇴"})).ok();
    assert_eq!(text(&played["move"]["chat"]).len(), 239);
}

#[test]
fn a_finished_game_is_frozen() {
    let server = Server::start();
    let game = server.main_game(json!({"black": "api-user", "level": 0, "white_name": "Then"}));
    game.play(FOOLS_MATE);
    let state = game.state();
    let transcript = game.get("/transcript").text;
    assert_eq!(game.post("/level", json!({"level": 20})).ok()["levels"]["white"], 20);
    game.post("/name", json!({"color": "white", "name": "Now"})).ok();
    assert_eq!((game.state(), game.get("/transcript").text), (state, transcript));
    assert_eq!(server.two_agents().state()["engine_levels"]["white"], 20);
}
