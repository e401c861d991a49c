//! Whatever a service does, the move is legal and the record says what happened.

use std::{fs, thread};

use serde_json::{Value, json};

use super::{chosen, first_judgement, mentions, opened};
use crate::{
    harness::{ABSENT, Server, has},
    stand_in::{Answer, Asked, KEY, StandIn, planning},
};

const AT_ONCE: &str = "retry-after-ms: 1\r\nretry-after: 600\r\n";

fn refusal(status: u16, body: Value) -> Answer {
    Answer::Raw(status, AT_ONCE, body.to_string())
}

/// Each row is what the service always answers, how often it is tried, and what the record must say.
fn each_row(rows: Vec<(Answer, usize, &str)>, check: impl Fn(&StandIn) -> Value + Sync) {
    thread::scope(|scope| {
        for (answer, attempts, cause) in rows {
            let check = &check;
            scope.spawn(move || {
                let service = StandIn::start(move |_| answer.clone());
                mentions(&check(&service)["errors"], cause);
                assert_eq!(service.asked().len(), attempts, "{cause}");
            });
        }
    });
}

#[test]
fn every_failure_of_the_judge_ends_in_the_search_s_move() {
    let rows = vec![
        (
            refusal(400, json!({"detail": {"error_type": "max_tokens_exceeded"}})),
            1,
            "400 max_tokens_exceeded",
        ),
        (
            refusal(400, json!({"detail": {"error_type": "api_usage_error", "message": "no such model"}})),
            1,
            "no such model",
        ),
        (refusal(400, json!({"detail": "too many options"})), 1, "too many options"),
        (refusal(401, json!({"error": {"message": format!("bad key {KEY}")}})), 1, "bad key [key]"),
        (refusal(403, json!({})), 1, "TYPESAFE_API_KEY"),
        (
            refusal(422, json!({"detail": [{"loc": ["body", "questions", 0], "msg": "is empty"}]})),
            1,
            "body.questions.0: is empty",
        ),
        (refusal(429, json!({"error": "slow down"})), 3, "429 slow down (tried 3 times)"),
        (refusal(529, json!({"message": "overloaded"})), 3, "overloaded"),
        (refusal(408, json!(null)), 3, "408"),
        (Answer::Raw(502, "", "<html>Bad gateway</html>".into()), 3, "Bad gateway"),
        (Answer::Raw(429, "retry-after: 600\r\n", String::new()), 1, "no time was left"),
        (
            Answer::Raw(503, "retry-after: Fri, 01 Jan 2100 00:00:00 GMT\r\n", String::new()),
            1,
            "no time was left",
        ),
        (Answer::Raw(307, "location: /elsewhere\r\n", String::new()), 1, "307"),
        (Answer::HangUp, 3, "connection failed"),
        (Answer::Raw(200, "", "I would rather not.".into()), 1, "not a JSON object"),
        (Answer::Raw(200, "", " ".repeat(3 << 20)), 1, "larger than"),
        (json!({"answers": [1, 2]}).into(), 1, "64 of its answers"),
        (
            json!({"answers": {"best_move": {"choice": "c99 Ke9"}}, "usage": {"input_tokens": -5}}).into(),
            1,
            "not on offer",
        ),
    ];
    each_row(rows, |judge| {
        let server = Server::with_env(&judge.as_judge());
        let judgement = first_judgement(&server, json!({}));
        has(&judgement, json!({"fallback": true, "mock": false}));
        mentions(&judgement["notes"], "Fallback");
        assert_eq!(chosen(&judgement)["search_rank"], 1);
        let stored = fs::read_dir(server.folder.path().join("data"))
            .unwrap()
            .map(|file| fs::read(file.unwrap().path()).unwrap());
        assert!(
            !(String::from_utf8_lossy(&stored.flatten().collect::<Vec<_>>()).into_owned() + &server.log())
                .contains(KEY)
        );
        judgement
    });
}

#[test]
fn every_failure_of_the_planner_leaves_the_base_preset() {
    let error = |status: u16, name: &str, details: Value| {
        Answer::Raw(
            status,
            "",
            json!({"error": {"code": status, "message": "said so", "status": name, "details": details}})
                .to_string(),
        )
    };
    let daily = json!([{"violations": [{"quotaId": "RequestsPerDay"}]}, {"retryDelay": "0.01s"}]);
    let cut_off = json!({"candidates": [{"finishReason": "MAX_TOKENS"}], "usageMetadata": {"promptTokenCount": 7, "thoughtsTokenCount": 900}});
    let rows = vec![
        (error(400, "INVALID_ARGUMENT", json!([{"reason": "API_KEY_INVALID"}])), 1, "refused the key"),
        (error(400, "FAILED_PRECONDITION", json!([])), 1, "400 said so"),
        (error(404, "NOT_FOUND", json!([])), 1, "404 said so"),
        (error(429, "RESOURCE_EXHAUSTED", json!([{"retryDelay": "45.8s"}])), 1, "planner: "),
        (error(503, "UNAVAILABLE", json!([{"retryDelay": "45.8s"}])), 1, "planner: "),
        (error(429, "RESOURCE_EXHAUSTED", daily), 1, "no credit or quota"),
        (json!({"promptFeedback": {"blockReason": "SAFETY"}}).into(), 1, "no whole JSON object"),
        (cut_off.into(), 1, "no whole JSON object"),
        (planning(&json!({"plan": "win"})).into(), 1, "is not a plan"),
    ];
    each_row(rows, |planner| {
        let judgement =
            first_judgement(&Server::with_env(&planner.as_planner()), json!({"strategy": "strategist"}));
        has(&judgement, json!({"plan": null, "fallback": false, "usage": {"questions": 64}}));
        mentions(&judgement["notes"], "base preset played");
        judgement
    });
}

#[test]
fn a_planner_that_fails_for_a_moment_is_asked_again() {
    let planner = StandIn::start(|asked| match asked.number {
        0 => Answer::Raw(503, "", "busy".into()),
        _ => planning(&json!({"plan": "develop"})).into(),
    });
    let judgement =
        first_judgement(&Server::with_env(&planner.as_planner()), json!({"strategy": "strategist"}));
    has(&judgement, json!({"plan": {"id": "develop"}, "errors": []}));
}

#[test]
fn a_request_that_times_out_is_sent_again() {
    let judge =
        StandIn::start(
            |asked| if asked.number == 0 { Answer::Silence } else { asked.first_options().into() },
        );
    has(
        &first_judgement(&Server::with_env(&judge.as_judge()), json!({})),
        json!({"errors": [], "fallback": false}),
    );
    assert_eq!(judge.asked().len(), 2);
}

#[test]
fn silent_services_do_not_cost_the_game_on_time() {
    let service = StandIn::start(|_| Answer::Silence);
    let server = Server::with_env(&[service.as_judge(), service.as_planner()].concat());
    let game = opened(&server, json!({"strategy": "strategist", "clock": {"initial": 8}}));
    assert_eq!(game.play("Nf6 Ng8")["last_move"]["ply"], 5);
    mentions(&super::last_judgement(&game)["errors"], "judge: no answer came before the move's deadline");
}

#[test]
fn bad_numbers_are_left_out_and_the_rest_counts() {
    let judge = StandIn::start(|asked: &Asked| {
        let mut reply = asked.first_options();
        reply["answers"]["best_move"]["choice"] = "c1 Qxz9".into();
        reply["answers"]["cand_c1_quality"]["score"] = 7.into();
        reply["answers"]["cand_c1_safety"]["score"] = "high".into();
        reply
    });
    let judgement = first_judgement(&Server::with_env(&judge.as_judge()), json!({}));
    mentions(&judgement["errors"], "its likeliest real option counts");
    mentions(&judgement["errors"], "2 of its answers");
    has(&judgement, json!({"fallback": false}));
    has(
        chosen(&judgement),
        json!({"choice_probability": 1.0, "dimensions": {"quality": ABSENT, "safety": ABSENT, "activity": 0.5}}),
    );
}
