//! A model plays with the settings that its identity names, or not at all.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread::sleep,
    time::Duration,
};

use serde_json::{Value, json};

use super::{
    first_legal,
    providers::{DONE, tries, variables},
    spec,
};
use crate::{
    harness::{ABSENT, Server, has, text},
    lab::Desk,
    stand_in::{StandIn, reply_to},
};

/// Anthropic's page on a model that has these kinds of thinking and these efforts.
fn claude(kinds: &[&str], efforts: &[&str]) -> StandIn {
    let support = |all: &[&str], had: &[&str]| {
        Value::from_iter(all.iter().map(|name| (*name, json!({"supported": had.contains(name)}))))
    };
    let capabilities = json!({
        "thinking": {"types": support(&["adaptive", "enabled", "disabled"], kinds)},
        "effort": support(&["low", "medium", "high", "max"], efforts),
    });
    StandIn::describing(json!({"max_tokens": 128_000, "capabilities": capabilities}), |asked| {
        reply_to(asked, "e4", DONE)
    })
}

#[test]
fn claude_is_asked_as_its_own_listing_says() {
    let adaptive = json!({"type": "adaptive", "display": "summarized"});
    let budgeted = json!({"type": "enabled", "budget_tokens": 24_000});
    let cases: [(&[&str], &[&str], _, _); 4] = [
        (
            &["adaptive"],
            &["high"],
            "",
            json!({"max_tokens": 128_000, "thinking": adaptive, "output_config": ABSENT}),
        ),
        (&["adaptive", "disabled"], &["high"], "", json!({"thinking": ABSENT})),
        (
            &["enabled", "disabled"],
            &["high"],
            ",effort=high",
            json!({"thinking": budgeted, "output_config": {"effort": "high"}}),
        ),
        (
            &["enabled", "disabled"],
            &[],
            ",effort=high",
            json!({"thinking": budgeted, "output_config": ABSENT}),
        ),
    ];
    for (kinds, efforts, option, body) in cases {
        let service = claude(kinds, efforts);
        tries(&Server::with_env(&variables(&service)), &format!("llm:anthropic/any{option}"));
        has(&service.asked()[0].json, body);
    }
}

#[test]
fn a_claude_that_thinks_unasked_is_then_asked_to_show_it() {
    let service = claude(&["adaptive", "disabled"], &[]);
    let server = Server::with_env(&variables(&service));
    (0..2).for_each(|_| drop(tries(&server, "llm:anthropic/any")));
    has(&service.asked()[1].json, json!({"thinking": {"display": "summarized"}}));
}

#[test]
fn an_effort_that_a_model_lacks_is_refused_and_never_replaced() {
    let cases: [(&[&str], _, _); 3] = [
        (&["adaptive"], "anthropic/any,effort=none", "always thinks"),
        (&["adaptive", "disabled"], "anthropic/any,effort=max", "no effort=max"),
        (&[], "gemini/gemini-2.5-pro,effort=minimal", "no effort=minimal"),
    ];
    for (kinds, model, cause) in cases {
        let service = claude(kinds, &["low", "high"]);
        let output =
            Desk::new().command(&format!("rate llm:{model}")).envs(variables(&service)).output().unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause) && service.asked().is_empty(),
            "{output:?}"
        );
    }
}

#[test]
fn a_param_reaches_the_request_and_the_identity_and_a_tier_only_the_request() {
    let service = StandIn::start(first_legal);
    let options = r#"prompt=legal,provider=groq,tier=flex,param.top_k=40,param.stop=["a","b"],param.reasoning.mode=pro,param.stream_options=null"#;
    let line = format!("match llm:openrouter/a/b,{options} sparring:0 --games 2 --max-plies 10");
    let report = Desk::new().json_with(&line, &variables(&service));
    let body = json!({"top_k": 40, "stop": ["a", "b"], "reasoning": {"mode": "pro"}, "stream_options": ABSENT, "service_tier": "flex", "provider": {"only": ["groq"]}});
    has(&service.asked()[0].json, body);
    let identity = text(&report["identities"]["a"]);
    assert!(
        identity.contains("provider=groq,param.top_k=40,param.stop=#") && !identity.contains("tier"),
        "{identity}"
    );
    let request = json!({"white_player": "llm:ollama/any,param.top_k=40"});
    Server::start().api.post("/api/games", request).refused(400, "invalid_field");
}

#[test]
fn a_local_server_gets_as_many_requests_at_once_as_it_serves() {
    for (is_ollama, slots) in [(true, 1), (false, 3)] {
        let now = AtomicUsize::new(0);
        let most = Arc::new(AtomicUsize::new(0));
        let seen = most.clone();
        let service = StandIn::describing(json!({"total_slots": slots}), move |asked| {
            seen.fetch_max(now.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            sleep(Duration::from_millis(150));
            now.fetch_sub(1, Ordering::SeqCst);
            reply_to(asked, "I resign.", DONE)
        });
        let model = if is_ollama { "llm:ollama/any".into() } else { spec(&service, "prompt=plain") };
        let host = service.url.trim_start_matches("http://");
        Desk::new().json_with(&format!("match {model} sparring:0 --games 8"), &[("OLLAMA_HOST", host)]);
        assert_eq!((most.load(Ordering::SeqCst), service.asked().len()), (slots, 24));
    }
}

#[test]
fn a_long_name_keeps_its_models_version() {
    let [a, b] =
        ["4.5,effort=high", "4.6"].map(|version| format!("llm:openrouter/anthropic/claude-sonnet-{version}"));
    let players = Desk::new().json(&format!("match {a} {b} --dry-run"))["players"].take();
    has(&players, json!([{"player": "claude-sonnet-4.5,effort=high"}, {"player": "claude-sonnet-4.6"}]));
}
