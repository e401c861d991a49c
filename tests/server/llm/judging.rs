//! A chat model as Jev's judge and planner.

use serde_json::{Map, Value, json};

use super::{PRICES, saying, serving, spec};
use crate::{
    harness::{has, items, text},
    lab::Desk,
    stand_in::{Answer, Asked, StandIn},
};

/// The last option of each field that has options.
fn last_options(asked: &Asked) -> Value {
    let fields =
        asked.json["response_format"]["json_schema"]["schema"]["properties"].as_object().expect("a schema");
    let answer: Map<_, _> = fields
        .iter()
        .filter_map(|(id, field)| Some((id.clone(), field["enum"].as_array()?.last()?.clone())))
        .collect();
    saying(format!("```json\n{}\n```", Value::Object(answer)))
}

#[test]
fn a_chat_model_judges_and_plans() {
    let service = StandIn::start(last_options);
    let server = serving(&service, PRICES);
    let game = server.side_game(json!({"white_player": "jev:strategist,judge=model,planner=Model"}));
    let judgement = game.get("/moves").ok()["moves"][0]["judgement"].take();
    let plan = json!({"id": "defend_hold", "mock": false});
    has(
        &judgement,
        json!({"mock": false, "model": "stand-in-1", "fallback": false, "errors": [], "plan": plan, "usage": {"requests": 2, "cost_usd": 0.004}}),
    );
    assert_eq!(
        items(&judgement["candidates"])
            .iter()
            .filter(|candidate| candidate["choice_probability"] == 1.0)
            .count(),
        1
    );
    server.api.post("/api/games", json!({"white_player": "jev,judge=nobody"})).refused(400, "invalid_field");
}

#[test]
fn junk_falls_back_on_the_search_but_a_wrong_key_stops_the_run() {
    let service = StandIn::start(|asked| {
        if asked.number == 0 { saying("I like chess.").into() } else { Answer::Raw(401, "", String::new()) }
    });
    let server = serving(&service, "");
    let game = server.side_game(json!({"white_player": "jev,judge=model"}));
    has(
        &game.get("/moves").ok()["moves"][0]["judgement"],
        json!({"fallback": true, "usage": {"requests": 1}}),
    );
    let entered = crate::lab::agents::Entered::new(&server, json!({"a": "jev,judge=model"}));
    has(&entered.report(&server), json!({"games": 0}));
    assert!(text(&entered.view(&server)["stopped"]).contains("refused the key"));
}

#[test]
fn the_experiment_scores_a_chat_model() {
    let service = StandIn::start(last_options);
    let findings = Desk::new()
        .json(&format!("experiment --only mate-in-one --positions 4 --judge {}", spec(&service, PRICES)));
    has(
        &findings,
        json!({"model": "stand-in", "mock": false, "results": [{"positions": 4}], "usage": {"cost_usd": 0.008}}),
    );
}
