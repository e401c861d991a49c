//! A service's trouble is never the model's, and has its limits.

use serde_json::{Value, json};

use super::{
    PRICES, first_legal, incomplete,
    providers::{DONE, FORMATS, tries, variables},
    saying, spec,
};
use crate::{
    harness::{Server, has, text},
    lab::{Desk, number},
    stand_in::{Answer, Asked, KEY, StandIn, reply_to},
};

/// The first request gets `trouble`, and the next one e4. Gives the model's tries, and the requests that were made.
fn after_trouble(model: &str, trouble: fn(&Asked) -> Answer) -> (Value, usize) {
    let service = StandIn::start(move |asked| match asked.number {
        0 => trouble(asked),
        _ => reply_to(asked, "e4", DONE).into(),
    });
    let (_, tries) = tries(&Server::with_env(&variables(&service)), &format!("llm:{model},silence=1"));
    (tries, service.asked().len())
}

#[test]
fn a_stump_is_never_played_and_spends_no_try() {
    let troubles: [fn(&Asked) -> Answer; 3] = [
        |asked| {
            reply_to(asked, "d4", ["network_error", "schema_enforcement_failed", "OTHER", "steered"]).into()
        },
        |asked| Answer::BrokenOff(reply_to(asked, "d4 d4", DONE)),
        |asked| Answer::Stalled(reply_to(asked, "d4 d4", DONE)),
    ];
    for model in FORMATS {
        for trouble in troubles {
            let (tries, requests) = after_trouble(model, trouble);
            has(&json!([tries, requests]), json!([[{"verdict": "legal", "reply": "e4"}], 2]));
        }
    }
}

#[test]
fn a_server_that_does_not_stream_is_understood() {
    for model in FORMATS {
        let (tries, requests) =
            after_trouble(model, |asked| Answer::Raw(200, "", reply_to(asked, "d4", DONE).to_string()));
        let usage = json!({"input_tokens": 1000, "output_tokens": 100});
        has(&json!([tries, requests]), json!([[{"reply": "d4", "thinking": "Hmm.", "usage": usage}], 1]));
    }
}

#[test]
fn gemini_goes_on_with_a_long_answer_and_each_part_is_billed() {
    let service = StandIn::start(|asked| match asked.json["continuationToken"].as_str() {
        Some("dG9rZW4=") => reply_to(asked, "f3", DONE),
        _ => {
            let mut reply = reply_to(asked, "Final answer: N", ["", "", "CONTINUATION", ""]);
            reply["candidates"][0]["continuationToken"] = "dG9rZW4=".into();
            reply
        }
    });
    let (_, tries) = tries(&Server::with_env(&variables(&service)), &format!("llm:gemini/any,{PRICES}"));
    has(
        &tries,
        json!([{"reply": "Final answer: Nf3", "usage": {"requests": 1, "output_tokens": 200, "cost_usd": 0.004}}]),
    );
}

#[test]
fn an_endless_reply_stops_the_run_and_is_fetched_once() {
    let talk = json!({"choices": [{"delta": {"content": "e4 ".repeat(1000)}}]});
    for piece in [format!("data: {talk}\n\n"), "x".repeat(1000), format!(": {}\n", "ping ".repeat(1000))] {
        let service = StandIn::start(move |_| Answer::Endless(piece.clone()));
        let report =
            incomplete(&Desk::new(), &format!("match {} sparring:0 --concurrency 1", spec(&service, PRICES)));
        assert!(text(&report["stopped"]).contains("does not stop"), "{report}");
        has(&json!([report["games"], service.asked().len()]), json!([0, 1]));
    }
}

#[test]
fn a_move_that_always_times_out_is_not_bought_without_end() {
    let service = StandIn::start(|asked| match asked.text.contains("as Black") {
        true => Answer::Raw(504, "", "upstream timed out".into()),
        false => first_legal(asked).into(),
    });
    let model = spec(&service, &format!("prompt=legal,{PRICES}"));
    let report = incomplete(&Desk::new(), &format!("match {model} sparring:0 --games 2"));
    assert!(text(&report["stopped"]).contains("the same move keeps failing"), "{report}");
    assert_eq!(service.asked().iter().filter(|asked| asked.text.contains("as Black")).count(), 4);
    has(&report, json!({"conduct": {"a": {"usage": {"lost_requests": 4}}}}));
}

#[test]
fn a_lost_request_is_counted_as_an_estimate_and_a_refused_one_is_free() {
    let service = StandIn::start(|asked| match asked.number {
        2 => Answer::BrokenOff(first_legal(asked)),
        4 => Answer::Raw(529, "", "overloaded".into()),
        _ => first_legal(asked).into(),
    });
    let model = spec(&service, &format!("prompt=legal,{PRICES}"));
    let report =
        Desk::new().json(&format!("match {model} sparring:0 --games 2 --max-plies 20 --concurrency 1"));
    let usage = &report["conduct"]["a"]["usage"];
    has(usage, json!({"requests": 12, "lost_requests": 1, "output_tokens": 1200}));
    // The usual 100 tokens out, and a question of a few hundred.
    let estimate = number(&usage["estimated_usd"]);
    assert!(
        (0.0011..0.0015).contains(&estimate) && (number(&usage["cost_usd"]) - 0.024 - estimate).abs() < 1e-9,
        "{usage}"
    );
}

#[test]
fn azure_is_asked_as_it_wants_and_its_filter_spends_a_try() {
    let service = StandIn::start(|asked| match asked.number {
        0 => Answer::Raw(
            400,
            "",
            json!({"error": {"code": "content_filter", "message": "Filtered."}}).to_string(),
        ),
        _ => first_legal(asked).into(),
    });
    let url = format!("{}/openai/deployments/mine/chat/completions?api-version=2026-01-01", service.url);
    let line = format!(
        "match llm:openai/mine,base_url={url},key_env=AZURE,max_tokens=9,prompt=legal sparring:0 --games 2 --max-plies 10"
    );
    let report = Desk::new().json_with(&format!("{line} --concurrency 1"), &[("AZURE", KEY)]);
    has(&report, json!({"games": 2, "conduct": {"a": {"declined": 1}}}));
    let asked = &service.asked()[0];
    assert_eq!((format!("{}{}", service.url, asked.path), asked.headers["api-key"].as_str()), (url, KEY));
    assert_eq!(asked.json["max_completion_tokens"], 9);
}

#[test]
fn a_template_that_is_empty_or_has_no_end_is_refused() {
    let desk = Desk::new();
    let service = StandIn::start(|_| saying("e4"));
    let looping = |inner| {
        format!("{{% for a in range(9999) %}}{{% for b in range(9999) %}}{inner}{{% endfor %}}{{% endfor %}}")
    };
    for (template, cause) in
        [(" \n".into(), "empty"), (looping(""), "steps"), (looping("{{ board }}"), "bytes")]
    {
        desk.write("prompt.txt", template);
        assert!(
            desk.refused(&format!("rate {}", spec(&service, "prompt_file=prompt.txt"))).contains(cause),
            "{cause}"
        );
    }
    assert!(service.asked().is_empty());
}

#[test]
fn a_gateways_key_in_dotenv_goes_to_no_other_address() {
    let desk = Desk::new();
    let gateway = StandIn::start(|_| saying("?"));
    let other = StandIn::start(|_| saying("?"));
    desk.write(".env", format!("OPENAI_BASE_URL={}\nOPENAI_API_KEY={KEY}\n", gateway.url));
    for (service, is_sent) in [(&other, false), (&gateway, true)] {
        let mut command = desk.command("match llm:openai/any sparring:0 --games 2");
        let output = command.env_remove("CHESS_KEYS").env("OPENAI_BASE_URL", &service.url).output().unwrap();
        assert_eq!(service.asked()[0].headers.contains_key("authorization"), is_sent);
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("so is the OPENAI_API_KEY"), !is_sent);
    }
}

#[test]
fn of_googles_two_keys_the_one_of_its_own_library_is_sent() {
    let service = StandIn::start(|asked| reply_to(asked, "e4", DONE));
    let server = Server::with_env(&[variables(&service), vec![("GEMINI_API_KEY", "the-other-key")]].concat());
    tries(&server, "llm:gemini/any");
    assert_eq!(service.asked()[0].headers["x-goog-api-key"], KEY);
}

#[test]
fn a_service_that_stalls_costs_no_game_on_the_clock_but_a_slow_answer_does() {
    for (limit, ending) in [("--clock 2+0", "timeout"), ("--deadline 2", "missed_deadline")] {
        let service = StandIn::start(|asked| match asked.text.contains("as White") {
            // The first move is off the clock.
            true if asked.number == 1 => Answer::Stalled(first_legal(asked)),
            true => first_legal(asked).into(),
            false => {
                std::thread::sleep(std::time::Duration::from_millis(2200));
                first_legal(asked).into()
            }
        });
        let model = spec(&service, "prompt=legal,silence=3");
        let report = Desk::new().json(&format!(
            "match {model} sparring:0 --games 2 --max-plies 6 --book start --seed 1 --concurrency 1 {limit}"
        ));
        assert_eq!(report["endings"], json!({"max_plies": 1, ending: 1}));
    }
}

#[test]
fn a_request_that_is_lost_before_any_answer_is_estimated_by_its_effort() {
    let service = StandIn::start(|_| Answer::HangUp);
    let model = spec(&service, &format!("effort=high,{PRICES}"));
    let report = incomplete(&Desk::new(), &format!("match {model} sparring:0 --budget 0.1"));
    assert!(text(&report["stopped"]).contains("budget") && service.asked().len() == 1, "{report}");
}

#[test]
fn ollama_behind_a_proxy_keeps_its_path() {
    for ending in ["/proxy", "/proxy/v1", "/proxy/api/chat"] {
        let service = StandIn::start(|_| Answer::Raw(404, "", String::new()));
        incomplete(&Desk::new(), &format!("rate llm:ollama/any,base_url={}{ending}", service.url));
        assert_eq!(service.asked()[0].path, "/proxy/api/chat");
    }
}
