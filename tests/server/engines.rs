//! Real engines, and engines that misbehave.

use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{ABSENT, BROWSER, Client, Server, eventually, has, parent_of, read_back, script, text};

/// Stands in for an engine that searches until it is stopped, and then plays 1...e5.
const PONDERER: &str = r#"while read -r line; do
  case $line in
    uci) echo uciok ;;
    isready) echo readyok ;;
    go*) touch "$0.searching" ;;
    stop) touch "$0.stopped"; echo bestmove e7e5 ;;
  esac
done"#;

fn await_end(game: &Client) -> Value {
    eventually("the end of the game", || Some(game.state()).filter(|state| state["game_over"] == true))
}

/// An engine that is well into a search: its start-up takes far less processor time than this.
fn busy_engine(server: &Server) -> Pid {
    let ticks = |pid: &Pid| {
        let stat = fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero())).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(11)?.parse::<u32>().ok()
    };
    eventually("a search", || server.engines().into_iter().find(|pid| ticks(pid) > Some(25)))
}

#[test]
fn gnu_chess_and_stockfish_play_a_whole_game_that_reads_back() {
    let server = Server::start();
    let game = server.main_game(json!({
        "white": "engine", "black": "engine", "white_engine": "gnuchess", "black_engine": "stockfish",
        "white_level": 1, "black_level": 6, "pace_ms": 0,
    }));
    let state = await_end(&game);
    assert!(text(&state["status"]).contains("mate") || text(&state["status"]).starts_with("draw"), "{state}");
    let transcript = game.get("/transcript").text;
    assert!(
        transcript.contains("[White \"GNU Chess\"]") && transcript.contains("[BlackEngineLevel \"6\"]"),
        "{transcript}"
    );
    assert_eq!(read_back(&transcript), state["fen"]);
}

#[test]
fn an_engine_opens_and_replies_in_the_same_answer() {
    let server = Server::start();
    let started =
        server.api.post("/api/game", json!({"white": "engine", "black": "api-user", "level": 2})).created();
    has(&started["engine_move"], json!({"ply": 1, "by": "engine", "name": "GNU Chess"}));
    let game = server.api.under("/api/game");
    game.post("/engine", json!({"engine": "stockfish", "color": "white"})).ok();
    let guarded = json!({"move": "a6", "ply": 2});
    let answer = game.post("/move", guarded.clone()).ok();
    has(&answer, json!({"engine_move": {"ply": 3, "name": "Stockfish"}, "state": {"turn": "black"}}));
    assert_eq!(game.post("/move", guarded).ok(), answer);
}

#[test]
fn a_search_blocks_nothing_and_an_abort_stops_it() {
    let folder = TempDir::new().unwrap();
    let engine = script(folder.path(), "engine", PONDERER);
    let server = Server::with_flags(&["--stockfish", &engine]);
    let game = server.main_game(json!({"engine": "stockfish", "level": 20}));
    let mark = |name: &str| eventually(name, || folder.path().join(name).exists().then_some(()));
    thread::scope(|scope| {
        let moving = scope.spawn(|| game.try_move("e4").ok());
        mark("engine.searching");
        has(&game.state(), json!({"turn": "black", "engine_error": ABSENT}));
        assert!(server.viewer.with(BROWSER).get("/state").ok()["thinking_since"].is_u64());
        game.try_move("e5").refused(400, "wrong_seat");
        game.post("/abort", json!({})).ok();
        has(&moving.join().unwrap(), json!({"engine_move": null, "state": {"status": "aborted"}}));
    });
    mark("engine.stopped");
    has(&game.state(), json!({"last_move": {"ply": 1}}));
}

#[test]
fn an_engine_killed_or_frozen_mid_search_is_replaced() {
    thread::scope(|scope| {
        for (engine, signal) in
            [("stockfish", Signal::KILL), ("gnuchess", Signal::KILL), ("stockfish", Signal::STOP)]
        {
            scope.spawn(move || {
                let server = Server::start();
                let game = server.main_game(json!({"engine": engine, "level": 20}));
                let moving = thread::spawn(move || game.try_move("e4").ok());
                let victim = busy_engine(&server);
                kill_process(victim, signal).unwrap();
                has(
                    &moving.join().unwrap(),
                    json!({"engine_move": {"ply": 2}, "state": {"engine_error": ABSENT}}),
                );
                assert!(server.log().contains("restarting") && !server.engines().contains(&victim));
            });
        }
    });
}

#[test]
fn a_lasting_failure_shows_in_the_state_until_the_engine_recovers() {
    let folder = TempDir::new().unwrap();
    for fault in ["exit 1", &PONDERER.replace("touch \"$0.searching\"", "echo bestmove a1a1")] {
        let engine = script(
            folder.path(),
            "engine",
            &format!("[ -e \"$0.well\" ] && PATH=$PATH:/usr/games exec stockfish\n{fault}"),
        );
        let server = Server::with_flags(&["--stockfish", &engine]);
        let game = server.main_game(json!({"engine": "stockfish", "level": 1}));
        let answer = game.try_move("e4").ok();
        assert!(
            answer["engine_move"].is_null()
                && text(&answer["state"]["engine_error"]).contains("Stockfish failed")
        );
        fs::write(format!("{engine}.well"), "").unwrap();
        has(
            &game.get("/wait?color=white&timeout=55").ok(),
            json!({"changed": true, "state": {"engine_error": ABSENT}}),
        );
        fs::remove_file(format!("{engine}.well")).unwrap();
    }
}

#[test]
fn a_missing_engine_refuses_only_the_games_that_need_it() {
    let server = Server::with_flags(&["--gnuchess", "/nowhere/gnuchess"]);
    assert_eq!(server.api.get("/api/health").ok()["engines"], json!({"gnuchess": false, "stockfish": true}));
    let game = server.main_game(json!({"engine": "stockfish"}));
    let before = game.state();
    let message = game
        .post("", json!({"white": "engine", "engine": "gnuchess", "level": 1}))
        .refused(503, "engine_unavailable");
    assert!(message.contains("apt-get install gnuchess"));
    game.post("/engine", json!({"engine": "gnuchess"})).refused(503, "engine_unavailable");
    assert_eq!(game.state(), before);
}

#[test]
fn gnu_chess_advises_in_a_very_long_game() {
    let server = Server::start();
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(250);
    let game = server.main_game(json!({"black": "api-user", "pgn": format!("{shuffle} e4 e5")}));
    has(
        &game.post("/phone-a-friend", json!({"level": 10})).ok(),
        json!({"state": {"last_move": {"ply": 1002}}}),
    );
    assert!(!server.log().contains("restarting"));
}

#[test]
fn an_engine_does_not_inherit_the_servers_ban_on_huge_pages() {
    let server = Server::start();
    server.main_game(json!({"engine": "stockfish", "level": 0})).play("e4");
    let allows = |process: String| {
        std::fs::read_to_string(format!("/proc/{process}/status")).unwrap().contains("THP_enabled:\t1")
    };
    assert!(allows(server.engines()[0].as_raw_nonzero().to_string()) >= allows("self".into()));
}

#[test]
fn no_engine_outlives_the_server() {
    for signal in [Signal::TERM, Signal::INT, Signal::KILL] {
        let mut server = Server::start();
        server.main_game(json!({"level": 0})).play("e4");
        let engines = server.engines();
        assert!(!engines.is_empty());
        server.stop(signal);
        eventually("the engines to end", || {
            engines.iter().all(|&pid| parent_of(pid).is_none()).then_some(())
        });
    }
}

#[test]
fn the_eval_bar_reads_only_the_newest_position_and_survives_its_engine() {
    let server = Server::start();
    let game = server.two_agents();
    let bar = || server.viewer.with(BROWSER).get("/state").ok()["eval"].take();
    let settled = || eventually("a reading", || Some(bar()).filter(|eval| eval["pending"] == false));
    game.post("/eval-quality", json!({"quality": "deep"})).ok();
    game.play("e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5 Nxf7 Qxg2 Rf1 Qxe4+");
    assert!(settled()["score_cp"].as_i64().unwrap() < -200);
    server.engines().into_iter().for_each(|pid| kill_process(pid, Signal::KILL).unwrap());
    game.play("Be2");
    has(&settled(), json!({"mate": -1, "score_cp": null, "pov": "white", "quality": "deep", "error": null}));
    game.play("Nf3#");
    has(&bar(), json!({"mate": 0, "pending": false}));
    let transcript = game.get("/transcript").text.replace('\n', " ");
    assert!(transcript.contains("Be2 {Eval: #-1} Nf3# {Eval: #-0} 0-1"), "{transcript}");
    assert!(transcript.matches("Eval:").count() < 14, "{transcript}");
    let standard = game.get("/transcript?format=standard").text.replace('\n', " ");
    assert!(standard.contains("Be2 {[%eval #-1]} 7... Nf3# 0-1"), "{standard}");
}
