//! Prices with no flags, a budget that holds, and a forecast before any spending.

use serde_json::{Value, json};

use super::{
    PRICES, first_legal, incomplete, message,
    providers::{DONE, tries, variables},
    spec,
};
use crate::{
    harness::{Server, has, merged, text},
    lab::{Desk, number, printed},
    stand_in::{Answer, StandIn, reply_to},
};

fn cost_of_a_move(model: &str, more: Value) -> Value {
    let service = StandIn::start(move |asked| merged(reply_to(asked, "e4", DONE), more.clone()));
    tries(&Server::with_env(&variables(&service)), &format!("llm:{model}")).1[0]["usage"]["cost_usd"].take()
}

#[test]
fn a_listed_model_is_priced_with_its_cache_and_its_tier() {
    // At $5 in, $0.50 read from the cache, $6.25 written to it, and $25 out.
    let listed = number(&cost_of_a_move("anthropic/claude-opus-4-7", json!({})));
    assert!(
        (listed - (700.0 * 5.0 + 200.0 * 0.5 + 100.0 * 6.25 + 100.0 * 25.0) / 1e6).abs() < 1e-9,
        "{listed}"
    );
    assert_eq!(cost_of_a_move(&format!("anthropic/claude-opus-4-7,{PRICES}"), json!({})), 0.002);
    assert_eq!(cost_of_a_move("anthropic/claude-opus-4-77", json!({})), Value::Null);

    let served_at = |tier| number(&cost_of_a_move("openai/o3,tier=flex", json!({"service_tier": tier})));
    assert!((served_at("default") - 2.0 * served_at("flex")).abs() < 1e-9);
    assert!(served_at("priority") > served_at("default"));
}

#[test]
fn the_readmes_first_command_has_no_price_and_says_which_it_used() {
    let readme = include_str!("../../../README.md");
    let line =
        readme.lines().find_map(|line| line.strip_prefix("computer-chess rate llm:")).expect("a command");
    assert!(!line.contains("price"));
    let service = StandIn::start(|asked| reply_to(asked, "I resign.", DONE));
    let report = Desk::new().json_with(&format!("rate llm:{line}"), &variables(&service));
    assert!(
        number(&report["conduct"]["a"]["usage"]["cost_usd"]) > 0.0 && report["complete"] == true,
        "{report}"
    );
    assert!(text(&report["prices"][0]["price_source"]).starts_with("the bundled list of 2026-"), "{report}");
}

#[test]
fn a_fetched_list_takes_the_bundled_ones_place_and_a_bad_one_does_not() {
    let model =
        json!({"id": "nova", "match": {"equals": "nova"}, "prices": {"input_mtok": 7, "output_mtok": 9}});
    let list = json!([{"id": "openai", "name": "OpenAI", "api_pattern": "https://api\\.openai\\.com", "models": [model]}]);
    let service = StandIn::start(move |asked| match asked.path.as_str() {
        "/good" => list.clone().into(),
        _ => Answer::Raw(200, "", "<html>".into()),
    });
    let desk = Desk::new();
    let price = || desk.json("rate llm:openai/nova --dry-run")["players"][0].take();
    has(&price(), json!({"price_in": null, "cost_usd": null}));
    desk.json(&format!("prices update --url {}/good", service.url));
    assert!(desk.refused(&format!("prices update --url {}/bad", service.url)).contains("stay as they were"));
    has(&price(), json!({"price_in": 7.0, "price_out": 9.0}));
    assert!(text(&price()["price_source"]).contains("fetched list"));
}

#[test]
fn a_budget_is_overrun_by_one_request_at_most_when_answers_grow_long() {
    let service = StandIn::start(|asked| {
        std::thread::sleep(std::time::Duration::from_millis(30));
        let tokens = if asked.number < 20 { 100 } else { 120_000 };
        merged(first_legal(asked), json!({"usage": {"prompt_tokens": 0, "completion_tokens": tokens}}))
    });
    let model = spec(&service, "prompt=legal,price_in=0,price_out=20");
    let report = incomplete(&Desk::new(), &format!("match {model} sparring:0 --games 16 --budget 5"));
    let spent = number(&report["conduct"]["a"]["usage"]["cost_usd"]);
    assert!((5.0..=5.0 + 2.4).contains(&spent), "{spent}");
}

#[test]
fn one_reply_that_counts_no_tokens_is_estimated_and_the_budget_holds() {
    let service = StandIn::start(|asked| {
        let mut reply = first_legal(asked);
        if asked.number == 3 {
            reply["usage"].take();
        }
        reply
    });
    let model = spec(&service, &format!("prompt=legal,{PRICES}"));
    let report = Desk::new().json(&format!("match {model} sparring:0 --games 2 --max-plies 20 --budget 1"));
    let usage = &report["conduct"]["a"]["usage"];
    let estimate = number(&usage["estimated_usd"]);
    assert!(usage["requests"] == 12 && (0.001..0.002).contains(&estimate), "{usage}");
    assert!((number(&usage["cost_usd"]) - estimate - 11.0 * 0.002).abs() < 1e-9, "{usage}");
}

#[test]
fn a_small_budget_buys_whole_games() {
    let service = StandIn::start(first_legal);
    let model = spec(&service, &format!("prompt=legal,max_tokens=100,{PRICES}"));
    // A game is 16 requests at $0.002.
    let report =
        incomplete(&Desk::new(), &format!("match {model} sparring:0 --games 16 --max-plies 40 --budget 0.1"));
    assert!(number(&report["games"]) >= 3.0, "{report}");
}

#[test]
fn a_dry_run_shows_the_very_prompt_and_then_learns_from_real_games() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let line = format!(
        "match {} sparring:0 --max-plies 40 --concurrency 1",
        spec(&service, &format!("prompt=legal,{PRICES}"))
    );
    let guess = desk.json(&format!("{line} --games 4 --dry-run"))["players"][0].take();
    has(&guess, json!({"price_in": 1.0, "price_out": 10.0}));
    assert!(service.asked().is_empty() && desk.json("runs")["runs"] == json!([]));

    let played = desk.json(&format!("{line} --games 4"));
    assert_eq!(guess["prompt"], message(&service.asked()[0], 0));
    let usage = &played["conduct"]["a"]["usage"];
    let informed = desk.json(&format!("{line} --games 4 --dry-run"))["players"][0].take();
    let width = |span: &Value| number(&span["high"]) / number(&span["low"]);
    for figure in ["requests", "cost_usd"] {
        let low = number(&informed[figure]["low"]);
        let high = number(&informed[figure]["high"]);
        assert!((low..high).contains(&number(&usage[figure])), "{informed}");
    }
    assert!(width(&informed["cost_usd"]) < width(&guess["cost_usd"]) / 10.0);
    assert!(printed(&mut desk.command(&format!("{line} --dry-run"))).contains("its 4 earlier games"));
}

#[test]
fn the_api_and_the_form_forecast_and_start_nothing() {
    let service = StandIn::start(first_legal);
    let server = Server::with_env(&[variables(&service)[1], ("ANTHROPIC_API_KEY", "a-key-of-ours")]);
    let forecast =
        server.api.post("/api/ratings", json!({"player": "llm:anthropic/claude-opus-4-7", "dry_run": true}));
    has(&forecast.ok(), json!({"players": [{"price_in": 5.0, "price_out": 25.0}]}));

    let page = server.viewer.get("/matches").text;
    assert!(page.contains("\"llm:anthropic/\"") && !page.contains("\"llm:gemini/\""));
    let form = server.viewer.with(("content-type", "application/x-www-form-urlencoded"));
    let typed = b"kind=rating&player=llm:anthropic/&player_model=claude-opus-4-7&player_options=effort%3Dlow&dry_run=true";
    let page = form.send("POST", "/matches", typed).text;
    assert!(page.contains("$5 in and $25 out") && page.contains("claude-opus-4-7,effort=low"));
    assert!(service.asked().is_empty() && server.api.get("/api/matches").ok()["matches"] == json!([]));
}

#[test]
fn the_forecast_of_a_rating_reaches_its_limit_on_games() {
    let forecast = Desk::new().json(&format!("rate llm:openai/any,{PRICES} --margin 200 --dry-run"));
    let games = &forecast["players"][0]["games"];
    assert!(games["high"] == 200.0 && number(&games["low"]) < 30.0, "{games}");
}
