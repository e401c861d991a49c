//! Rating several players, from where they are known to stand, and the table's view of the same games.

use serde_json::{Value, json};

use super::{Desk, commands::fake_engine, number, printed, row};
use crate::{
    harness::{has, items, script, text},
    llm::first_legal,
    stand_in::StandIn,
};

const ONE_PLY: &str = "jev:code-only,depth=1";

fn first_rung(desk: &Desk, file: &str) -> usize {
    super::tag(&desk.read(file), "LadderRung").parse().expect("a rung")
}

#[test]
fn the_table_agrees_with_a_rating_and_a_narrower_margin_adds_games() {
    let desk = Desk::new();
    let rating = desk.json(&format!("rate {ONE_PLY} --margin 140 --start 1500"));
    let agrees = |rating: &Value| {
        let board = desk.json("leaderboard");
        has(row(&board, ONE_PLY), json!({"rank": 1, "provisional": false, "games": rating["games"]}));
        for figure in ["elo", "elo_low", "elo_high"] {
            assert!((number(&row(&board, ONE_PLY)[figure]) - number(&rating[figure])).abs() < 1.0, "{board}");
        }
    };
    agrees(&rating);
    let tighter = desk.json(&format!("runs resume {} --margin 110", text(&rating["id"])));
    assert!(number(&tighter["elo_high"]) - number(&tighter["elo_low"]) <= 220.0, "{tighter}");
    assert!(tighter["id"] == rating["id"] && number(&tighter["games"]) > number(&rating["games"]));
    agrees(&tighter);

    desk.json(&format!("rate {ONE_PLY} --games 2 --seed 2 --pgn again.pgn"));
    let first = &desk.json("ladder")["rungs"][first_rung(&desk, "again.pgn")];
    assert!((number(&first["elo"]) - number(&tighter["elo"])).abs() < 150.0, "{first}");
    desk.json(&format!("rate {ONE_PLY} --games 2 --start 0 --pgn low.pgn"));
    assert_eq!(first_rung(&desk, "low.pgn"), 0);
}

#[test]
fn several_players_each_meet_rungs_near_their_own_level() {
    let desk = Desk::new();
    let ratings = desk.json("rate sparring:1 sparring:7 --margin 250")["ratings"].take();
    let ladder = desk.json("ladder");
    for (rating, rung) in items(&ratings).iter().zip([1, 7]) {
        assert!((number(&rating["elo"]) - number(&ladder["rungs"][rung]["elo"])).abs() < 300.0, "{rating}");
        has(rating, json!({"players": {"a": format!("sparring:{rung}")}, "provisional": false}));
    }
    assert_eq!(items(&ratings).len(), 2);
}

#[test]
fn the_games_of_a_run_that_its_budget_stopped_count() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let model = |name| {
        format!("llm:openai/m,base_url={},prompt=legal,price_in=1,price_out=10,name={name}", service.url)
    };
    let line = format!("rate {} {} --budget 0.5 --json", model("A"), model("B"));
    let output = desk.command(&line).output().expect("the binary");
    let stopped: Value = serde_json::from_slice(&output.stdout).expect("JSON");
    assert!(text(&stopped["ratings"][0]["stopped"]).contains("budget") && service.asked().len() < 260);

    let board = desk.json("leaderboard");
    for (rating, name) in items(&stopped["ratings"]).iter().zip(["A", "B"]) {
        has(row(&board, name), json!({"games": rating["games"], "provisional": true}));
    }
    let table = printed(&mut desk.command("leaderboard"));
    assert!(table.contains("not finished yet") && table.contains("computer-chess runs resume "), "{table}");
}

#[test]
fn players_that_have_only_ceilings_are_not_said_to_be_above_one_another() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "crasher", &fake_engine("exit"));
    let one = format!("uci:{engine},depth=1,name=one");
    let other = format!("uci:{engine},depth=2,name=other");
    desk.json(&format!("rate {one} --games 2"));
    desk.json(&format!("rate {other} --games 12"));
    let board = desk.json("leaderboard");
    for name in ["one", "other"] {
        has(row(&board, name), json!({"elo_low": null, "above_next": null}));
    }
}

#[test]
fn provisional_ratings_have_no_place_in_their_runs_table() {
    let line = format!("rate {ONE_PLY},name=one sparring:2,name=two --games 2");
    let table = printed(&mut Desk::new().command(&line));
    assert!(table.contains("\n   one "), "{table}");
}

#[test]
fn each_exported_move_of_a_rating_names_its_games_rung() {
    let desk = Desk::new();
    let report = desk.json(&format!("rate {ONE_PLY} --games 2 --start 0"));
    let export = printed(&mut desk.command(&format!("export {}", text(&report["id"]))));
    let rows: Vec<Value> = export.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(rows.len() > 16 && rows.iter().all(|row| row["rung"] == report["rungs"][0]["rung"]), "{report}");
}

#[test]
fn a_rating_says_when_its_games_run_out_before_its_margin() {
    let desk = Desk::new();
    for (terms, is_missed) in [("--games 2 --margin 50", true), ("--games 2", false)] {
        let said = desk.command(&format!("rate {ONE_PLY} {terms}")).output().unwrap().stderr;
        assert_eq!(String::from_utf8_lossy(&said).contains("without reaching ±50"), is_missed);
    }
}
