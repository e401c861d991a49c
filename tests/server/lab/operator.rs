//! The operator's own players and runs, and that nothing holds up the rest.

use std::{fs, process::Stdio};

use rustix::process::{Pid, Signal};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Desk, agents::Entered, commands::fake_engine};
use crate::harness::{Server, binary, eventually, has, items, parent_of, script, text};

/// Serves with `players.toml`, in which `mine` is Stockfish under another name.
fn with_players(more: &str) -> Server {
    let folder = TempDir::new().expect("a temporary folder");
    let engine = script(folder.path(), "engine", "PATH=$PATH:/usr/games exec stockfish");
    fs::write(
        folder.path().join("players.toml"),
        format!("[players]\nmine = 'uci:{engine},depth=2'\n{more}"),
    )
    .expect("a file");
    Server::in_folder(folder, &["--players", "players.toml"])
}

fn runs(server: &Server, words: &[&str]) -> Value {
    let output = super::printed(binary(server.folder.path()).arg("runs").args(words).args([
        "--json",
        "--data-dir",
        "data",
    ]));
    serde_json::from_str::<Value>(&output).expect("JSON")["runs"].take()
}

#[test]
fn a_named_engine_takes_a_seat_in_games_and_matches_and_shows_no_path() {
    let mut server = with_players("");
    let listed = server.api.get("/api/players");
    assert_eq!(listed["named"], json!([{"name": "mine", "kind": "uci"}]));
    let game = server.side_game(json!({"black_player": "Mine"}));
    has(&game.try_move("e4").ok(), json!({"engine_move": {"by": "uci", "name": "mine"}}));
    has(&game.state(), json!({"players": {"black": "uci"}}));
    server.crash_and_restart();
    let game = server.api.under(&game.prefix);
    has(&game.try_move("Ke2").ok(), json!({"engine_move": {"ply": 4}}));
    game.post("/resign", json!({"player": "white"})).ok();
    let entered = Entered::new(&server, json!({"a": "mine", "max_plies": 12}));
    has(&entered.report(&server), json!({"games": 2, "players": {"a": "mine"}}));

    let folder = server.folder.path().display().to_string();
    let pages = [
        game.get(""),
        game.get("/transcript"),
        server.api.get(&entered.path),
        server.api.get(&format!("{}/pgn", entered.path)),
        server.viewer.get("/"),
        listed,
    ];
    assert!(pages.iter().all(|page| page.status == 200 && !page.text.contains(&folder)));
    for spec in ["uci:/bin/sh", "mine,arg=-c", "mine,option.EvalFile=/etc/passwd", "yours"] {
        server.api.post("/api/games", json!({"black_player": spec})).refused(400, "invalid_field");
    }
}

#[test]
fn a_file_of_players_is_read_as_saved_or_refused_by_its_fault() {
    let desk = Desk::new();
    let line = "match weak sparring:0 --games 2 --max-plies 10 --players players.toml";
    desk.write("players.toml", "\u{feff}[players]\r\nWeak = \"sparring:1\" # ours\r\n");
    has(&desk.json(line), json!({"players": {"a": "Weak"}}));
    for (file, named) in [
        ("[players]\nweak = 'sparring:99'", "its rung"),
        ("[players]\njev = 'sparring:1'", "cannot be a name"),
        ("[player]", "line 1"),
    ] {
        desk.write("players.toml", file);
        assert!(desk.refused(line).contains(named), "{file}");
    }
}

#[test]
fn runs_that_wait_hold_no_board_and_the_operator_stops_any() {
    let mut server = Server::start();
    let waiting: Vec<_> = (0..40).map(|_| Entered::new(&server, json!({}))).collect();
    has(
        &Entered::new(&server, json!({"a": "sparring:1", "max_plies": 10})).report(&server),
        json!({"games": 2}),
    );
    assert_eq!(items(&runs(&server, &[])).len(), 41);
    let id = |index: usize| waiting[index].path.rsplit('/').next().unwrap();
    has(&runs(&server, &["stop", id(0)])[0], json!({"status": "stopped"}));
    server.stop(Signal::TERM);
    runs(&server, &["stop", id(1)]);
    server.relaunch();
    for stopped in &waiting[..2] {
        has(
            &stopped.view(&server),
            json!({"status": "stopped", "complete": false, "stopped": "the operator stopped it"}),
        );
    }
    has(&waiting[2].view(&server), json!({"status": "running"}));
    server.api.post(&format!("{}/stop", waiting[2].path), json!({})).refused(401, "token_required");
}

#[test]
fn the_access_token_stops_any_run() {
    let server =
        Server::as_it_starts(TempDir::new().unwrap(), |command| command.args(["--access-token", "word"]));
    let api = server.api.with(("x-access-token", "word"));
    let started = api.post("/api/matches", json!({"a": "agent", "b": "sparring:0"})).created();
    has(
        &api.post(&format!("/api/matches/{}/stop", text(&started["id"])), json!({})).ok(),
        json!({"status": "stopped"}),
    );
}

#[test]
fn stopping_a_command_ends_it_and_an_engine_behind_its_wrapper() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", &fake_engine("sleep 600 & echo $! > pid; wait"));
    let mut command = desk.command(&format!("match uci:{engine} sparring:0 --depth 5 --concurrency 1"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let inner = eventually("the search", || Pid::from_raw(desk.read("pid").trim().parse().ok()?));
    desk.json(&format!("runs stop {}", text(&desk.json("runs")["runs"][0]["id"])));
    assert_eq!(child.wait().unwrap().code(), Some(1));
    eventually("the engine's end", || parent_of(inner).is_none().then_some(()));
}

#[test]
fn a_persons_opponent_replies_while_engines_between_machines_hang() {
    let folder = TempDir::new().unwrap();
    let engine = script(folder.path(), "hung", &fake_engine("touch searching"));
    let server = with_players(&format!("hung = 'uci:{engine},depth=5'"));
    Entered::new(
        &server,
        json!({"a": "hung", "b": "hung", "games": 32, "concurrency": 32, "deadline": 3600}),
    );
    for _ in 0..20 {
        server
            .side_game(json!({"white_player": "hung", "black_player": "hung", "black": null, "pace_ms": 0}));
    }
    eventually("a search", || server.folder.path().join("searching").exists().then_some(()));
    has(
        &server.side_game(json!({"black": "engine", "level": 1})).try_move("e4").ok(),
        json!({"engine_move": {"ply": 2}}),
    );
}

#[test]
fn a_secret_in_a_spec_reaches_no_report_file_or_refusal() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", &fake_engine("exit"));
    let player = format!("uci:{engine},arg=--token=hunter2,option.Password=hunter2,option.Hash=8");
    let mut shown =
        vec![desk.json(&format!("match {player} sparring:0 --games 2 --pgn games.pgn")).to_string()];
    for line in ["leaderboard --csv --html site", "leaderboard --json", "runs --json"] {
        shown.push(super::printed(&mut desk.command(line)));
    }
    shown.extend(["games.pgn", "site/index.html"].map(|file| desk.read(file)));
    for url in ["http://u:hunter2@localhost", "http://u:hun,hunter2@localhost"] {
        let file = format!("[players]\nmodel = 'llm:openai/m,base_url={url}'");
        desk.write("players.toml", file);
        shown.push(desk.refused("rate model --players players.toml"));
    }
    shown.push(desk.refused("rate llm:openai/m,base_url=http://u:hunter2@localhost"));
    for text in &shown {
        assert!(!text.contains("hunter") && !text.contains("http://u:"), "{text}");
    }
    assert!(shown[0].contains("option.Hash=8"), "{}", shown[0]);
}
