//! However a paid run is stopped, it goes on from the same move, and no answer is bought twice.

use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{PRICES, first_legal, incomplete, message, serving, spec};
use crate::{
    harness::{Client, Server, eventually, has, text},
    lab::{Begun, Desk, number},
    stand_in::StandIn,
};

/// A model that holds back its fourth answer until it is let go.
struct Thinker {
    service: StandIn,
    is_let_go: Arc<AtomicBool>,
}

impl Thinker {
    fn start() -> Self {
        let is_let_go = Arc::new(AtomicBool::new(false));
        let flag = is_let_go.clone();
        let service = StandIn::start(move |asked| {
            eventually("leave to answer", || {
                (asked.number != 3 || flag.load(Ordering::Relaxed)).then_some(())
            });
            first_legal(asked)
        });
        Self { service, is_let_go }
    }

    fn until_it_thinks(&self) {
        eventually("the fourth request", || (self.service.asked().len() == 4).then_some(()));
    }

    /// Begins a run, and presses Ctrl-C while the model thinks.
    fn interrupt_a_run(&self, desk: &Desk) -> Begun {
        let command = desk.begin(&line(&self.service), "Run ");
        self.until_it_thinks();
        command.signal(Signal::INT);
        command.hear("Waiting for the answers");
        command
    }

    fn let_go(&self) {
        self.is_let_go.store(true, Ordering::Relaxed);
    }
}

fn options() -> String {
    format!("prompt=legal,{PRICES}")
}

fn line(service: &StandIn) -> String {
    format!("match {} sparring:0 --games 2 --max-plies 20 --concurrency 1", spec(service, &options()))
}

/// The model has made 12 moves, each for one request, and was never shown a position twice.
#[track_caller]
fn assert_nothing_was_wasted(report: &Value, service: &StandIn) {
    let asked = service.asked();
    let prompts: HashSet<_> = asked.iter().map(|asked| message(asked, 0)).collect();
    assert_eq!((asked.len(), prompts.len()), (12, 12));
    has(report, json!({"games": 2, "conduct": {"a": {"moves": 12, "usage": {"requests": 12}}}}));
}

/// The run as the holder of its stop key sees it, and its id.
fn post_match(server: &Server, budget: f64) -> (Client, String) {
    let terms = json!({"a": "model", "b": "sparring:0", "games": 2, "max_plies": 20, "concurrency": 1, "budget": budget});
    let started = server.api.post("/api/matches", terms).created();
    let id = text(&started["id"]);
    let key = format!("Bearer {}", text(&started["keys"]["stop"]));
    (server.api.under(&format!("/api/matches/{id}")).with(("authorization", &key)), id.into())
}

fn end_of(run: &Client) -> Value {
    eventually("the end", || Some(run.state()).filter(|view| view["status"] != "running"))
}

#[test]
fn a_budget_on_a_server_stops_a_game_in_its_middle() {
    let service = StandIn::start(first_legal);
    let mut server = serving(&service, &options());
    let (run, _) = post_match(&server, 0.007);
    has(&end_of(&run), json!({"status": "stopped", "budget": 0.007, "played_games": 0}));
    assert_eq!(service.asked().len(), 4);
    server.api.under(&run.prefix).post("/resume", json!({"budget": 1})).refused(401, "token_required");

    server.crash_and_restart();
    let mut run = run;
    run.address.clone_from(&server.api.address);
    run.post("/resume", json!({"budget": 0.005})).refused(400, "invalid_field");
    run.post("/resume", json!({"budget": 1})).ok();
    assert_nothing_was_wasted(&end_of(&run)["report"], &service);
}

#[test]
fn an_answer_that_arrives_after_a_stop_is_played() {
    let thinker = Thinker::start();
    let server = serving(&thinker.service, &options());
    let (run, _) = post_match(&server, 1.0);
    thinker.until_it_thinks();
    has(&run.post("/stop", json!({})).ok(), json!({"status": "stopped"}));
    run.post("/resume", json!({})).ok();
    thinker.let_go();
    assert_nothing_was_wasted(&end_of(&run)["report"], &thinker.service);
}

#[test]
fn ctrl_c_waits_for_the_answer_that_is_being_paid_for() {
    let desk = Desk::new();
    let thinker = Thinker::start();
    let command = thinker.interrupt_a_run(&desk);
    thinker.let_go();
    let (code, stopped) = command.end();
    assert_eq!((code, thinker.service.asked().len()), (Some(130), 4));
    assert_nothing_was_wasted(&desk.json(&format!("runs resume {}", text(&stopped["id"]))), &thinker.service);
}

#[test]
fn a_request_that_a_second_ctrl_c_gives_up_is_in_the_cost() {
    let desk = Desk::new();
    let thinker = Thinker::start();
    let command = thinker.interrupt_a_run(&desk);
    command.signal(Signal::INT);
    let (code, stopped) = command.end();
    assert_eq!((code, thinker.service.asked().len()), (Some(130), 4));

    thinker.let_go();
    let report = desk.json(&format!("runs resume {}", text(&stopped["id"])));
    let usage = &report["conduct"]["a"]["usage"];
    has(usage, json!({"requests": 12, "lost_requests": 1}));
    assert!(number(&usage["cost_usd"]) > 12.5 * 0.002, "{usage}");
}

#[test]
fn a_crash_costs_only_the_request_that_was_under_way() {
    let desk = Desk::new();
    let thinker = Thinker::start();
    let command = desk.begin(&line(&thinker.service), "Run ");
    let id = command.hear("Run ");
    thinker.until_it_thinks();
    drop(command);
    thinker.let_go();
    has(&desk.json(&format!("runs resume {id}")), json!({"games": 2, "conduct": {"a": {"moves": 12}}}));
    let asked = thinker.service.asked();
    assert_eq!((asked.len(), &asked[3].text), (13, &asked[4].text));
}

#[test]
fn a_command_goes_on_with_a_servers_run() {
    let service = StandIn::start(first_legal);
    let server = serving(&service, &options());
    let (run, id) = post_match(&server, 0.007);
    end_of(&run);
    let report = Desk::new().json(&format!("runs resume {id} --budget 1 {}", server.data_dir_flag()));
    assert_nothing_was_wasted(&report, &service);
    has(&run.state(), json!({"status": "finished", "played_games": 2}));
}

#[test]
fn a_commands_run_goes_on_from_its_page() {
    let service = StandIn::start(first_legal);
    let server = Server::start();
    let stopped =
        incomplete(&Desk::new(), &format!("{} --budget 0.007 {}", line(&service), server.data_dir_flag()));
    let id = text(&stopped["id"]);
    assert!(server.viewer.get(&format!("/matches/{id}")).text.contains(&format!("/matches/{id}/resume")));
    let form = server.viewer.with(("content-type", "application/x-www-form-urlencoded"));
    assert_eq!(form.send("POST", &format!("/matches/{id}/resume"), b"budget=1").status, 200);
    assert_nothing_was_wasted(&end_of(&server.api.under(&format!("/api/matches/{id}")))["report"], &service);
}

#[test]
fn resume_on_other_terms_names_the_unfinished_run_and_pays_nothing() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let stopped = incomplete(&desk, &format!("{} --budget 0.007", line(&service)));
    let model = spec(&service, &options());
    for other in [
        format!("{} --tries 7", line(&service)),
        format!("rate {model}"),
        format!("match sparring:3 {model}"),
    ] {
        let refusal = desk.refused(&format!("{other} --resume"));
        assert!(refusal.contains(&format!("runs resume {}", text(&stopped["id"]))), "{refusal}");
    }
    assert_eq!(service.asked().len(), 4);
}

#[test]
fn a_command_that_is_repeated_at_a_terminal_pays_again_only_if_asked_to() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let stopped = incomplete(&desk, &format!("{} --budget 0.007", line(&service)));
    let again = format!("{} --budget 1", line(&service));

    let shown = desk.at_a_terminal(&again, "\n");
    assert!(shown.contains("is unfinished (its budget") && shown.contains("[Y/n]"), "{shown}");
    assert_nothing_was_wasted(&desk.json(&format!("runs resume {}", text(&stopped["id"]))), &service);

    let shown = desk.at_a_terminal(&again, "what?\n\n");
    assert!(shown.contains("nothing was started"), "{shown}");
    assert_eq!(service.asked().len(), 12);
    desk.at_a_terminal(&again, " Yes\n");
    assert_eq!(service.asked().len(), 24);
}

#[test]
fn a_dry_run_of_a_resume_prices_only_the_games_that_are_left() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let resume = format!("runs resume {} --dry-run", text(&desk.json(&line(&service))["id"]));
    has(&desk.json(&resume), json!({"cost_usd": {"low": 0.0, "high": 0.0}}));

    let longer = desk.json(&format!("{resume} --games 10"));
    has(&longer["players"][0], json!({"games": {"low": 8.0, "high": 8.0}}));
    let likely = number(&longer["cost_usd"]["low"])..number(&longer["cost_usd"]["high"]);
    assert!(likely.contains(&(8.0 * 6.0 * 0.002)), "{longer}");
    assert_eq!(service.asked().len(), 12);
    has(&desk.json("runs")["runs"][0], json!({"status": "finished", "planned_games": 2}));
}
