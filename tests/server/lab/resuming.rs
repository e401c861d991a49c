//! A server and commands share one data folder, and any of them goes on with any run.

use rustix::process::Signal;
use serde_json::json;

use super::{Desk, agents::Entered, commands::fake_engine};
use crate::harness::{Client, Server, eventually, has, items, script, text};

#[test]
fn a_finished_run_is_extended_to_the_games_that_a_longer_one_has() {
    let desk = Desk::new();
    let line = "match sparring:2 sparring:1 --max-plies 30";
    let short = desk.json(&format!("{line} --games 2"));
    let extended = desk.json(&format!("runs resume {} --games 6 --pgn extended.pgn", text(&short["id"])));
    has(&extended, json!({"id": short["id"], "games": 6, "complete": true}));
    desk.json(&format!("{line} --games 6 --pgn long.pgn"));
    assert_eq!(desk.games("extended.pgn"), desk.games("long.pgn"));
    assert!(desk.refused("runs resume nothing").contains("`computer-chess runs` lists them"));
}

#[test]
fn a_commands_run_is_live_on_a_server_and_has_one_owner() {
    let desk = Desk::new();
    let server = Server::start();
    let on_go = "until [ -e go ]; do sleep 0.05; done; echo bestmove e2e4; rm go";
    let engine = script(desk.0.path(), "engine", &fake_engine(on_go));
    let line = format!(
        "match uci:{engine},depth=1 sparring:0 --games 2 --book start --concurrency 1 {}",
        server.data_dir_flag()
    );
    let command = desk.begin(&line, "Run ");
    let id = command.hear("Run ");
    let run = server.api.under(&format!("/api/matches/{id}"));
    has(&server.api.get("/api/matches").ok(), json!({"matches": [{"id": id, "status": "running"}]}));
    let board = eventually("a board", || items(&run.state()["playing"]).first().cloned());

    let game = server.api.under(&format!("/api/games/{}", text(&board)));
    let mut states = server.viewer.events(&format!("/events?game={}", text(&board)));
    states.next();
    desk.write("go", "");
    // The rung's quick reply shows too, although the engine then thinks for good.
    assert!(states.any(|state| state["last_move"]["ply"] == 2));
    has(&game.get("/moves").ok()["moves"][0], json!({"san": "e4"}));

    for again in [format!("{line} --resume"), format!("runs resume {id} {}", server.data_dir_flag())] {
        assert!(desk.refused(&again).contains("is being played by another process"));
    }
    has(&run.post("/stop", json!({})).ok(), json!({"status": "stopped"}));
    assert_eq!(command.end().0, Some(1));
}

#[test]
fn a_removed_run_comes_back() {
    let desk = Desk::new();
    let server = Server::start();
    let entered = Entered::new(&server, json!({"a": "sparring:1", "max_plies": 10}));
    let report = entered.report(&server);
    let id = entered.path.rsplit('/').next().expect("an id");
    desk.json(&format!("runs remove {id} {}", server.data_dir_flag()));
    server.api.get(&entered.path).refused(404, "no_match");
    assert!(desk.refused(&format!("runs resume {id} {}", server.data_dir_flag())).contains("runs restore"));
    desk.json(&format!("runs restore {id} {}", server.data_dir_flag()));
    assert_eq!(entered.report(&server), report);
}

#[test]
fn a_tournament_whose_program_was_rebuilt_is_refused_until_the_old_one_is_back() {
    let desk = Desk::new();
    let source = fake_engine("exit");
    let engine = script(desk.0.path(), "dev", &source);
    let id =
        desk.json(&format!("tournament sparring:0 sparring:1 uci:{engine} --games 2 --max-plies 10"))["id"]
            .take();
    let resume = format!("runs resume {} --games 4", text(&id));
    script(desk.0.path(), "dev", &format!("# rebuilt\n{source}"));
    assert!(desk.refused(&resume).contains("it was uci:dev"));
    has(&desk.json("runs")["runs"][0], json!({"status": "finished", "games": 6}));
    script(desk.0.path(), "dev", &source);
    has(&desk.json(&resume), json!({"id": id, "complete": true}));
    has(&desk.json("runs")["runs"][0], json!({"games": 12}));
}

#[test]
fn watch_serves_the_pages_where_no_server_runs() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", &fake_engine("sleep 600"));
    let command = desk.begin(&format!("rate uci:{engine},depth=1 --watch"), "Watch at");
    let link = command.hear("Watch at http://");
    let (address, path) = link.split_once('/').expect("a path");
    let viewer = Client::of(address);
    assert!(viewer.get(&format!("/{path}")).text.contains("uci:engine"));
    assert!(viewer.get("/matches").text.contains(path));
    command.signal(Signal::INT);
    assert_eq!(command.end().0, Some(130));
}

#[test]
fn a_commands_server_offers_its_agent_nothing_but_that_run() {
    let desk = Desk::new();
    let other =
        desk.json("match sparring:1 sparring:0 --games 2 --max-plies 10 --data-dir data")["id"].take();
    let other_game = desk.stored("data", "SELECT id FROM games").remove(0);
    let command = desk.begin("match agent sparring:8 --data-dir data", "Watch at");
    let api = Client::of(command.hear("http://").split('/').next().expect("an address"));
    let link = command.hear("Watch at http://");
    api.get(&format!("/api/{}", link.split_once('/').expect("a path").1)).ok();

    for path in [
        format!("/api/matches/{}", text(&other)),
        format!("/api/games/{other_game}"),
        "/api/matches".into(),
        "/api/games".into(),
        "/api/leaderboard".into(),
    ] {
        api.get(&path).refused(403, "match_rules");
    }
    for (path, body) in [
        ("/api/matches", json!({"a": "stockfish:20", "b": "sparring:0"})),
        ("/api/games", json!({"black": "engine"})),
        ("/api/game", json!({"black": "engine"})),
    ] {
        api.post(path, body).refused(403, "match_rules");
    }
}
