//! Only a player's own fault loses a game, and a result is that player's.

use std::{fs, process::Stdio, thread, time::Duration};

use rustix::process::{Resource, Rlimit, getrlimit, prlimit};
use serde_json::{Value, json};

use super::{Desk, agents::Entered, commands::fake_engine, number};
use crate::{
    harness::{Server, eventually, has, script, text},
    stand_in::{Asked, StandIn},
};

const STOCKFISH: &str = "PATH=$PATH:/usr/games exec stockfish";

#[test]
fn a_rung_that_cannot_start_gives_no_rating() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", "exit");
    assert!(desk.refused(&format!("rate jev:code-only --stockfish {engine}")).contains("Stockfish failed"));
}

#[test]
fn an_engine_that_no_longer_starts_stops_the_run_unscored_until_it_is_resumed() {
    let desk = Desk::new();
    let engine = script(
        desk.0.path(),
        "engine",
        &format!("[ -e broken ] && exit\n{}", fake_engine("[ -e mended ] || touch broken; exit")),
    );
    let line = format!("match uci:{engine} sparring:0 --games 4 --concurrency 1");
    let output = desk.command(&line).arg("--json").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    has(&report, json!({"complete": false, "games": 1}));
    assert!(text(&report["stopped"]).contains("failed"), "{report}");

    fs::rename(desk.0.path().join("broken"), desk.0.path().join("mended")).unwrap();
    has(&desk.json(&format!("{line} --resume")), json!({"complete": true, "games": 4, "id": report["id"]}));
}

#[test]
fn a_rung_that_crashes_in_a_search_loses_nothing() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", &fake_engine("exit"));
    let output = desk
        .command(&format!("match sparring:0 sparring:12 --games 2 --json --stockfish {engine}"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    has(&serde_json::from_slice(&output.stdout).unwrap(), json!({"complete": false, "games": 0}));
}

#[test]
fn an_engine_that_loads_slowly_is_waited_for_off_its_clock() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", &format!("sleep 7; {STOCKFISH}"));
    let report =
        desk.json(&format!("match uci:{engine},depth=1 sparring:0 --games 2 --clock 6+0 --max-plies 12"));
    has(&report, json!({"endings": {"max_plies": 2}}));
}

#[test]
fn an_agent_that_has_died_loses_one_game_and_no_more() {
    let server = Server::start();
    let entered = Entered::new(&server, json!({"deadline": 1, "games": 4}));
    entered.seat(&server, "a");
    let waiting = eventually("the deadline", || {
        Some(entered.view(&server)).filter(|view| view["report"]["games"] == 1)
    });
    has(&waiting, json!({"status": "running", "waiting_for": ["agent"], "playing": []}));
}

#[test]
fn an_agent_that_vanishes_with_a_restart_still_has_a_deadline() {
    let mut server = Server::start();
    let entered = Entered::new(&server, json!({"deadline": 3}));
    entered.seat(&server, "a");
    server.crash_and_restart();
    eventually("the deadline", || {
        (entered.view(&server)["report"]["endings"]["missed_deadline"] == 1).then_some(())
    });
}

#[test]
fn a_run_does_not_resume_with_another_program() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "dev", STOCKFISH);
    let line = format!("match uci:{engine},depth=1 sparring:0 --max-plies 12 --resume");
    let identity = desk.json(&format!("{line} --games 2"))["identities"]["a"].take();
    assert!(text(&identity).starts_with("uci:dev,depth=1 (Stockfish"), "{identity}");
    script(desk.0.path(), "dev", &format!("# rebuilt\n{STOCKFISH}"));
    assert!(desk.refused(&format!("{line} --games 4")).contains(&format!("it was {}", text(&identity))));
}

#[test]
fn an_engine_is_sent_the_start_and_every_move() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", &fake_engine("exit"));
    desk.write("book.pgn", "1. e4 d5 2. exd5 Qxd5 *");
    desk.json(&format!("match uci:{engine} sparring:0 --games 2 --book book.pgn"));
    assert!(desk.read("heard").contains(" moves e2e4 d7d5 e4d5 d8d5\n"), "{}", desk.read("heard"));
}

#[test]
fn jev_takes_the_time_that_the_match_gives() {
    let report =
        Desk::new().json("match jev:code-only sparring:0 --games 2 --max-plies 12 --movetime-ms 300");
    assert!(number(&report["conduct"]["a"]["mean_think_ms"]) > 100.0, "{report}");
}

#[test]
fn a_review_gives_no_credit_for_an_imposed_opening() {
    let server = Server::start();
    let entered = Entered::new(&server, json!({}));
    let (game, _) = entered.seat(&server, "a");
    entered.resign(&server);
    has(&game.get("/review").ok(), json!({"book_plies": 8, "white": {"accuracy": null}}));
}

#[test]
fn a_report_tells_of_a_missing_shard_and_an_empty_shard_leaves_no_old_games() {
    let desk = Desk::new();
    let line = "match sparring:0,name=? sparring:0 --games 4 --max-plies 10 --pgn games.pgn --shard";
    desk.json(&format!("{line} 1/3"));
    has(&desk.json("report games.pgn"), json!({"games": 2, "missing_games": 2, "skipped_games": 0}));
    desk.json(&format!("{line} 3/3"));
    assert_eq!(desk.read("games.pgn"), "");
}

#[test]
fn a_move_that_cannot_be_saved_is_paid_for_once_and_counted() {
    let judge = StandIn::start(Asked::first_options);
    let server = Server::with_env(&judge.as_judge());
    let game = server.side_game(json!({"white": "jev", "black": "jev", "pace_ms": 200}));
    let roomy = getrlimit(Resource::Fsize);
    prlimit(Some(server.pid()), Resource::Fsize, Rlimit { current: Some(1), ..roomy }).unwrap();
    eventually("the failure", || game.state()["engine_error"].as_str().map(drop));
    let asked = judge.asked().len();
    thread::sleep(Duration::from_secs(4));
    assert_eq!(judge.asked().len(), asked);
    prlimit(Some(server.pid()), Resource::Fsize, roomy).unwrap();
    game.post("/pause", json!({})).ok();
    eventually("every request to be counted", || {
        let seats = game.state()["jev"].take();
        (number(&seats["white"]["usage"]["requests"]) + number(&seats["black"]["usage"]["requests"])
            == judge.asked().len() as f64)
            .then_some(())
    });
}

#[test]
fn a_level_game_is_adjudicated_a_draw() {
    let desk = Desk::new();
    let report = desk.json("match stockfish:20,depth=4 stockfish:20,depth=4 --games 12 --draw-score 1000");
    assert!(
        number(&report["endings"]["adjudicated"]) > 0.0
            && number(&report["draws"]) >= number(&report["endings"]["adjudicated"]),
        "{report}"
    );
}

#[test]
fn an_agents_deadline_waits_for_its_new_key() {
    let desk = Desk::new();
    let host = |log: &str| {
        let said = fs::File::create(desk.0.path().join(log)).unwrap();
        let child = desk
            .command("match agent sparring:0 --deadline 3 --resume")
            .stdout(Stdio::null())
            .stderr(said)
            .spawn()
            .unwrap();
        let said =
            eventually("the invitation", || Some(desk.read(log)).filter(|said| said.contains("Watch at")));
        let words: Vec<_> =
            said.split("random_agent.py http://").nth(1).unwrap().split_whitespace().collect();
        let api =
            crate::harness::Client::of(words[0]).with(("authorization", &format!("Bearer {}", words[2])));
        (child, api.under(&format!("/api/matches/{}", words[1])))
    };
    let mut games = Vec::new();
    for (log, away) in [("first", 0), ("second", 4)] {
        let (mut child, run) = host(log);
        thread::sleep(Duration::from_secs(away));
        games.push(run.get("/next").ok()["game"].take());
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(games[0], games[1]);
}

#[test]
fn an_answer_to_a_draw_offer_is_about_the_position_that_stands() {
    let (release, held) = std::sync::mpsc::channel::<()>();
    let held = std::sync::Mutex::new(held);
    let judge = StandIn::start(move |asked| {
        let mut answer = asked.first_options();
        if asked.number == 0 {
            held.lock().unwrap().recv().ok();
            answer["answers"]["accept_draw"]["noul"] = 1.0.into();
        }
        answer
    });
    let server = Server::with_env(&judge.as_judge());
    let game = server.side_game(json!({"black": "jev"}));
    thread::scope(|scope| {
        let offer = scope.spawn(|| game.post("/draw", json!({"player": "white", "action": "offer"})).ok());
        eventually("the question", || judge.asked().pop());
        game.play("e4");
        drop(release);
        has(&offer.join().unwrap(), json!({"answer": "decline", "state": {"status": "in_progress"}}));
    });
}

#[test]
fn reads_of_the_eval_bar_are_stored_only_up_to_a_bound() {
    let server = Server::start();
    let id = server.side_game(json!({})).id();
    let revisions: Vec<_> =
        (0..110).map(|_| server.viewer.get(&format!("/state?game={id}")).ok()["revision"].take()).collect();
    assert_eq!((&revisions[0], &revisions[109]), (&json!(1), &json!(100)));
}

#[test]
fn each_gemini_model_is_asked_in_a_form_that_it_takes() {
    for (model, thinking) in [
        ("gemini-2.5-flash", json!({"includeThoughts": true, "thinkingBudget": 8000})),
        ("gemini-4-preview", json!({"includeThoughts": true, "thinkingLevel": "MEDIUM"})),
    ] {
        let planner = StandIn::start(|_| crate::stand_in::planning(&json!({"plan": "develop"})));
        let server = Server::with_env(&[&planner.as_planner()[..], &[("GEMINI_MODEL", model)]].concat());
        let game = server.side_game(json!({"white": "jev", "strategy": "strategist"}));
        assert_eq!(planner.asked()[0].json["generationConfig"]["thinkingConfig"], thinking);
        let cost = &game.state()["jev"]["white"]["usage"]["cost_usd"];
        assert_eq!(cost.is_null(), model == "gemini-4-preview", "{cost}");
    }
}
