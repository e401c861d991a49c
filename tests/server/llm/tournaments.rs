//! Models in a tournament, and the export of their moves.

use serde_json::{Value, json};

use super::{PRICES, first_legal, saying, serving, spec};
use crate::{
    harness::{eventually, has, items, text},
    lab::{Desk, number, printed, row},
    stand_in::{Answer, StandIn},
};

fn rows(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).expect("a row")).collect()
}

#[test]
fn one_budget_holds_over_all_pairings_and_the_tournament_resumes() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let players =
        ["A", "B", "C"].map(|name| spec(&service, &format!("prompt=legal,{PRICES},name={name}"))).join(" ");
    let line = format!("tournament {players} --games 2 --max-plies 18 --concurrency 4");
    let output = desk.command(&format!("{line} --budget 0.04 --json")).output().expect("the binary");
    let stopped: Value = serde_json::from_slice(&output.stdout).expect("JSON");
    assert!(output.status.code() == Some(1) && text(&stopped["stopped"]).contains("budget of $0.04"));
    assert!((20..=24).contains(&service.asked().len()), "{}", service.asked().len());

    let done = desk.json(&format!("{line} --budget 1 --resume"));
    assert_eq!((&done["id"], service.asked().len()), (&stopped["id"], 60));
    assert!(items(&done["standings"]).iter().all(|row| (number(&row["cost_per_game"]) - 0.01).abs() < 1e-9));
    let exported = rows(&printed(&mut desk.command(&format!("export {}", text(&done["id"])))));
    assert_eq!(exported.len(), 6 * 18);
    has(&exported[7], json!({"ply": 8, "book": true, "tries": [], "usage": null, "think_ms": null}));
    has(
        &exported[8],
        json!({"ply": 9, "book": false, "player": "A", "tries": [{"verdict": "legal"}], "usage": {"cost_usd": 0.002}, "loss_cp": null}),
    );
    assert!(text(&exported[8]["tries"][0]["prompt"]).contains(text(&exported[8]["fen"])));
}

#[test]
fn one_wrong_key_stops_every_pairing_and_costs_no_game() {
    let desk = Desk::new();
    let service = StandIn::start(|_| Answer::Raw(401, "", "{}".into()));
    let line = format!("tournament sparring:0 agent {} --games 2 --json", spec(&service, PRICES));
    let output = desk.command(&line).output().expect("the binary");
    assert_eq!(output.status.code(), Some(1));
    has(
        &serde_json::from_slice(&output.stdout).expect("JSON"),
        json!({"complete": false, "pairings": [{"games": 0}, {"games": 0}, {"games": 0}]}),
    );
}

#[test]
fn the_route_exports_the_tries_of_a_forfeit_and_a_review() {
    let service = StandIn::start(|_| saying("Final answer: Kz9"));
    let server = serving(&service, PRICES);
    let started = server
        .api
        .post("/api/matches", json!({"a": "model", "b": "sparring:0", "games": 2, "book": "start"}))
        .created();
    let path = format!("/api/matches/{}", text(&started["id"]));
    eventually("the end", || Some(server.api.get(&path).ok()).filter(|view| view["complete"] == true));
    let exported = Value::from(rows(&server.api.get(&format!("{path}/moves?review=1")).text));
    let forfeit = json!({"player": "model", "san": null, "usage": {"requests": 3}, "loss_cp": null});
    has(&exported, json!([forfeit, {"ply": 1, "player": "sparring:0", "result": "1-0"}, forfeit]));
    assert!(number(&exported[1]["loss_cp"]) >= 0.0);
    has(
        row(&server.api.get("/api/leaderboard?pool=start").ok(), "model"),
        json!({"forfeit_share": 1.0, "legal_share": 0.0, "cost_per_game": 0.006}),
    );
}
