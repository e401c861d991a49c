//! Games beside the main table, their starting points, and the list of them.

use serde_json::json;

use crate::harness::{ABSENT, FOOLS_MATE, Server, eventually, has, read_back, text};

#[test]
fn side_games_leave_the_main_table_and_its_settings_alone() {
    let server = Server::start();
    let main = server.main_game(json!({"black": "api-user", "level": 3}));
    let before = main.state();
    let side = server.side_game(json!({"seed": "18446744073709551615"}));
    has(&side.state(), json!({"engine_levels": {"white": 10}, "seed": u64::MAX}));
    side.post("/level", json!({"level": 20})).ok();
    side.play(FOOLS_MATE);
    side.post("/name", json!({"color": "white", "name": "Late"})).refused(400, "game_over");
    assert_eq!(main.state(), before);
    assert_eq!(side.get("/moves?from=4").ok()["moves"].as_array().unwrap().len(), 1);
    assert_eq!(side.get("/moves?from=99").ok()["moves"], json!([]));
    for id in ["nothing", "%ff", "a'%20OR%201"] {
        server.api.get(&format!("/api/games/{id}")).refused(404, "no_game");
        server.api.post(&format!("/api/games/{id}/level"), json!({"level": 1})).refused(404, "no_game");
        assert_eq!(server.viewer.get(&format!("/games/{id}")).status, 404);
    }
}

#[test]
fn the_list_filters_and_pages_newest_first() {
    let server = Server::start();
    let replaced = server.two_agents().id();
    let main = server.main_game(json!({"engine": "stockfish"})).id();
    let mated = server.side_game(json!({"black_name": "Émile 100%"}));
    mated.play(FOOLS_MATE);
    let mated = mated.id();
    let live = server.side_game(json!({})).id();
    let ids = |query: &str| {
        let page = server.api.get(&format!("/api/games?{query}")).ok();
        page["games"].as_array().unwrap().iter().map(|game| text(&game["id"]).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(ids("status=&player="), [&*live, &mated, &main, &replaced]);
    assert_eq!(ids("status=in_progress"), [&*live, &main]);
    assert_eq!(ids("status=finished"), [&*mated, &replaced]);
    assert_eq!(ids("status=aborted"), [&*replaced]);
    assert_eq!(ids("player=%C3%A9mile+100%25"), [&*mated]);
    assert_eq!(ids("player=Stockfish"), [&*main]);
    assert_eq!(ids(&format!("limit=1&before={mated}")), [&*main]);
    assert_eq!(server.api.get("/api/games?limit=2").ok()["next_before"], mated);
    for query in ["status=won", "limit=0", "before=nothing"] {
        server.api.get(&format!("/api/games?{query}")).refused(400, "invalid_field");
    }
}

#[test]
fn the_list_follows_each_change_to_a_game() {
    let server = Server::start();
    let game = server.side_game(json!({}));
    let row = || server.api.get("/api/games").ok()["games"][0].take();
    let fen = game.play("e4 e5")["fen"].take();
    has(&row(), json!({"plies": 2, "last_uci": "e7e5", "fen": fen, "status": "in_progress"}));
    game.post("/name", json!({"color": "white", "name": "Renamed"})).ok();
    has(&row(), json!({"player_names": {"white": "Renamed"}}));
    for player in ["black", "white"] {
        game.post("/undo", json!({"player": player})).ok();
    }
    has(&row(), json!({"plies": 1, "last_uci": "e2e4"}));
    game.play("f6 d4 g5 Qh5#");
    has(&row(), json!({"plies": 5, "status": "checkmate", "winner": "white"}));
}

#[test]
fn a_game_starts_from_a_fen_or_after_a_pgn() {
    let server = Server::start();
    let from_fen = server.side_game(json!({"fen": " \"4k3/8/8/8/8/8/4P3/4K3  b - - 3 41\"\r\n"}));
    let state = from_fen.play("Kd7 e4");
    has(&state, json!({"fullmove_number": 42, "last_move": {"ply": 2, "color": "white"}}));
    from_fen.post("/resign", json!({"player": "black"})).ok();
    let transcript = from_fen.get("/transcript").text;
    assert!(transcript.ends_with("41... Kd7 42. e4 1-0\n"), "{transcript}");
    assert_eq!(read_back(&transcript), state["fen"]);

    let opened = server
        .api
        .post("/api/games", json!({"pgn": "\u{feff}1. e4 {hi} e5\r\n2. Nf3", "level": 0}))
        .created();
    has(&opened["engine_move"], json!({"ply": 4, "color": "black"}));
    let over = server.api.post("/api/games", json!({"pgn": FOOLS_MATE, "white": "engine"})).created();
    has(&over, json!({"engine_move": null, "state": {"status": "checkmate"}}));
}

#[test]
fn an_impossible_start_is_refused_with_its_reason() {
    let server = Server::start();
    for (fen, reason) in [
        ("hello", "not a FEN"),
        ("8/8/8/8/8/8/8/K7 w - - 0 1", "king is missing"),
        ("k7/8/8/8/8/8/8/R6K w - - 0 1", "not to move is in check"),
        ("k6P/8/8/8/8/8/8/K7 w - - 0 1", "last rank"),
        ("k7/8/8/8/8/P7/PPPPPPPP/K7 w - - 0 1", "more pieces"),
        ("4k3/8/8/8/8/8/7P/4K3 w KQ - 0 1", "castling right"),
        ("4k3/8/8/8/8/8/7P/4K3 w - e6 0 1", "en passant"),
    ] {
        let message =
            server.api.post("/api/games", json!({"white": "engine", "fen": fen})).refused(400, "invalid_fen");
        assert!(message.contains(reason), "{message}");
    }
    assert!(
        server
            .api
            .post("/api/games", json!({"pgn": "1. e4 e5 2. Ke3"}))
            .refused(400, "invalid_pgn")
            .contains("2. Ke3")
    );
    server.api.post("/api/games", json!({"pgn": "e4 ".repeat(200_000)})).refused(413, "too_large");
    assert_eq!(server.api.get("/api/games").ok()["games"], json!([]));
    assert!(server.engines().is_empty());
}

#[test]
fn two_machines_pause_step_resume_and_stop_at_the_ply_limit() {
    let server = Server::start();
    let game = server.side_game(
        json!({"white": "engine", "black": "engine", "level": 0, "pace_ms": 60_000, "max_plies": 2}),
    );
    has(&game.post("/pause", json!({})).ok()["state"], json!({"paused": true, "last_move": null}));
    has(&game.post("/step", json!({})).ok(), json!({"engine_move": {"ply": 1}, "state": {"paused": true}}));
    has(&game.post("/resume", json!({})).ok()["state"], json!({"paused": ABSENT, "last_move": {"ply": 1}}));
    has(&game.post("/step", json!({})).ok()["state"], json!({"status": "adjudicated", "winner": null}));

    let brisk = server
        .side_game(json!({"white": "engine", "black": "engine", "level": 0, "pace_ms": 20, "max_plies": 3}));
    eventually("the limit", || (brisk.state()["status"] == "adjudicated").then_some(()));
    server.side_game(json!({})).post("/pause", json!({})).refused(400, "wrong_seat");
}
