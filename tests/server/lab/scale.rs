//! Ratings under another Stockfish than the table's.

use serde_json::json;

use super::{Desk, number, printed};
use crate::harness::{ABSENT, has, items, script};

/// It gives each search ten times its nodes.
const STRONGER: &str = r#"PATH=$PATH:/usr/games
stdbuf -oL sed -E 's/(nodes [0-9]+)/\10/' | stockfish | stdbuf -oL sed 's/^id name .*/id name Tenfold 1/'"#;

#[test]
fn its_rungs_are_measured_once_and_a_known_player_keeps_its_rating() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "tenfold", STRONGER);
    let line = format!("rate jev:code-only --games 20 --stockfish {engine} --data-dir data --pgn games.pgn");
    let report = desk.json(&line);
    let ninth = items(&report["rungs"]).iter().find(|rung| rung["rung"] == 9).expect("games against rung 9");
    assert!(number(&ninth["elo"]) > 2150.0, "{ninth}");
    assert!(number(&report["elo_low"]) < 2134.0 && 2134.0 < number(&report["elo_high"]), "{report}");
    has(&desk.json("report games.pgn"), json!({"elo": report["elo"], "elo_low": report["elo_low"]}));
    assert!(printed(&mut desk.command("ladder --data-dir data")).contains("As Tenfold 1 plays them"));
    assert_eq!(items(&desk.json("runs --data-dir data")["runs"]).len(), 1);

    let again = desk.command(&line).output().expect("the binary");
    assert!(again.status.success() && !String::from_utf8_lossy(&again.stderr).contains("measuring"));
    let board = desk.json("leaderboard --data-dir data");
    let rung = items(&board["players"])
        .iter()
        .find(|row| row["player"] == "sparring:9, Tenfold 1")
        .expect("its rung");
    assert!(number(&rung["elo"]) > 2150.0, "{rung}");
}

#[test]
fn a_rating_says_where_it_stands_and_a_difference_does_not() {
    let desk = Desk::new();
    let text = printed(&mut desk.command("rate sparring:3 --margin 150"));
    assert!(
        text.contains("Level:    above ")
            && text.contains(", and below ")
            && text.contains("ladder itself is good to ±"),
        "{text}"
    );
    let sweep = desk.json("match sparring:8 sparring:0 --games 10");
    has(&sweep, json!({"wins": 10, "elo": null, "elo_high": null, "landmarks": ABSENT}));
    assert!(number(&sweep["elo_low"]) > 0.0);
}
