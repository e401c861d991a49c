//! The main table: states, moves, endings and what can be read off a position.

use std::thread;

use serde_json::json;

use crate::harness::{ABSENT, FOOLS_MATE, Server, has, text};

#[test]
fn before_any_game_reads_are_404_actions_400_and_settings_work() {
    let api = Server::start();
    let game = api.api.under("/api/game");
    for path in ["", "/analysis", "/legal-moves", "/moves"] {
        game.get(path).refused(404, "no_game");
    }
    game.get("/transcript").refused(400, "not_started");
    game.try_move("e4").refused(400, "not_started");
    has(&game.get("/wait?color=black").ok(), json!({"changed": true, "state": {"status": "not_started"}}));
    assert_eq!(
        game.post("/level", json!({"level": "7", "color": "Black"})).ok(),
        json!({"levels": {"white": 10, "black": 7}})
    );
    has(
        &game.post("/name", json!({"color": "white", "name": "Early"})).ok(),
        json!({"player_names": {"white": "Early"}}),
    );
}

#[test]
fn states_are_lean_unless_asked() {
    let server = Server::start();
    let game = server.two_agents();
    let keys = |state: &serde_json::Value| crate::harness::keys(state).join(" ");
    let lean = game.play("e4");
    assert_eq!(
        keys(&lean),
        "board_ascii fen fullmove_number game_over halfmove_clock in_check last_move pending_suggestion phone_a_friend status turn winner"
    );
    has(
        &lean,
        json!({
            "fen": "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
            "last_move": {"ply": 1, "color": "white", "uci": "e2e4", "san": "e4", "by": "api-user"},
            "phone_a_friend": {"black": {"gnuchess": "2/1", "stockfish": "2/1", "stockfish_eval": "1"}},
        }),
    );
    assert_eq!(text(&lean["board_ascii"]).lines().nth(4), Some(". . . . P . . ."));
    has(
        &game.state(),
        json!({"started": true, "players": {"black": "api-user"}, "board": ABSENT, "eval": ABSENT}),
    );
    let verbose = game.get("?verbose=1").ok();
    assert_eq!(verbose["board"][0][0], json!({"code": "bR", "color": "black", "type": "R"}));
    has(
        &verbose["phone_a_friend"],
        json!({"limits": {"stockfish_eval": {"eval": 1}}, "white": {"gnuchess": {"used": {"level_10": 0}}}}),
    );
}

#[test]
fn levels_and_engines_stick_but_names_and_budgets_do_not() {
    let server = Server::start();
    let first = json!({"black": "api-user", "level": 3, "black_level": 5, "engine": "STOCKFISH", "white_name": " A \n b ", "friend_eval_limit": -1});
    has(
        &server.main_game(first).state(),
        json!({"player_names": {"white": "A b"}, "phone_a_friend": {"white": {"stockfish_eval": "-1"}}}),
    );
    has(
        &server.two_agents().state(),
        json!({
            "engine_levels": {"white": 3, "black": 5},
            "engine_names": {"white": "stockfish"},
            "player_names": {"white": null},
            "phone_a_friend": {"white": {"stockfish_eval": "1"}},
        }),
    );
}

#[test]
fn games_end_when_the_board_says_so_and_not_a_ply_sooner() {
    let server = Server::start();
    for (fen, before, last, status, winner) in [
        (None, "f3 e5 g4", "Qh4", "checkmate", Some("black")),
        (None, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "Ng8", "draw_claimable_threefold_repetition", None),
        (None, "f3 e5 g4 Nc6 Nc3 Nb4 Nb1 Nc6 Nc3 Nb4 Nb1", "Qh4", "checkmate", Some("black")),
        (Some("7k/8/6K1/8/8/8/8/R7 b - - 98 80"), "Kg8", "Rb1", "draw_claimable_50_moves", None),
        (Some("7k/8/6K1/8/8/8/8/R7 b - - 98 80"), "Kg8", "Ra8", "checkmate", Some("white")),
        (Some("6k1/8/6K1/8/8/8/8/2Q5 b - - 0 1"), "Kh8", "Qc4", "stalemate", None),
        (Some("7k/8/8/8/8/8/r7/1K5N b - - 0 1"), "Kh7", "Kxa2", "draw_insufficient_material", None),
    ] {
        let game = server.main_game(json!({"black": "api-user", "fen": fen}));
        has(&game.play(before), json!({"status": "in_progress"}));
        has(&game.play(last), json!({"status": status, "winner": winner, "game_over": true}));
        assert_eq!(game.get("/legal-moves").ok(), json!({"moves": "", "count": 0}));
        game.post("/abort", json!({})).refused(400, "game_over");
    }
}

#[test]
fn no_one_may_pass() {
    let server = Server::start();
    let game = server.two_agents();
    let in_check = game.play("e4 f6 Qh5+");
    for pass in ["0000", "--", "Z0", "@@@@"] {
        game.try_move(pass).refused(400, "unreadable_move");
    }
    assert!(game.try_move("a6").refused(400, "illegal_move").contains("in check from the queen on h5"));
    assert_eq!(game.state()["fen"], in_check["fen"]);
}

#[test]
fn moves_are_reported_in_standard_form() {
    let server = Server::start();
    let game = server.main_game(json!({"black": "api-user", "fen": "r5k1/1P6/8/8/8/5N2/8/1N2K2R w K - 0 1"}));
    game.try_move("b7a8").refused(400, "promotion_required");
    assert!(game.try_move("Nd2").refused(400, "ambiguous_move").contains("Nbd2"));
    assert_eq!(
        game.get("/legal-moves?from=E1&format=full").ok()["moves"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|m| m["to"] == "g1")
            .count(),
        1
    );
    has(&game.try_move("e1h1").ok()["move"], json!({"uci": "e1g1", "san": "O-O"}));
    has(&game.play("Kg7 bxa8=q")["last_move"], json!({"uci": "b7a8q", "san": "bxa8=Q"}));
}

#[test]
fn analysis_describes_one_side() {
    let server = Server::start();
    let game =
        server.main_game(json!({"black": "api-user", "fen": "4k3/4n3/8/1b6/8/2N5/4R3/4K2q w - - 0 1"}));
    has(
        &game.get("/analysis").ok(),
        json!({"color": "white", "in_check": true, "checkers": ["h1"], "captures": []}),
    );
    assert_eq!(
        game.get("/analysis?color=black").ok(),
        json!({
            "color": "black", "in_check": false, "checkers": [], "captures": [], "checks": [], "captures_san": [], "checks_san": [],
            "pins": [{"square": "e7", "piece": "N", "color": "black"}],
            "hanging": {
                "yours": [{"square": "b5", "piece": "B", "attackers": ["c3"], "defenders": [], "risk": "undefended"}],
                "theirs": [{"square": "e2", "piece": "R", "attackers": ["b5"], "defenders": ["c3", "e1"], "risk": "attacked by a cheaper piece"}],
            },
        })
    );
    let beside_the_king =
        server.main_game(json!({"black": "api-user", "fen": "4k3/3B4/2P5/8/8/8/8/4K3 b - - 0 1"}));
    assert_eq!(beside_the_king.get("/analysis").ok()["hanging"]["theirs"], json!([]));
}

#[test]
fn wait_times_out_tersely_and_wakes_on_a_move_or_a_new_game() {
    let server = Server::start();
    let game = server.two_agents();
    assert_eq!(
        game.get("/wait?color=black&timeout=-5").ok(),
        json!({"changed": false, "turn": "white", "game_over": false})
    );
    thread::scope(|scope| {
        let waiting = scope.spawn(|| game.get("/wait?color=black&timeout=1e9").ok());
        game.play("e4");
        has(&waiting.join().unwrap(), json!({"changed": true, "state": {"turn": "black"}}));
    });
    let replaced = server.api.under(&format!("/api/games/{}", game.id()));
    thread::scope(|scope| {
        let waiting = scope.spawn(|| replaced.get("/wait?color=white").ok());
        server.two_agents();
        has(&waiting.join().unwrap(), json!({"changed": true, "state": {"status": "aborted"}}));
    });
}

#[test]
fn guards_make_a_retry_safe() {
    let server = Server::start();
    let game = server.two_agents();
    game.play("e4 e5 Nf3 Nf6 Bc4 Bc5");
    let castle = json!({"move": "O-O", "color": "white", "ply": 7});
    let first = game.post("/move", castle.clone()).ok();
    assert_eq!(game.post("/move", castle).ok(), first);
    game.post("/move", json!({"move": "O-O", "color": "white"})).refused(409, "wrong_turn");
    game.post("/move", json!({"move": "d3", "ply": 7})).refused(409, "stale_ply");
    game.post("/phone-a-friend", json!({"level": 10, "ply": 9})).refused(409, "stale_ply");

    let game = server.two_agents();
    game.play(FOOLS_MATE);
    has(&game.post("/move", json!({"move": "d8h4", "ply": 4})).ok(), json!({"move": {"san": "Qh4#"}}));
}

#[test]
fn of_two_moves_at_once_one_is_played() {
    let server = Server::start();
    let game = &server.two_agents();
    let mut statuses = thread::scope(|scope| {
        ["e2e4", "d2d4"]
            .map(|typed| scope.spawn(move || game.try_move(typed).status))
            .map(|thread| thread.join().unwrap())
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 400]);
}

#[test]
fn the_reference_is_generated_from_the_routes() {
    let server = Server::start();
    let endpoints = &server.api.get("/api").ok()["endpoints"];
    for route in endpoints.as_object().unwrap().keys() {
        let (method, path) = route.split_once(' ').unwrap();
        let reply = server.api.send(method, path, b"");
        let has_no_route = reply["code"] == "not_found" && !reply.text.contains("no player called");
        assert!(!has_no_route && reply["code"] != "method_not_allowed", "{route}");
    }
    assert!(text(&endpoints["POST /api/game/move"]["body"]["move"]).starts_with("Required."));
    assert!(text(&endpoints["POST /api/game"]["body"]["white"]).contains("api-user, api-trainee"));
    assert!(text(&endpoints["GET /api/game/wait"]["query"]["color"]).contains("white, black"));
}
