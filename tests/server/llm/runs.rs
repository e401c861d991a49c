//! A model in a match or a rating, and what that costs.

use std::{thread::sleep, time::Duration};

use serde_json::json;

use super::{PRICES, first_legal, incomplete, saying, spec};
use crate::{
    harness::{ABSENT, has, merged, script, text},
    lab::{Desk, commands::fake_engine},
    stand_in::{Answer, StandIn},
};

#[test]
fn a_rating_counts_every_request_and_its_pgn_says_the_same() {
    let service =
        StandIn::start(|asked| if asked.number % 10 == 0 { saying("") } else { first_legal(asked) });
    let desk = Desk::new();
    let report = desk.json(&format!(
        "rate {} --games 6 --tries 9 --pgn games.pgn",
        spec(&service, &format!("prompt=legal,{PRICES}"))
    ));
    let requests = service.asked().len();
    let usage = json!({"requests": requests, "input_tokens": 1000 * requests, "reasoning_tokens": 60 * requests, "cost_usd": (2 * requests) as f64 / 1000.0});
    let conduct = json!({"a": {"usage": usage, "empty": requests.div_ceil(10), "impact": ABSENT}});
    has(&report, json!({"complete": true, "games": 6, "basis": "ladder", "conduct": conduct}));
    has(&desk.json("report games.pgn"), json!({"conduct": conduct, "identities": report["identities"]}));
    assert!(
        text(&report["identities"]["a"])
            .ends_with("(prompt legal v1), with 9 tries, answering as stand-in-1"),
        "{report}"
    );
    assert!(!(report.to_string() + &desk.read("games.pgn")).contains(&service.url));
}

#[test]
fn a_budget_holds_across_games_and_the_run_resumes_without_asking_twice() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let line = |more: &str| {
        format!(
            "match {} sparring:0 --games 4 --max-plies 28",
            spec(&service, &format!("prompt=legal,{PRICES}{more}"))
        )
    };
    let stopped = incomplete(&desk, &format!("{} --budget 0.02", line("")));
    let requests = service.asked().len();
    assert!(
        (10..=13).contains(&requests) && text(&stopped["stopped"]).contains("budget"),
        "{requests}: {stopped}"
    );
    has(&stopped, json!({"complete": false, "conduct": {"a": {"usage": {"requests": requests}}}}));
    incomplete(&desk, &format!("{} --budget 0.02 --resume", line("")));
    incomplete(&desk, &format!("{} --resume", line("")));
    assert_eq!(service.asked().len(), requests);

    let finished = desk.json(&format!("{} --budget 1 --resume", line(",rpm=100000")));
    let requests = service.asked().len();
    has(
        &finished,
        json!({"id": stopped["id"], "games": 4, "conduct": {"a": {"moves": requests, "usage": {"requests": requests}}}}),
    );
}

#[test]
fn a_budget_stops_a_run_whose_cost_turns_out_unknown() {
    let service = StandIn::start(first_legal);
    let report = incomplete(
        &Desk::new(),
        &format!("match {} sparring:0 --budget 5 --concurrency 1", spec(&service, "prompt=legal")),
    );
    has(&report, json!({"conduct": {"a": {"usage": {"requests": 1, "cost_usd": null}}}}));
    assert!(text(&report["stopped"]).contains("price_in"));
}

#[test]
fn a_service_that_stays_down_stops_the_run_unscored() {
    let service = StandIn::start(|_| Answer::Raw(500, "", "down".into()));
    let report = incomplete(&Desk::new(), &format!("rate {}", spec(&service, "")));
    assert!(report["games"] == 0 && text(&report["stopped"]).contains("keeps failing"), "{report}");
}

#[test]
fn another_version_of_the_model_stops_the_run() {
    let service = StandIn::start(|asked| {
        merged(first_legal(asked), json!({"model": if asked.number < 3 { "old" } else { "new" }}))
    });
    let desk = Desk::new();
    let line = format!(
        "match {} sparring:0 --games 2 --max-plies 20 --concurrency 1",
        spec(&service, "prompt=legal")
    );
    let report = incomplete(&desk, &line);
    assert!(text(&report["stopped"]).contains("old answered then, and new does now"), "{report}");
    let shown = desk.at_a_terminal(&line, "\n");
    assert!(shown.contains("in 2 games") && !shown.contains("unfinished"), "{shown}");
}

#[test]
fn a_deadline_binds_a_model_only_when_it_is_given() {
    let service = StandIn::start(|asked| {
        sleep(Duration::from_millis(1100));
        first_legal(asked)
    });
    let desk = Desk::new();
    let line = format!("match {} sparring:0 --games 2 --max-plies 10", spec(&service, "prompt=legal"));
    has(
        &desk.json(&format!("{line} --deadline 1")),
        json!({"endings": {"missed_deadline": 2}, "conduct": {"a": {"usage": {"requests": 2}}}}),
    );
    has(&desk.json(&line), json!({"endings": {"max_plies": 2}}));
}

#[test]
fn an_engine_that_plays_a_model_in_many_games_searches_in_no_more_than_there_are_cores() {
    let service = StandIn::start(first_legal);
    let desk = Desk::new();
    let on_go = "touch searching.$$; ls searching.* | wc -l >> counts; sleep 0.3; rm searching.$$; echo bestmove 0000";
    let engine = script(desk.0.path(), "engine", &fake_engine(on_go));
    let model = spec(&service, "prompt=legal");
    let games = (2 * server::cores() + 2).min(256);
    desk.json(&format!("match uci:{engine} {model} --games {games} --concurrency {games} --book start"));
    let counts: Vec<usize> = desk.read("counts").lines().flat_map(|count| count.trim().parse()).collect();
    assert_eq!(counts.len(), games);
    assert!(counts.iter().all(|&count| count <= server::cores()), "{counts:?}");
}

#[test]
fn resuming_without_the_shard_does_not_pay_for_its_games_again() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let line = format!("match {} sparring:0 --games 4 --max-plies 10", spec(&service, "prompt=legal"));
    desk.json(&format!("{line} --shard 2/2"));
    let paid = service.asked().len();
    assert!(desk.refused(&format!("{line} --resume")).contains("the shard 2/2"));
    assert_eq!(service.asked().len(), paid);
    desk.json(&format!("{line} --resume --shard 1/2"));
}

#[test]
fn a_version_that_is_a_path_is_told_apart_and_not_published() {
    let service = StandIn::start(|asked| {
        let step = if asked.number < 2 { 1 } else { 2 };
        merged(first_legal(asked), json!({"model": format!("/secret/step-{step}/model.gguf")}))
    });
    let desk = Desk::new();
    let line = format!(
        "match {} sparring:0 --games 2 --max-plies 10 --pgn games.pgn",
        spec(&service, "prompt=legal")
    );
    let reports = [desk.json(&line), desk.json(&line)];
    assert_ne!(reports[0]["identities"]["a"], reports[1]["identities"]["a"]);
    let published = format!("{}{}", reports[1], desk.read("games.pgn"));
    assert!(published.contains("model.gguf #") && !published.contains("secret"), "{published}");
}
