//! `report`, on PGN as other tools write it.

use serde_json::json;

use super::{Desk, number};
use crate::harness::{has, items, text};

fn game(round: &str, white: &str, black: &str, result: &str) -> String {
    format!(
        "[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n1. e4 {{+0.3/9}} e5 {result}\n\n"
    )
}

#[test]
fn games_pair_by_round_whatever_order_they_finished_in() {
    let desk = Desk::new();
    let games = [
        ("1", "New", "Old", "1-0"),
        ("2", "Old", "New", "1-0"),
        ("1", "Old", "New", "0-1"),
        ("2", "New", "Old", "1/2-1/2"),
    ];
    let pgn = games.map(|(round, white, black, result)| game(round, white, black, result)).concat();
    desk.write("plain.pgn", &pgn);
    let report = desk.json("report plain.pgn");
    has(
        &report,
        json!({"players": {"a": "New"}, "wins": 2, "draws": 1, "losses": 1, "pentanomial": [0, 1, 0, 0, 1]}),
    );
    assert!((number(&report["elo"]) - 88.7).abs() < 0.1);
    has(&desk.json("report plain.pgn --player old"), json!({"wins": 1, "pentanomial": [1, 0, 0, 1, 0]}));

    for line_end in ["\r\n", "\r"] {
        desk.write("saved.pgn", format!("\u{feff}{}", pgn.replace('\n', line_end)));
        assert_eq!(desk.json("report saved.pgn"), report);
    }
}

#[test]
fn games_with_a_round_each_pair_in_order_and_unpaired_ones_count_singly() {
    let desk = Desk::new();
    desk.write("paired.pgn", game("1", "X", "Y", "1-0") + &game("2", "Y", "X", "1-0"));
    has(&desk.json("report paired.pgn"), json!({"basis": "pairs", "pentanomial": [0, 0, 1, 0, 0]}));
    desk.write("single.pgn", ["1-0", "1-0", "0-1", "1-0"].map(|result| game("?", "X", "Y", result)).concat());
    let report = desk.json("report single.pgn");
    assert!(report["basis"] == "games" && (number(&report["elo"]) - 190.8).abs() < 0.1, "{report}");
}

#[test]
fn what_is_skipped_is_named() {
    let desk = Desk::new();
    let faulty = [
        (game("1", "X", "Y", "*"), "unfinished"),
        (game("2", "X", "Z", "1-0"), "not this match's two players"),
        (game("3", "X", "X", "1-0"), "cannot be told apart"),
        (game("4", "?", "Y", "1-0"), "does not name both"),
        (game("5", "X", "Y", "1-0").replace("e5 1-0", "e5 0-1"), "moves end in 0-1"),
        (game("6", "X", "Y", "1-0").replace("}", ""), "cannot be read"),
    ];
    desk.write(
        "games.pgn",
        game("0", "X", "Y", "1-0") + &faulty.iter().map(|(pgn, _)| pgn.as_str()).collect::<String>(),
    );
    let report = desk.json("report games.pgn");
    has(&report, json!({"games": 1, "skipped_games": faulty.len()}));
    for (number, (skip, (_, reason))) in (2..).zip(items(&report["skipped"]).iter().zip(faulty)) {
        assert!(skip["game"] == number && text(&skip["reason"]).contains(reason), "{skip}");
    }
    desk.write("empty.pgn", "");
    assert!(desk.refused("report empty.pgn").contains("no finished game"));
    assert!(desk.refused("report missing.pgn").contains("cannot read missing.pgn"));
}
