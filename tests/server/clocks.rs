//! Clocks, and the flags that fall by themselves.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use rustix::process::{Resource, Rlimit, Signal, getrlimit, prlimit};
use serde_json::{Value, json};

use crate::harness::{Server, eventually, has, read_back};

/// How long a server is out of order. A clock that ran on would show it, however slow the machine is.
const OUTAGE: Duration = Duration::from_millis(300);

#[test]
fn a_clock_starts_after_both_first_moves_and_gains_its_increment() {
    let server = Server::start();
    let game = server.side_game(json!({"clock": {"initial": 600, "increment": 100}}));
    assert_eq!(game.play("e4")["clock"], json!({"white_ms": 600_000, "black_ms": 600_000, "running": false}));
    has(&game.play("e5")["clock"], json!({"black_ms": 600_000, "running": true}));
    sleep(Duration::from_millis(50));
    let after = game.play("Nf3");
    assert!((600_001..=699_950).contains(&after["clock"]["white_ms"].as_u64().unwrap()), "{after}");
    has(&game.post("/resign", json!({"player": "black"})).ok()["state"]["clock"], json!({"running": false}));
    let standard = game.get("/transcript?format=standard").text;
    assert!(
        standard.contains("[TimeControl \"600+100\"]") && standard.contains("1. e4 {[%clk 0:10:00]} 1... e5"),
        "{standard}"
    );
    assert_eq!(read_back(&standard), after["fen"]);
}

#[test]
fn a_flag_wakes_wait_and_is_a_draw_if_the_other_side_could_never_mate() {
    let server = Server::start();
    for (fen, winner) in
        [("4k3/p7/8/8/8/8/P7/4K3 w - - 0 1", Some("black")), ("4k3/8/8/8/8/8/P7/4K3 w - - 0 1", None)]
    {
        let game = server.side_game(json!({"fen": fen, "clock": {"initial": 0.3}}));
        game.play("Kd1 Kd8");
        let woken = game.get("/wait?color=black").ok();
        has(
            &woken["state"],
            json!({"status": "timeout", "winner": winner, "clock": {"white_ms": 0, "running": false}}),
        );
        game.try_move("Kc1").refused(400, "game_over");
        assert!(game.get("/transcript?format=standard").text.contains("[Termination \"time forfeit\"]"));
    }
}

#[test]
fn an_engine_keeps_within_its_time() {
    let server = Server::start();
    for engine in ["gnuchess", "stockfish"] {
        // At level 20 a move may take 5 s, so two of them would lose this game on time.
        let body = json!({"white": "engine", "black": "engine", "engine": engine, "level": 20, "pace_ms": 0, "max_plies": 8, "clock": {"initial": 8}});
        let game = server.side_game(body);
        let end = eventually("the end", || Some(game.state()).filter(|state| state["game_over"] == true));
        assert_eq!(end["status"], "adjudicated");
    }
}

#[test]
fn clocks_stand_still_while_the_server_is_down() {
    let mut server = Server::start();
    let [long, short] = [600, 1].map(|initial| server.side_game(json!({"clock": {"initial": initial}})));
    long.play("e4 e5");
    short.play("e4 e5");
    server.stop(Signal::KILL);
    sleep(OUTAGE);

    let relaunched = Instant::now();
    server.relaunch();
    let clock = server.api.under(&long.prefix).state()["clock"].take();
    has(&clock, json!({"running": true, "black_ms": 600_000}));
    assert!(charged_to_white(&clock) <= relaunched.elapsed(), "{clock}");
    has(
        &server.api.under(&short.prefix).get("/wait?color=black").ok()["state"],
        json!({"status": "timeout"}),
    );
}

#[test]
fn a_full_disk_shows_in_the_health_and_is_on_nobodys_clock() {
    let server = Server::start();
    let game = server.side_game(json!({"clock": {"initial": 600, "increment": 0}}));
    let started = Instant::now();
    game.play("e4 e5");
    let roomy = getrlimit(Resource::Fsize);
    prlimit(Some(server.pid()), Resource::Fsize, Rlimit { current: Some(1), ..roomy }).unwrap();
    game.try_move("Nf3").refused(503, "storage_unavailable");
    let before_the_outage = started.elapsed();
    sleep(OUTAGE);
    let health = server.api.get("/api/health");
    assert!(health.status == 503 && health["ok"] == false, "{health:?}");

    let freed = Instant::now();
    prlimit(Some(server.pid()), Resource::Fsize, roomy).unwrap();
    let clock = game.play("Nf3")["clock"].take();
    assert!(charged_to_white(&clock) <= before_the_outage + freed.elapsed(), "{clock}");
    eventually("health", || (server.api.get("/api/health").status == 200).then_some(()));
}

/// What White has used of ten minutes, less the millisecond that rounding may add at each end.
fn charged_to_white(clock: &Value) -> Duration {
    let left = clock["white_ms"].as_u64().expect("a time");
    Duration::from_millis((600_000 - left).saturating_sub(2))
}
