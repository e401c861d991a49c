//! The experiments and the impact report must tell a good judge from a lazy one.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::Mutex,
};

use serde_json::{Value, json};
use shakmaty::{CastlingMode, Chess, fen::Fen, san::SanPlus};

use super::{Desk, number};
use crate::{
    harness::{has, items, text},
    stand_in::{Answer, Asked, StandIn},
};

/// A judge that answers from Stockfish.
struct Oracle(Mutex<Child>);

impl Oracle {
    fn start() -> StandIn {
        let search = format!("{}:/usr/games", std::env::var("PATH").unwrap_or_default());
        let engine = Command::new("stockfish")
            .env("PATH", search)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let oracle = Self(engine.expect("Stockfish").into());
        StandIn::start(move |asked| oracle.answer(asked))
    }

    fn score(&self, fen: &str, san: &str) -> f64 {
        let position: Chess =
            fen.parse::<Fen>().expect("a FEN").into_position(CastlingMode::Standard).expect("a position");
        let played = san.parse::<SanPlus>().expect("SAN").san.to_move(&position).expect("a move");
        let mut engine = self.0.lock().expect("the engine");
        let question = format!(
            "position fen {fen}\ngo nodes 3000 searchmoves {}\n",
            played.to_uci(CastlingMode::Standard)
        );
        engine.stdin.as_mut().expect("a pipe").write_all(question.as_bytes()).expect("a question");
        let lines = BufReader::new(engine.stdout.as_mut().expect("a pipe")).lines().map_while(Result::ok);
        let score = |line: String| {
            let (unit, rest) = line.split_once(" score ")?.1.split_once(' ')?;
            let value: f64 = rest.split(' ').next()?.parse().ok()?;
            Some(if unit == "mate" { 1e6 / value } else { value })
        };
        lines.take_while(|line| !line.starts_with("bestmove")).filter_map(score).last().expect("a score")
    }

    fn answer(&self, asked: &Asked) -> Value {
        let state = &asked.json["state"];
        let mut reply = asked.first_options();
        let rate =
            |candidate: &Value| self.score(text(&state["position"]["fen"]), text(&candidate["move_san"]));
        let candidates = items(&state["candidates"]);
        let options = asked.options("best_move");
        let scores: Vec<_> = candidates.iter().map(rate).collect();
        let best = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).expect("a move");
        reply["answers"]["best_move"] = asked.choosing("best_move", &options[best]);
        for (candidate, score) in candidates.iter().zip(&scores) {
            for id in asked
                .questions()
                .keys()
                .filter(|id| id.starts_with(&format!("cand_{}_", text(&candidate["id"]))))
            {
                reply["answers"][id]["score"] = (3.0 / (1.0 + (scores[best] - score) / 30.0)).into();
            }
        }
        reply
    }
}

fn lazy() -> StandIn {
    StandIn::start(Asked::first_options)
}

#[test]
fn the_experiments_score_a_good_judge_high_and_a_lazy_one_at_chance() {
    let desk = Desk::new();
    let lazy = lazy();
    let [good, poor] =
        [&Oracle::start(), &lazy].map(|judge| desk.json_with("experiment --positions 40", &judge.as_judge()));
    has(&good, json!({"mock": false, "failed_requests": 0, "usage": {"requests": 320}}));
    assert_eq!(items(&good["results"]).len(), 9);
    for (good, poor) in items(&good["results"]).iter().zip(items(&poor["results"])) {
        let chance = number(&good["chance"]);
        let bar = if good["experiment"] == "agreement" { chance + 0.2 } else { 0.8 };
        assert!(
            good["positions"] == 40 && number(&good["score"]) > bar && number(&good["quiet_score"]) > chance,
            "{good}"
        );
        assert!((number(&poor["score"]) - chance).abs() < 0.16, "{poor}");
    }
    let gives_it_away = |asked: &Asked| {
        // The lists are diagrams and the opponent's captures, which may well give check.
        let facts = items(&asked.json["state"]["candidates"]).iter().filter_map(Value::as_object).flatten();
        let facts: Vec<_> = facts.filter(|(_, fact)| !fact.is_array()).collect();
        let moves = format!("{facts:?} {}", asked.json["questions"]["best_move"]);
        ["#", "+", "check", "epl"].iter().any(|clue| moves.contains(clue))
    };
    assert!(!lazy.asked().iter().any(gives_it_away));
}

#[test]
fn the_interval_of_a_share_of_few_positions_ends_at_zero_and_one() {
    let found = Desk::new().json("experiment --only prompt-shape --positions 4");
    let ends: Vec<_> = items(&found["results"])
        .iter()
        .flat_map(|measure| [&measure["low"], &measure["high"]])
        .filter_map(Value::as_f64)
        .collect();
    assert!(ends.contains(&0.0) && ends.iter().all(|end| (0.0..=1.0).contains(end)), "{found}");
}

#[test]
fn an_experiment_states_its_cost_first_and_a_mock_says_that_it_is_one() {
    let desk = Desk::new();
    let line = "experiment --only agreement --positions 4";
    assert!(text(&desk.json(line)["warning"]).contains("meaningless"));
    let refusing = StandIn::start(|_| Answer::Raw(401, "", "{}".into()));
    let output = desk.command(line).envs(refusing.as_judge()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        said.starts_with("This makes 4 requests")
            && said.contains("$0.000")
            && said.contains("TYPESAFE_API_KEY"),
        "{said}"
    );
    assert_eq!((output.status.code(), refusing.asked().len()), (Some(1), 1));
}

#[test]
fn the_impact_report_shows_a_gain_for_a_good_judge_and_a_loss_for_a_lazy_one() {
    let desk = Desk::new();
    let line = "match jev:balanced,depth=2,band=0,choice=1 jev:code-only,depth=2 --games 4 --max-plies 70";
    let [good, poor] = [Oracle::start(), lazy()].map(|judge| desk.json_with(line, &judge.as_judge()));
    assert!(good["conduct"]["b"]["impact"].is_null());
    let [good, poor] = [&good, &poor].map(|report| &report["conduct"]["a"]["impact"]);
    assert!(
        number(&good["mean_cost_high"]) < 0.0 && number(&good["better"]) > number(&good["worse"]),
        "{good}"
    );
    assert!(
        number(&poor["mean_cost_low"]) > 0.0 && number(&poor["worse"]) > number(&poor["better"]),
        "{poor}"
    );
    assert_eq!(number(&poor["input_tokens"]), 5000.0 * number(&poor["requests"]));
    assert!(poor["fallbacks"] == 0 && number(&poor["cost_usd"]) > 0.0);
}
