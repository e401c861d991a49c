//! A model in an ordinary game.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::{PRICES, first_legal, message, saying, serving, spec};
use crate::{
    harness::{ABSENT, BROWSER, Server, eventually, has, merged, read_back, text},
    lab::{Desk, number},
    stand_in::{Answer, KEY, StandIn},
};

#[test]
fn a_refused_answer_goes_back_and_all_is_kept_but_secret_until_the_end() {
    let service = StandIn::start(|asked| {
        saying(["Final answer: Nf4", "<think>secret {plan}</think> <b>e5</b>"][asked.number])
    });
    let mut server = serving(&service, PRICES);
    let game = server.side_game(json!({"black_player": "model"}));
    has(&game.try_move("e4").ok(), json!({"engine_move": {"san": "e5", "by": "llm", "name": "model"}}));
    let again = &service.asked()[1];
    assert_eq!(message(again, 1), "Final answer: Nf4");
    assert!(message(again, 2).contains("Nf4 is not legal") && !again.text.contains("Nf6"), "{}", again.text);

    let shown = |server: &Server| {
        let id = game.prefix.rsplit('/').next().unwrap();
        let game = server.api.under(&game.prefix);
        let pages = [format!("/game/model?game={id}"), format!("/state?game={id}"), format!("/games/{id}")];
        pages.map(|page| server.viewer.with(BROWSER).get(&page).text).concat() + &game.get("/moves").text
    };
    assert!(shown(&server).contains("refused, illegal") && !shown(&server).contains("secret"));
    has(
        &game.get("/moves").ok()["moves"][1]["tries"],
        json!([{"verdict": "illegal", "reply": ABSENT}, {"verdict": "legal"}]),
    );
    game.post("/resign", json!({"player": "white"})).ok();
    server.crash_and_restart();
    let game = server.api.under(&game.prefix);
    has(
        &game.get("/moves").ok()["moves"][1]["tries"],
        json!([{"prompt": message(again, 0), "reply": "Final answer: Nf4"}, {"prompt": message(again, 2)}]),
    );
    assert!(shown(&server).contains("&lt;b&gt;e5") && !shown(&server).contains(&service.url));
    let pgn = game.get("/transcript").text;
    assert!(pgn.contains("secret") && read_back(&pgn) == game.state()["fen"], "{pgn}");
}

#[test]
fn each_style_shows_what_it_declares_and_no_more() {
    let service = StandIn::start(|_| saying("Qh4"));
    let server = serving(&service, "");
    for (style, shows_board, shows_moves) in
        [("plain", true, false), ("legal", true, true), ("choice", true, true), ("blind", false, false)]
    {
        server.side_game(json!({"black_player": format!("model,prompt={style}"), "pgn": "1. f3 e5 2. g4"}));
        let asked = service.asked().pop().unwrap();
        let shown = ["rnbqkbnr/", "8 r n b q k b n r", "Qh4", "1. f3 e5 2. g4", "#", "+"]
            .map(|words| asked.text.contains(words));
        assert_eq!(shown, [shows_board, shows_board, shows_moves, true, false, false], "{}", asked.text);
        assert_eq!(asked.json.get("response_format").is_some(), style == "choice");
    }
}

#[test]
fn a_template_of_the_operators_is_filled_and_is_part_of_the_identity() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let line =
        format!("match {} sparring:0 --max-plies 10 --resume --games", spec(&service, "prompt_file=ask.txt"));
    desk.write(
        "ask.txt",
        "\u{feff}{{ color }} at move {{ move_number }}\r\nYour legal moves: {{ legal_moves | join(', ') }}",
    );
    desk.json(&format!("{line} 2 --concurrency 1"));
    assert!(message(&service.asked()[0], 0).starts_with("White at move 5\nYour"));
    desk.write("ask.txt", "{{ fen }}");
    assert!(desk.refused(&format!("{line} 4")).contains("has changed"));
    desk.write("ask.txt", "{{ best_move }}");
    assert!(desk.refused(&format!("{line} 4")).contains("undefined"));
}

#[test]
fn a_wait_for_the_service_is_on_no_clock() {
    let service = StandIn::start(|asked| match asked.number {
        1 => Answer::Raw(429, "retry-after: 5\r\n", "{}".into()),
        _ => first_legal(asked).into(),
    });
    let server = serving(&service, "prompt=legal");
    let game = server.side_game(json!({"white_player": "model", "clock": {"initial": 4}}));
    let state = game.play("e5");
    has(&state, json!({"status": "in_progress", "last_move": {"ply": 3}}));
    assert!(number(&state["clock"]["white_ms"]) > 0.0);
}

#[test]
fn an_answer_that_comes_after_the_end_is_still_kept_within_the_limit() {
    let (release, held) = std::sync::mpsc::channel::<()>();
    let held = std::sync::Mutex::new(held);
    let service = StandIn::start(move |_| {
        held.lock().unwrap().recv().ok();
        saying(format!("start {} end", "é".repeat(200_000)))
    });
    let server = serving(&service, PRICES);
    let game = server.side_game(json!({"white_player": "model", "black_player": "sparring:0", "pace_ms": 0}));
    eventually("the request", || service.asked().pop());
    game.post("/abort", json!({})).ok();
    drop(release);
    let late = eventually("its record", || game.get("/moves").ok().get("other_tries").cloned());
    let reply = text(&late[0]["reply"]);
    assert!(
        reply.len() < 200_100
            && reply.starts_with("start")
            && reply.contains("bytes left out")
            && reply.ends_with("end")
    );
}

#[test]
fn a_key_that_the_service_quotes_is_kept_nowhere() {
    let service = StandIn::start(|asked| match asked.number {
        0 => merged(saying(format!("{KEY} e4")), json!({"model": KEY})).into(),
        _ => Answer::Raw(401, "", format!("bad {KEY}")),
    });
    let server = Server::with_env(&[("OPENAI_BASE_URL", &service.url), ("OPENAI_API_KEY", KEY)]);
    let game = server.side_game(json!({"white_player": "llm:openai/any"}));
    assert!(text(&game.play("e5")["engine_error"]).contains("bad [key]"));
    let files = fs::read_dir(server.folder.path().join("data"))
        .unwrap()
        .map(|file| fs::read(file.unwrap().path()).unwrap());
    let kept = String::from_utf8_lossy(&files.collect::<Vec<_>>().concat()).into_owned() + &server.log();
    assert!(kept.contains("[key] e4") && !kept.contains(KEY));
}

#[test]
fn a_request_names_no_url_and_spends_nothing_on_an_open_server() {
    let service = StandIn::start(|_| saying("e4"));
    let server = serving(&service, "");
    for option in
        [format!("base_url={}", service.url), "key_env=PATH".into(), "prompt_file=players.toml".into()]
    {
        server
            .api
            .post("/api/games", json!({"white_player": format!("model,{option}")}))
            .refused(400, "invalid_field");
    }
    let open = Server::configured(TempDir::new().unwrap(), |command| {
        command.args(["--host", "0.0.0.0"]).env("OLLAMA_BASE_URL", &service.url)
    });
    for player in ["llm:ollama/any", "jev:balanced,judge=ollama/any"] {
        assert!(
            open.api
                .post("/api/games", json!({"white_player": player}))
                .refused(400, "invalid_field")
                .contains("access token")
        );
        open.api.post("/api/ratings", json!({"player": player})).refused(400, "invalid_field");
    }
    assert!(service.asked().is_empty());
}

#[test]
fn an_answer_that_came_too_late_to_be_played_is_not_bought_again() {
    let (release, held) = std::sync::mpsc::channel::<()>();
    let held = std::sync::Mutex::new(held);
    let service = StandIn::start(move |_| {
        held.lock().unwrap().recv().ok();
        saying("e4")
    });
    let mut server = serving(&service, "");
    let game = server.side_game(json!({"white_player": "model", "black": "sparring", "pace_ms": 0}));
    eventually("the request", || service.asked().pop());
    game.post("/pause", json!({})).ok();
    drop(release);
    eventually("its answer", || game.get("/moves").text.contains("stand-in-1").then_some(()));
    server.crash_and_restart();

    let game = server.api.under(&game.prefix);
    game.post("/step", json!({})).ok();
    eventually("the move", || (game.state()["last_move"]["san"] == "e4").then_some(()));
    assert_eq!(service.asked().len(), 1);
}
