//! The seat itself, with the mocks.

use serde_json::{Value, json};
use shakmaty::{Chess, Position, uci::UciMove};

use super::{chosen, first_judgement, last_judgement, mentions, opened};
use crate::harness::{BROWSER, Server, eventually, has, items, read_back, text};

#[test]
fn every_preset_plays_whole_games_that_replay_from_their_own_record() {
    let mut server = Server::with_env(&[("GEMINI_MOCK", "1")]);
    let presets = server.api.get("/api/strategies").ok()["presets"].take();
    assert_eq!(items(&presets).len(), 10);
    let play = |preset: &Value| {
        let unhurried = json!({"budget_ms": 60_000});
        let body = json!({
            "white": "jev", "black": "jev", "white_strategy": preset["id"], "black_strategy": "pure-jev", "seed": 7,
            "pace_ms": 0, "max_plies": 160, "white_search": unhurried, "black_search": unhurried,
        });
        let game = server.side_game(body);
        eventually("the end", || (game.state()["game_over"] == true).then_some(()));
        (game.prefix.clone(), game.get("/moves").ok()["moves"].take())
    };
    let games: Vec<_> = items(&presets).iter().map(play).collect();
    let moves_of = |log: &Value| items(log).iter().map(|entry| entry["uci"].clone()).collect::<Vec<_>>();
    assert_eq!(moves_of(&play(&presets[1]).1), moves_of(&games[1].1), "the seed fixes the game");

    server.crash_and_restart();
    for (prefix, log) in games {
        let game = server.api.under(&prefix);
        let mut position = Chess::default();
        for entry in items(&log) {
            let judgement = &entry["judgement"];
            let uci = &chosen(&entry["judgement"])["uci"];
            has(judgement, json!({"errors": [], "mock": judgement["strategy"] != "code-only"}));
            assert_eq!((uci, entry["mock"] == true), (&entry["uci"], judgement["mock"] == true));
            position.play_unchecked(text(uci).parse::<UciMove>().unwrap().to_move(&position).unwrap());
        }
        assert_eq!(game.get("/moves").ok()["moves"], log);
        let transcript = game.get("/transcript").text;
        assert!(read_back(&transcript).starts_with(&position.board().to_string()));
        assert!(
            transcript.contains("[BlackJudge \"mock\"]") && transcript.contains("(mock):"),
            "{transcript}"
        );
    }
    has(
        &server.api.get("/api/games?player=tactical").ok()["games"][0],
        json!({"mock": true, "strategies": {"white": "tactical"}}),
    );
}

#[test]
fn jev_replies_like_an_engine_and_says_what_stands_in() {
    let server = Server::with_flags(&["--gnuchess", "/nowhere", "--stockfish", "/nowhere"]);
    has(&server.api.get("/api/health").ok(), json!({"judge": "mock", "planner": "off"}));
    let game = server.main_game(json!({"black": "jev", "strategy": "strategist"}));
    has(
        &game.try_move("e4").ok()["engine_move"],
        json!({"by": "jev", "name": "Jev", "ply": 2, "mock": true}),
    );
    let judgement = last_judgement(&game);
    has(&judgement, json!({"model": "mock-jev", "plan": null, "usage": {"cost_usd": 0.0, "requests": 1}}));
    mentions(&judgement["notes"], "No planner");
    has(&game.state()["jev"], json!({"white": null, "black": {"mock": true, "usage": judgement["usage"]}}));
    assert_eq!(server.two_agents().state().get("jev"), None);
}

#[test]
fn the_eval_bar_falls_back_on_the_search_and_says_so() {
    let server = Server::with_flags(&["--stockfish", "/nowhere"]);
    let game = server.main_game(json!({"black": "api-user", "pgn": "f3 e5 g4"}));
    game.post("/eval-quality", json!({"quality": "fast"})).ok();
    let eval = eventually("a reading", || {
        Some(server.viewer.with(BROWSER).get("/state").ok()["eval"].take())
            .filter(|eval| eval["pending"] == false)
    });
    has(&eval, json!({"mate": -1, "source": "search", "error": null}));
}

#[test]
fn preset_and_weights_change_mid_game_and_survive_a_restart() {
    let mut server = Server::start();
    let game = opened(&server, json!({"white_weights": {"search": "0.9"}, "white_search": {"depth": 2}}));
    has(&last_judgement(&game), json!({"depth": 2, "weights": {"search": 0.9, "choice": 0.15}}));
    game.post("/strategy", json!({"color": "white", "strategy": "Tactical"})).ok();
    game.post("/strategy", json!({"weights": {"safety": 0, "pawnStructure": 1}})).ok();
    server.crash_and_restart();
    let game = server.api.under(&game.prefix);
    game.play("Nf6");
    let judgement = last_judgement(&game);
    has(&judgement, json!({"strategy": "tactical", "depth": 2, "weights": {"search": 0.6, "safety": 0.0}}));
    assert_eq!(crate::harness::keys(&chosen(&judgement)["dimensions"]), ["pawnStructure", "quality"]);

    let before = game.state();
    game.post("/strategy", json!({"color": "black", "strategy": "endgame"})).refused(400, "wrong_seat");
    for (body, cause) in [
        (json!({"strategy": "best"}), "balanced"),
        (json!({"weights": {"luck": 1}}), "kingSafety"),
        (json!({"weights": {"search": -1}}), "weights.search: must be from 0 to 1"),
        (json!({"weights": [1]}), "weights"),
    ] {
        assert!(game.post("/strategy", body).refused(400, "invalid_field").contains(cause), "{cause}");
    }
    assert_eq!(game.state(), before);
    server
        .api
        .post("/api/games", json!({"black": "jev", "black_search": {"depth": 65}}))
        .refused(400, "invalid_field");
    server.two_agents().post("/strategy", json!({"strategy": "endgame"})).refused(400, "wrong_seat");
}

#[test]
fn a_private_game_shows_no_judgement_until_it_is_over() {
    let server = Server::start();
    let started = server
        .api
        .post("/api/games", json!({"white": "jev", "black": "api-user", "private": true}))
        .created();
    let id = text(&started["id"]);
    let holder = |role: &str| {
        server
            .api
            .under(&format!("/api/games/{id}"))
            .with(("authorization", &format!("Bearer {}", text(&started["tokens"][role]))))
    };
    let shown = || {
        [
            last_judgement(&holder("black")),
            server.viewer.get(&format!("/game/judgement?game={id}&from=1")).ok(),
        ]
    };
    assert_eq!(shown(), [Value::Null, Value::Null]);
    holder("black").post("/strategy", json!({"strategy": "endgame"})).refused(403, "wrong_token");
    let offered = holder("black").post("/draw", json!({"player": "black", "action": "offer"}));
    assert!(
        offered["state"]["game_over"] == true || !offered.text.contains("probability"),
        "{}",
        offered.text
    );
    holder("owner").post("/abort", json!({}));
    assert!(shown().iter().all(|judgement| judgement["strategy"] == "balanced"));
}

#[test]
fn code_only_plays_the_search_and_answers_a_draw_from_it() {
    let server = Server::start();
    let judgement = first_judgement(&server, json!({"strategy": "code-only", "fen": super::MATE_IN_ONE}));
    has(&judgement, json!({"model": null, "mock": false, "usage": {"requests": 0}}));
    has(chosen(&judgement), json!({"san": "Qxf7#", "search_rank": 1, "tags": ["wins a pawn", "mate in 1"]}));
    for (fen, answer) in
        [("4k3/8/8/8/8/8/8/Q3K3 b - - 0 1", "decline"), ("q3k3/8/8/8/8/8/8/4K3 b - - 0 1", "accept")]
    {
        let game = opened(&server, json!({"strategy": "code-only", "fen": fen}));
        assert_eq!(game.post("/draw", json!({"player": "black", "action": "offer"})).ok()["answer"], answer);
    }
}

#[test]
fn a_deep_search_keeps_within_the_clock_and_stops_for_an_abort() {
    let server = Server::start();
    let deep = json!({"depth": 64, "budget_ms": 60_000});
    let both =
        json!({"white": "jev", "black": "jev", "pace_ms": 0, "white_search": deep, "black_search": deep});
    // More searches than may run at once: had the aborted ones gone on, the timed game would wait for minutes.
    for _ in 0..40 {
        server.side_game(both.clone()).post("/abort", json!({})).ok();
    }
    let timed =
        server.side_game(crate::harness::merged(both, json!({"clock": {"initial": 10}, "max_plies": 8})));
    assert_eq!(
        eventually("the end", || Some(timed.state()["status"].take())
            .filter(|status| status != "in_progress")),
        "adjudicated"
    );
}
