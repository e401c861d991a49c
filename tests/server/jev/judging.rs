//! What the judge is asked, and what its answers do.

use serde_json::{Value, json};

use super::{MATE_IN_ONE, chosen, first_judgement, mentions, opened};
use crate::{
    harness::{ABSENT, Server, has, items, text},
    stand_in::{Asked, KEY, StandIn},
};

fn judged_by(answer: impl Fn(&Asked) -> Value + Send + Sync + 'static) -> (StandIn, Server) {
    let judge = StandIn::start(answer);
    let server = Server::with_env(&judge.as_judge());
    (judge, server)
}

#[test]
fn balanced_sends_one_blind_request_of_64_questions() {
    let (judge, server) = judged_by(Asked::first_options);
    assert_eq!(server.api.get("/api/health").ok()["judge"], "live");
    let judgement = first_judgement(&server, json!({}));
    let [asked] = &judge.asked()[..] else { panic!("{:?}", judge.asked()) };
    assert_eq!((asked.path.as_str(), asked.questions().len()), ("/v1/systemone", 64));
    assert_eq!(
        (&asked.headers["authorization"], text(&asked.json["model"])),
        (&format!("Bearer {KEY}"), "jev-latest")
    );
    for candidate in items(&asked.json["state"]["candidates"]) {
        let question = &asked.questions()[&format!("cand_{}_safety", text(&candidate["id"]))];
        assert!(
            text(&question["instructions"]).contains(text(&candidate["move_san"])),
            "the judge sees no ids"
        );
        assert_eq!((text(&question["type"]), items(&question["criteria"]).len()), ("score", 4));
    }
    assert!(!asked.text.contains("centipawn") && !asked.text.contains("opponent_captures"));

    let usage = json!({"requests": 1, "questions": 64, "input_tokens": 5000, "cost_usd": 0.00021});
    let read = json!({"standing": "white", "phase": "opening", "plan": "attack_king"});
    has(
        &judgement,
        json!({"mock": false, "model": "jev-1.14.0", "errors": [], "usage": usage, "read": read}),
    );
    // Every dimension is 0.5, and so is the best move's search signal. A choice of zero keeps its weight.
    let best = &judgement["candidates"][0];
    assert_eq!(best["composite"], if best["choice_probability"] == 1.0 { 0.575 } else { 0.425 });
}

#[test]
fn a_judge_that_takes_the_first_option_finds_a_mate_only_by_chance() {
    const GAMES: usize = 120;
    let (judge, server) = judged_by(Asked::first_options);
    let only_choice = json!({"search": 0, "choice": 1, "quality": 0, "safety": 0, "activity": 0, "kingPressure": 0, "kingSafety": 0});
    for preset in ["pure-jev", "balanced"] {
        let mates = |&seed: &usize| {
            let options =
                json!({"strategy": preset, "white_weights": only_choice, "fen": MATE_IN_ONE, "seed": seed});
            opened(&server, options).state()["status"] == "checkmate"
        };
        let found = (0..GAMES).filter(mates).count() as f64;
        let chance = GAMES as f64 / judge.asked().last().unwrap().options("best_move").len() as f64;
        assert!((found - chance).abs() <= 2.0 * chance.sqrt(), "{preset}: {found} mates, {chance} by chance");
    }
}

#[test]
fn losing_moves_stay_off_the_shortlist_and_a_forced_move_asks_nothing() {
    let (judge, server) = judged_by(Asked::first_options);
    let forced = first_judgement(&server, json!({"fen": "k7/8/8/8/8/8/1q5P/K7 w - - 0 1"}));
    mentions(&forced["notes"], "only one legal move");
    assert_eq!(judge.asked().len(), 0);
    // Black threatens mate on e1, and only a few moves meet it.
    let threatened = first_judgement(&server, json!({"fen": "4r1k1/5ppp/8/8/8/8/PPP2PPP/6K1 w - - 0 1"}));
    mentions(&threatened["notes"], "losing by force");
    let shortlist = items(&threatened["candidates"]);
    assert!(
        shortlist.len() > 1
            && shortlist.iter().all(|candidate| "fgh".contains(&text(&candidate["uci"])[..1])),
        "{shortlist:?}"
    );
}

#[test]
fn the_switches_show_more_the_gate_drops_answers_and_audits_count() {
    let (judge, server) = judged_by(Asked::first_options);
    let options =
        json!({"search_hints": true, "capture_evidence": true, "audit_signals": true, "min_confidence": 0.7});
    let judgement = first_judgement(&server, json!({"white_judge": options}));
    let asked = &judge.asked()[0];
    assert!(
        asked.text.contains("code_search_hint_centipawns")
            && asked.text.contains("opponent_captures_available")
    );
    assert_eq!(asked.questions().len(), 64 + 12 * 4);
    mentions(&judgement["notes"], "confidence below 0.7: 60 of");
    let best = &judgement["candidates"][0];
    assert_eq!((&best["dimensions"], &best["audit"]), (&json!({}), &json!(0.9)));
    let expected = (0.3 * 0.5 + 0.15 * best["choice_probability"].as_f64().unwrap() + 0.2 * 0.9) / 0.65;
    assert!((best["composite"].as_f64().unwrap() - expected).abs() < 1e-4);
}

#[test]
fn a_vetoed_move_leaves_the_pool() {
    for (vetoes, requests) in [(1, 4), (9, 8)] {
        let (judge, server) = judged_by(move |asked| {
            let mut reply = asked.first_options();
            reply["answers"]["audit_hangs_material"] =
                json!({"type": "noul", "noul": if asked.number < 2 * vetoes { 0.5 } else { 0.49 }});
            reply["answers"]["audit_opponent_forcing"] = json!({"type": "noul", "noul": 1});
            reply
        });
        let judgement = first_judgement(&server, json!({"strategy": "jev-verify"}));
        let asked = judge.asked();
        assert_eq!((asked.len(), asked[0].questions().len(), asked[2].questions().len()), (requests, 4, 1));
        assert_eq!(asked[2].options("best_move"), asked[0].options("best_move")[1..]);
        assert_ne!(chosen(&judgement)["san"], asked[1].json["state"]["nomination"]["move_san"]);
        assert_eq!(judgement["fallback"], vetoes > 3);
    }
}

#[test]
fn a_draw_is_taken_from_an_even_probability() {
    let (_judge, server) = judged_by(
        |asked| json!({"answers": {"accept_draw": {"type": "noul", "noul": ([json!(0.49), json!("yes"), json!(0.5)][asked.number])}}}),
    );
    let offer = || {
        server
            .main_game(json!({"black": "jev"}))
            .post("/draw", json!({"player": "white", "action": "offer"}))
            .ok()
    };
    has(
        &offer(),
        json!({"answer": "decline", "probability": 0.49, "state": {"draw_answer": {"by": "black"}}}),
    );
    let unanswered = offer();
    has(&unanswered, json!({"answer": "decline", "probability": ABSENT}));
    mentions(&unanswered["state"]["draw_answer"]["verdict"]["error"], "accept_draw");
    has(&offer(), json!({"answer": "accept", "probability": 0.5, "state": {"status": "draw_agreed"}}));
}
