//! Each provider's requests, answers and errors.

use serde_json::{Value, json};

use super::{PRICES, saying};
use crate::{
    harness::{ABSENT, Client, Server, has, merged, text},
    lab::Desk,
    stand_in::{Answer, KEY, StandIn, reply_to},
};

/// The start of a spec for each format, and each provider.
pub const FORMATS: [&str; 6] =
    ["openai/any", "anthropic/any", "gemini/any", "openrouter/any", "ollama/any", "openai/any,api=responses"];
pub const DONE: [&str; 4] = ["stop", "end_turn", "STOP", "completed"];

pub fn variables(service: &StandIn) -> Vec<(&str, &str)> {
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

/// `player` opens a game, and these are its tries.
pub fn tries(server: &Server, player: &str) -> (Client, Value) {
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
            "openai",
            "gpt-5.4-pro,api=responses",
            "/v1/responses",
            "authorization",
            json!({"store": false, "input": [{"type": "message", "role": "user"}], "reasoning": {"effort": "low", "summary": "auto"}, "max_output_tokens": 5000, "text": {"format": {"strict": true, "schema": schema}}}),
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
            "gemini-4-argon",
            "/v1beta/models/gemini-4-argon:streamGenerateContent?alt=sse",
            "x-goog-api-key",
            json!({"generationConfig": {"maxOutputTokens": 5000, "temperature": ABSENT, "responseJsonSchema": schema, "thinkingConfig": {"thinkingLevel": "LOW", "includeThoughts": true}}}),
        ),
        (
            "openrouter",
            "vendor/name:free",
            "/v1/chat/completions",
            "authorization",
            json!({"model": "vendor/name:free", "reasoning": {"effort": "low"}, "reasoning_effort": ABSENT, "max_completion_tokens": 5000, "provider": {"require_parameters": true}}),
        ),
        (
            "ollama",
            "qwen3:4b",
            "/api/chat",
            "",
            json!({"model": "qwen3:4b", "think": "low", "format": schema, "truncate": false, "options": {"num_predict": 5000, "num_ctx": 32768, "temperature": ABSENT}}),
        ),
    ] {
        let service = StandIn::start(|asked| reply_to(asked, "{\"move\": \"e4\"}", DONE));
        let server = Server::with_env(&variables(&service));
        let (_, tries) = tries(
            &server,
            &format!("llm:{provider}/{model},effort=low,max_tokens=5000,prompt=choice,{PRICES}"),
        );
        let thought = if provider == "ollama" { 0 } else { 60 };
        let usage = json!({"requests": 1, "input_tokens": 1000, "output_tokens": 100, "reasoning_tokens": thought, "cost_usd": 0.002});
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
        let service = StandIn::start(|asked| reply_to(asked, "e4", DONE));
        let (_, tries) =
            tries(&Server::with_env(&variables(&service)), &format!("llm:{provider}/nova-medium"));
        let asked = &service.asked()[0];
        let request = format!("{} {}", asked.path, asked.text);
        assert!(
            request.contains("nova-medium") && !request.contains("effort") && !request.contains("Budget"),
            "{request}"
        );
        has(&tries, json!([{"usage": {"cost_usd": null}}]));
    }
}

#[test]
fn cut_offs_refusals_and_empty_answers_spend_tries_and_are_billed() {
    // Ollama has no word for declining.
    for model in FORMATS.into_iter().filter(|model| !model.starts_with("ollama")) {
        let service = StandIn::start(|asked| match asked.number {
            0 => reply_to(
                asked,
                "Final answer: e4",
                ["length", "max_tokens", "MAX_TOKENS", "max_output_tokens"],
            ),
            1 => reply_to(asked, "No.", ["content_filter", "refusal", "SAFETY", "content_filter"]),
            _ => reply_to(asked, " ", DONE),
        });
        let server = Server::with_env(&variables(&service));
        let (game, tries) = tries(&server, &format!("llm:{model},{PRICES}"));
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
    let counted_apart = costed(json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 1110}));
    let both_names = json!({"choices": [{"finish_reason": "stop", "message": {"content": "e4", "reasoning": null, "reasoning_content": "Hmm."}}]});
    for (provider, first, expected) in [
        ("gemini", blocked, json!({"verdict": "declined", "usage": {"input_tokens": 7}})),
        ("gemini", all_thought, json!({"verdict": "cut_off", "usage": {"output_tokens": 9}})),
        ("openai", refused, json!({"verdict": "declined", "reply": "No.", "usage": {"cost_usd": null}})),
        (
            "openai",
            counted_apart,
            json!({"usage": {"output_tokens": 1010, "reasoning_tokens": 1000, "cost_usd": 0.0102}}),
        ),
        (
            "openai",
            costed(json!({"prompt_tokens": 1, "cost_in_usd_ticks": 2_500_000_000_u64})),
            json!({"usage": {"cost_usd": 0.25}}),
        ),
        ("openai", both_names, json!({"thinking": "Hmm."})),
        ("openrouter", merged(saying("e4"), json!({"provider": "Groq"})), json!({"host": "Groq"})),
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
        ("openai", merged(saying(""), json!({"usage": {"prompt_tokens": 0, "completion_tokens": 0}})).into()),
        ("anthropic", error(529, "", json!({"type": "overloaded_error"}))),
        ("gemini", error(429, "", json!({"details": [{"retryDelay": "0.1s"}]}))),
        ("openrouter", error(402, "retry-after: 0\r\n", json!({"code": 402}))),
        ("openrouter", error(200, "", json!({"code": 502, "message": "upstream"}))),
        ("openrouter", json!({"choices": [{"finish_reason": "error", "message": {"content": "d4"}}]}).into()),
        ("ollama", Answer::Raw(503, "", "Loading model".into())),
    ] {
        let service = StandIn::start(move |asked| {
            if asked.number == 0 { trouble.clone() } else { reply_to(asked, "e4", DONE).into() }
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
        (
            "anthropic",
            400,
            json!({"message": "You have reached your specified API usage limits."}),
            "no credit",
        ),
        ("openrouter", 403, json!({"code": 403, "message": "Key limit exceeded"}), "no credit"),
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
    let provider = StandIn::start(|_| saying("?"));
    let other = StandIn::start(|_| saying("?"));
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
        ("rate llm:anthropic/any,tier=flex", "tier=flex is for"),
        ("rate llm:openai/any,context=9000", "context is for ollama"),
        ("rate llm:ollama/any,param.model=other", "cannot be set"),
        ("rate llm:ollama/any,param.stop=[oops]", "not JSON"),
        ("rate llm:ollama/any,price_in=1", "price_out"),
        ("rate llm:openai/any,base_url=localhost:8080", "http://"),
        ("rate llm:ollama/any,prompt_file=none.txt", "cannot be read"),
    ] {
        assert!(desk.refused(line).contains(words), "{}", desk.refused(line));
    }
}

#[test]
fn a_key_is_checked_for_nothing_or_with_a_model() {
    let desk = Desk::new();
    let service = StandIn::start(|asked| reply_to(asked, "chess", DONE));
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
