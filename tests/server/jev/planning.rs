//! The strategist.

use serde_json::{Value, json};

use super::{chosen, first_judgement, last_judgement, mentions, opened};
use crate::{
    harness::{ABSENT, Server, has, items, merged},
    stand_in::{KEY, StandIn, planning},
};

/// The judge is the mock.
fn planned_by(plan: Value) -> (StandIn, Server) {
    let plan =
        merged(json!({"plan": "develop", "review_after_plies": 16, "commentary": "Pieces out."}), plan);
    let planner = StandIn::start(move |_| planning(&plan));
    let server = Server::with_env(&planner.as_planner());
    (planner, server)
}

#[test]
fn a_plan_shifts_weights_within_bounds_and_routes_the_questions() {
    let (planner, server) = planned_by(json!({
        "weight_deltas": {"activity": 0.9, "kingSafety": -0.2, "pawnStructure": 0.2}, "ask_jev": ["safety", "luck"],
        "targets": ["E5", "e5", "z9", "d4", "c4", "b4"], "risk": "reckless",
    }));
    let game = opened(&server, json!({"strategy": "strategist"}));
    let judgement = last_judgement(&game);
    let weights = json!({"search": 0.3, "activity": 0.35, "kingSafety": 0.0, "pawnStructure": ABSENT});
    let plan = json!({"id": "develop", "mock": false, "targets": ["e5", "d4", "c4"], "risk": "balanced", "trigger": "no-plan"});
    has(
        &judgement,
        json!({"weights": weights, "plan": plan, "usage": {"questions": 4 + 12, "output_tokens": 400, "cost_usd": 0.0013}}),
    );
    mentions(&judgement["notes"], "pawnStructure was dropped");

    let asked = &planner.asked()[0];
    assert_eq!(
        (asked.path.as_str(), asked.headers["x-goog-api-key"].as_str()),
        ("/v1beta/models/gemini-3.5-flash-lite:streamGenerateContent?alt=sse", KEY)
    );
    let config = json!({"responseMimeType": "application/json", "responseJsonSchema": {"type": "object"}, "thinkingConfig": {"thinkingLevel": "MEDIUM"}});
    has(&asked.json["generationConfig"], config);

    game.play("a6");
    let next = last_judgement(&game);
    let departures =
        [&judgement, &next].iter().filter(|judgement| chosen(judgement)["search_rank"] != 1).count();
    let tally = json!({"moves": 2, "moves_under_plan": 2, "reviews": 1, "departures": departures});
    has(&next, json!({"weights": weights, "usage": {"cost_usd": 0.0}, "plan": {"tally": tally}}));

    let routed = first_judgement(&server, json!({"strategy": "strategist-routing"}));
    has(&routed, json!({"weights": {"activity": 0.1}, "usage": {"questions": 4 + 12}}));
}

#[test]
fn each_trigger_asks_for_its_own_depth_of_thought() {
    // Nothing that White can play gets in the way of Black's replies.
    let cases = [
        ("plan-expired", "LOW", json!({"review_after_plies": 2}), "7k/6pp/8/8/8/8/PP6/K7", "h6"),
        ("plan-broken", "HIGH", json!({"targets": ["h6"]}), "7k/6pp/8/8/8/8/PP6/K7", "h6"),
        ("phase-change", "MEDIUM", json!({}), "rr4kB/6p1/6P1/8/8/8/PP6/K5N1", "Kxh8"),
        ("eval-swing", "HIGH", json!({}), "7k/6pp/8/8/8/8/PP5p/K7", "h6 h1=B"),
    ];
    for (trigger, thinking, plan, board, replies) in cases {
        let (planner, server) = planned_by(plan);
        let game = opened(&server, json!({"strategy": "strategist", "fen": format!("{board} w - - 0 30")}));
        game.play(replies);
        assert_eq!(last_judgement(&game)["plan"]["trigger"], trigger);
        assert_eq!(planner.asked()[1].json["generationConfig"]["thinkingConfig"]["thinkingLevel"], thinking);
    }
}

#[test]
fn an_undo_takes_the_plan_back() {
    let (_planner, server) = planned_by(json!({"targets": ["a6"]}));
    let game = opened(&server, json!({"strategy": "strategist"}));
    game.play("a6");
    game.post("/undo", json!({"player": "black"})).ok();
    game.play("h6");
    assert_eq!(items(&game.get("/moves").ok()["moves"]).len(), 3);
    has(
        &last_judgement(&game)["plan"],
        json!({"trigger": "no-plan", "made_at_ply": 1, "tally": {"reviews": 1}}),
    );
    assert_eq!(
        game.state()["jev"]["white"]["usage"]["cost_usd"],
        0.0026,
        "what was taken back was still paid for"
    );
}
