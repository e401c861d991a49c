//! Each provider's requests, answers and errors.

use serde_json::{Value, json};

use super::{PRICES, saying};
use crate::{
    harness::{ABSENT, Client, Server, has, merged, text},
    lab::Desk,
    stand_in::{Answer, KEY, StandIn},
};

const PROVIDERS: [&str; 5] = ["openai", "anthropic", "gemini", "openrouter", "ollama"];

fn variables(service: &StandIn) -> Vec<(&str, &str)> {
    let urls = [
        "OPENAI_BASE_URL",
        "ANTHROPIC_BASE_URL",
        "GOOGLE_GEMINI_BASE_URL",
        "OPENROUTER_BASE_URL",
        "OLLAMA_BASE_URL",
    ];
    let keys = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY", "OPENROUTER_API_KEY"];
    urls.map(|name| (name, service.url.as_str())).into_iter().chain(keys.map(|name| (name, KEY))).collect()
}

/// `endings` are the words of chat completions, of Anthropic and of Gemini. All count 1000 tokens in and 100 out.
fn answer(provider: &str, said: &str, endings: [&str; 3]) -> Value {
    match provider {
        "anthropic" => json!({
            "id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in-1", "stop_reason": endings[1],
            "content": [{"type": "thinking", "thinking": "Hmm.", "signature": "x"}, {"type": "text", "text": said}],
            "usage": {"input_tokens": 700, "cache_read_input_tokens": 200, "cache_creation_input_tokens": 100, "output_tokens": 100, "output_tokens_details": {"thinking_tokens": 60}},
        }),
        "gemini" => json!({
            "modelVersion": "stand-in-1",
            "candidates": [{"finishReason": endings[2], "content": {"role": "model", "parts": [{"thought": true, "text": "Hmm."}, {"text": said}]}}],
            "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 40, "thoughtsTokenCount": 60},
        }),
        _ => {
            let mut answer = saying(said);
            answer["choices"][0]["finish_reason"] = endings[0].into();
            answer["choices"][0]["message"]["reasoning"] = "Hmm.".into();
            answer
        }
    }
}

const DONE: [&str; 3] = ["stop", "end_turn", "STOP"];

/// `player` opens a game, and these are its tries.
fn tries(server: &Server, player: &str) -> (Client, Value) {
    let game = server.side_game(json!({"white_player": player}));
    game.post("/abort", json!({}));
    let mut moves = game.get("/moves").ok();
    let tries =
        moves.get_mut("other_tries").map(Value::take).unwrap_or_else(|| moves["moves"][0]["tries"].take());
    (game, tries)
}

#[test]
fn each_provider_is_asked_in_its_own_format_and_billed() {
    let schema = json!({"required": ["move"]});
    for (provider, model, path, header, body) in [
        (
            "openai",
            "gpt-5.4",
            "/v1/chat/completions",
            "authorization",
            json!({"reasoning_effort": "low", "max_completion_tokens": 5000, "max_tokens": ABSENT, "response_format": {"json_schema": {"strict": true, "schema": schema}}}),
        ),
        (
            "anthropic",
            "claude-opus-4-7",
            "/v1/messages",
            "x-api-key",
            json!({"max_tokens": 5000, "thinking": {"type": "adaptive", "display": "summarized"}, "output_config": {"effort": "low", "format": {"schema": schema}}}),
        ),
        (
            "gemini",
            "gemini-3.8-flash",
            "/v1beta/models/gemini-3.8-flash:generateContent",
            "x-goog-api-key",
            json!({"generationConfig": {"maxOutputTokens": 5000, "temperature": ABSENT, "responseJsonSchema": schema, "thinkingConfig": {"thinkingLevel": "LOW", "includeThoughts": true}}}),
        ),
        (
            "openrouter",
            "vendor/name:free",
            "/v1/chat/completions",
            "authorization",
            json!({"model": "vendor/name:free", "reasoning": {"effort": "low"}, "reasoning_effort": ABSENT, "max_completion_tokens": 5000}),
        ),
        (
            "ollama",
            "qwen3:4b",
            "/v1/chat/completions",
            "",
            json!({"model": "qwen3:4b", "reasoning_effort": "low", "max_tokens": 5000}),
        ),
    ] {
        let service = StandIn::start(move |_| answer(provider, "{\"move\": \"e4\"}", DONE));
        let server = Server::with_env(&variables(&service));
        let (_, tries) = tries(
            &server,
            &format!("llm:{provider}/{model},effort=low,max_tokens=5000,prompt=choice,{PRICES}"),
        );
        let usage = json!({"requests": 1, "input_tokens": 1000, "output_tokens": 100, "reasoning_tokens": 60, "cost_usd": 0.002});
        has(&tries, json!([{"verdict": "legal", "model": "stand-in-1", "thinking": "Hmm.", "usage": usage}]));
        let asked = &service.asked()[0];
        has(&asked.json, merged(body, json!({"temperature": ABSENT})));
        let keyed: String = asked
            .headers
            .iter()
            .filter(|(_, value)| value.contains(KEY))
            .map(|(name, _)| name.as_str())
            .collect();
        assert_eq!((asked.path.as_str(), keyed.as_str()), (path, header));
    }
}

#[test]
fn a_name_that_ends_like_an_effort_is_sent_whole() {
    for provider in ["openai", "gemini", "openrouter", "ollama"] {
        let service = StandIn::start(move |_| answer(provider, "e4", DONE));
        let (_, tries) =
            tries(&Server::with_env(&variables(&service)), &format!("llm:{provider}/mistral-medium"));
        let asked = &service.asked()[0];
        let request = format!("{} {}", asked.path, asked.text);
        assert!(
            request.contains("mistral-medium") && !request.contains("effort") && !request.contains("Budget"),
            "{request}"
        );
        has(&tries, json!([{"usage": {"cost_usd": null}}]));
    }
}

#[test]
fn cut_offs_refusals_and_empty_answers_spend_tries_and_are_billed() {
    for provider in PROVIDERS {
        let service = StandIn::start(move |asked| match asked.number {
            0 => answer(provider, "Final answer: e4", ["length", "max_tokens", "MAX_TOKENS"]),
            1 => answer(provider, "No.", ["content_filter", "refusal", "SAFETY"]),
            _ => answer(provider, " ", DONE),
        });
        let server = Server::with_env(&variables(&service));
        let (game, tries) = tries(&server, &format!("llm:{provider}/any,{PRICES}"));
        has(
            &tries,
            ["cut_off", "declined", "empty"]
                .iter()
                .map(|verdict| json!({"verdict": verdict, "usage": {"cost_usd": 0.002}}))
                .collect(),
        );
        has(&game.state(), json!({"status": "forfeited", "winner": "black", "forfeit": "out_of_tries"}));
    }
}

#[test]
fn unusual_answers_are_read_as_the_services_mean_them() {
    let blocked =
        json!({"promptFeedback": {"blockReason": "OTHER"}, "usageMetadata": {"promptTokenCount": 7}});
    let all_thought = json!({"candidates": [{"finishReason": "MAX_TOKENS", "content": {"role": "model"}}], "usageMetadata": {"promptTokenCount": 7, "thoughtsTokenCount": 9}});
    let refused =
        json!({"choices": [{"finish_reason": "stop", "message": {"content": null, "refusal": "No."}}]});
    let costed = |usage| merged(saying("e4"), json!({"usage": usage}));
    for (provider, first, expected) in [
        ("gemini", blocked, json!({"verdict": "declined", "usage": {"input_tokens": 7}})),
        ("gemini", all_thought, json!({"verdict": "cut_off", "usage": {"output_tokens": 9}})),
        ("openai", refused, json!({"verdict": "declined", "reply": "No.", "usage": {"cost_usd": null}})),
        ("openai", saying(json!([{"type": "text", "text": "e4"}])), json!({"verdict": "legal"})),
        (
            "openrouter",
            costed(json!({"prompt_tokens": 1, "cost": 0.25})),
            json!({"usage": {"cost_usd": 0.25}}),
        ),
        (
            "openrouter",
            costed(json!({"cost": 0.25, "is_byok": true, "cost_details": {"upstream_inference_cost": 1}})),
            json!({"usage": {"cost_usd": 1.25}}),
        ),
    ] {
        let service = StandIn::start(move |_| first.clone());
        has(
            &tries(&Server::with_env(&variables(&service)), &format!("llm:{provider}/any,{PRICES}")).1[0],
            expected,
        );
    }
}

#[test]
fn trouble_that_passes_spends_no_try() {
    let error =
        |status, headers, error: Value| Answer::Raw(status, headers, json!({"error": error}).to_string());
    for (provider, trouble) in [
        ("openai", error(429, "retry-after-ms: 50\r\n", json!({"type": "rate_limit_error"}))),
        ("openai", Answer::HangUp),
        ("openai", json!({}).into()),
        ("anthropic", error(529, "", json!({"type": "overloaded_error"}))),
        ("gemini", error(429, "", json!({"details": [{"retryDelay": "0.1s"}]}))),
        ("openrouter", error(402, "retry-after: 0\r\n", json!({"code": 402}))),
        ("openrouter", error(200, "", json!({"code": 502, "message": "upstream"}))),
        ("openrouter", json!({"choices": [{"finish_reason": "error", "message": {"content": "d4"}}]}).into()),
        ("ollama", Answer::Raw(503, "", "Loading model".into())),
    ] {
        let service = StandIn::start(move |asked| {
            if asked.number == 0 { trouble.clone() } else { answer(provider, "e4", DONE).into() }
        });
        let (_, tries) = tries(&Server::with_env(&variables(&service)), &format!("llm:{provider}/any"));
        has(&tries, json!([{"verdict": "legal", "reply": "e4"}]));
    }
}

#[test]
fn trouble_that_lasts_stops_a_run_at_once_and_says_what_to_do() {
    for (provider, status, error, advice) in [
        ("openai", 401, json!({"message": format!("Incorrect API key: {KEY}")}), "key set openai"),
        ("openai", 404, json!({"code": "model_not_found"}), "check the model's name"),
        ("openai", 429, json!({"type": "insufficient_quota"}), "no credit"),
        ("anthropic", 400, json!({"message": "temperature is deprecated"}), "temperature is deprecated"),
        ("anthropic", 429, json!({"details": {"error_code": "enforced_spend_limit_reached"}}), "no credit"),
        ("gemini", 400, json!({"details": [{"reason": "API_KEY_INVALID"}]}), "GEMINI_API_KEY"),
        ("gemini", 429, json!({"details": [{"violations": [{"quotaId": "RequestsPerDay"}]}]}), "quota"),
        ("openrouter", 200, json!({"code": 402, "message": "Insufficient credits"}), "no credit"),
    ] {
        let service = StandIn::start(move |_| Answer::Raw(status, "", json!({"error": error}).to_string()));
        let line = format!("match llm:{provider}/any sparring:0 --concurrency 1 --json");
        let output = Desk::new().command(&line).envs(variables(&service)).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        has(&report, json!({"complete": false, "games": 0}));
        assert!(
            text(&report["stopped"]).contains(advice)
                && !format!("{report} {}", String::from_utf8_lossy(&output.stderr)).contains(KEY),
            "{report}"
        );
        assert_eq!((output.status.code(), service.asked().len()), (Some(1), 1));
    }
}

#[test]
fn a_key_goes_to_another_url_only_when_it_is_named() {
    let (provider, other) = (StandIn::start(|_| saying("?")), StandIn::start(|_| saying("?")));
    for (option, sent) in [("", None), (",key_env=OPENAI_API_KEY", Some(format!("Bearer {KEY}")))] {
        let line = format!(
            "match llm:openai/any,base_url={}/v1/chat/completions{option} sparring:0 --games 2",
            other.url
        );
        Desk::new().json_with(&line, &variables(&provider));
        let last = other.asked().pop().unwrap();
        assert_eq!(
            (last.path.as_str(), last.headers.get("authorization")),
            ("/v1/chat/completions", sent.as_ref())
        );
    }
    assert!(provider.asked().is_empty());
}

#[test]
fn a_player_that_cannot_play_is_refused_before_any_request() {
    let desk = Desk::new();
    for (line, words) in [
        ("rate llm:anthropic/any", "set ANTHROPIC_API_KEY, or run `computer-chess key set anthropic`"),
        ("rate llm:anthropic/any --budget $5", "price_in"),
        ("rate llm:gpt-5", "PROVIDER/MODEL"),
        ("rate llm:gemini/any,effort=max", "minimal, low, medium, high"),
        ("rate llm:ollama/any,price_in=1", "price_out"),
        ("rate llm:openai/any,base_url=localhost:8080", "http://"),
        ("rate llm:ollama/any,prompt_file=none.txt", "cannot be read"),
    ] {
        assert!(desk.refused(line).contains(words), "{}", desk.refused(line));
    }
}

#[test]
fn a_key_is_checked_for_nothing_or_with_a_model() {
    let (desk, service) = (Desk::new(), StandIn::start(|_| answer("anthropic", "chess", DONE)));
    for provider in ["openai", "anthropic", "openrouter"] {
        has(
            &desk.json_with(&format!("key check {provider}"), &variables(&service)),
            json!({"accepted": true}),
        );
    }
    has(&desk.json_with("key check anthropic --model any", &variables(&service)), json!({"answer": "chess"}));
    let paths: Vec<_> = service.asked().into_iter().map(|asked| asked.path).collect();
    assert_eq!(paths, ["/v1/models", "/v1/models", "/v1/key", "/v1/messages"]);
    let refusing = StandIn::start(|_| Answer::Raw(401, "", "no".into()));
    assert!(!desk.command("key check openai").envs(variables(&refusing)).output().unwrap().status.success());
}
