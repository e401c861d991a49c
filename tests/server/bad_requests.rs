//! A refused request is JSON, names its cause and changes nothing.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpStream},
};

use serde_json::json;

use crate::harness::{Server, eventually, has};

#[test]
fn each_bad_body_is_named_and_changes_nothing() {
    let server = Server::start();
    let game = server.two_agents();
    let before = game.state();
    let nested = format!("{{\"white\":{}{}}}", "[".repeat(5000), "]".repeat(5000));
    let long_move = format!("{{\"move\":\"{}\"}}", "e".repeat(900_000));
    let long_level = format!("{{\"level\":\"{}\"}}", "x".repeat(900_000));
    for (path, body, code, words) in [
        ("", "{\"white\": ", "malformed_json", "EOF"),
        ("", "white=engine", "malformed_json", "JSON"),
        ("", "{} {}", "malformed_json", "trailing"),
        ("", "[1]", "malformed_json", "object"),
        ("", "\"x\"", "malformed_json", "object"),
        ("", &nested, "malformed_json", "recursion"),
        ("", "{\"level\": 1e999}", "malformed_json", "level"),
        ("", "{\"white\": 3}", "invalid_field", "white"),
        ("", "{\"white\": \"robot\"}", "invalid_field", "api-user"),
        ("", "{\"engine\": 1}", "invalid_field", "engine"),
        ("", "{\"level\": true}", "invalid_field", "level"),
        ("", "{\"level\": 3.9}", "invalid_field", "level"),
        ("", "{\"level\": 21}", "invalid_field", "0 to 20"),
        ("", &long_level, "invalid_field", "level"),
        ("", "{\"white_name\": {}}", "invalid_field", "white_name"),
        ("", "{\"friend_eval_limit\": 51}", "invalid_field", "friend_eval_limit"),
        ("", "{\"friend_limits\": 5}", "invalid_field", "friend_limits"),
        ("", "{\"friend_limits\": {\"stockfish\": {\"15\": 1}}}", "invalid_field", "friend_limits"),
        ("", "{\"friend_limits\": {\"lc0\": {\"10\": 1}}}", "invalid_field", "friend_limits"),
        ("", "{\"clock\": {\"initial\": -1}}", "invalid_field", "clock.initial"),
        ("", "{\"clock\": {\"initial\": \"NaN\"}}", "invalid_field", "clock.initial"),
        ("", "{\"max_plies\": 0}", "invalid_field", "max_plies"),
        ("", "{\"private\": true}", "invalid_field", "/api/games"),
        ("/move", "", "invalid_field", "move"),
        ("/move", "{\"uci\": \"e2e4\"}", "invalid_field", "uci"),
        ("/move", "{\"move\": 5}", "invalid_field", "move"),
        ("/move", "{\"move\": \"e4\", \"chat\": {}}", "invalid_field", "chat"),
        ("/move", "{\"move\": \"e4\", \"chat\": \"\\ud83d\"}", "malformed_json", "chat"),
        ("/move", &long_move, "unreadable_move", "eee…"),
        ("/resign", "{\"player\": 1}", "invalid_field", "player"),
        ("/eval-quality", "{\"quality\": 1}", "invalid_field", "quality"),
        ("/phone-a-friend", "{\"level\": 15}", "invalid_field", "10 or 20"),
        ("/abort", "{", "malformed_json", "EOF"),
    ] {
        let message = game.send("POST", path, body.as_bytes()).refused(400, code);
        assert!(message.contains(words) && message.len() < 400, "{path}: {message}");
    }
    for (query, field) in [
        ("/wait", "color"),
        ("/wait?color=black&timeout=nan", "timeout"),
        ("/wait?color=black&timeout=abc", "timeout"),
        ("/legal-moves?from=z9", "from"),
    ] {
        assert!(game.get(query).refused(400, "invalid_field").contains(field));
    }
    game.send("POST", "/move", &vec![b' '; 30 << 20]).refused(413, "too_large");
    game.get("/nothing").refused(404, "not_found");
    game.get("/move").refused(405, "method_not_allowed");
    assert_eq!(game.state(), before);
}

#[test]
fn a_body_is_json_whatever_its_type_and_unknown_fields_are_listed() {
    let server = Server::start();
    let form = server.api.with(("content-type", "application/x-www-form-urlencoded"));
    let started = form
        .send(
            "POST",
            "/api/game",
            "\u{feff}{\"black\": \"API-User\", \"level\": \"7\", \"levle\": 1}".as_bytes(),
        )
        .created();
    has(
        &started,
        json!({"state": {"engine_levels": {"white": 7}}, "warnings": ["unknown field \"levle\" was ignored"]}),
    );
    has(
        &server.api.send("POST", "/api/game", b"").created()["state"],
        json!({"players": {"white": "api-user", "black": "engine"}}),
    );
}

#[test]
fn other_origins_and_unknown_hosts_are_refused() {
    let server = Server::with_flags(&["--allow-host", "chess.test"]);
    let game = server.two_agents();
    for origin in ["http://elsewhere.test", "null", &format!("http://{}", server.viewer.address)] {
        game.with(("origin", origin)).post("/abort", json!({})).refused(403, "foreign_origin");
    }
    server
        .viewer
        .with(("origin", "http://elsewhere.test"))
        .post("/game/abort", json!({}))
        .refused(403, "foreign_origin");
    game.with(("host", "elsewhere.test:5003")).get("").refused(403, "unknown_host");
    for host in ["localhost:1", "[::1]:5003", "Chess.Test"] {
        let same_origin = game.with(("host", host)).with(("origin", &format!("http://{host}")));
        has(&same_origin.state(), json!({"status": "in_progress"}));
    }
}

#[test]
fn a_whole_request_outlives_its_sender_and_half_of_one_does_nothing() {
    let server = Server::start();
    let game = server.main_game(json!({"engine": "stockfish", "level": 20}));
    let send = |body: &str, announced: usize| {
        let mut socket = TcpStream::connect(&game.address).unwrap();
        write!(
            socket,
            "POST /api/game/move HTTP/1.1\r\nHost: localhost\r\nContent-Length: {announced}\r\n\r\n{body}"
        )
        .unwrap();
        socket
    };
    let mut half = send("{\"move\":\"d4\"}", 99);
    half.shutdown(Shutdown::Write).unwrap();
    half.read_to_end(&mut Vec::new()).ok();
    assert!(game.state()["last_move"].is_null());

    drop(send("{\"move\":\"e4\"}", 13));
    eventually("the engine's reply", || (game.state()["last_move"]["ply"] == 2).then_some(()));
    assert_eq!(game.get("/moves").ok()["moves"][0]["san"], "e4");
}
