//! Where a run's games begin.

use std::collections::HashSet;

use serde_json::json;

use super::{Desk, tag};
use crate::harness::has;

#[test]
fn a_new_run_plays_named_openings_and_none_repeats() {
    let desk = Desk::new();
    desk.json("match sparring:0 sparring:1 --games 240 --max-plies 14 --pgn games.pgn");
    let pgn = desk.read("games.pgn");
    let names: HashSet<_> = pgn.split("[Event ").skip(1).map(|game| tag(game, "Opening")).collect();
    assert!(names.len() > 100 && names.contains("Ruy Lopez, Berlin Defence") && !names.contains(""));
}

#[test]
fn the_start_and_a_file_of_that_name_are_books() {
    let desk = Desk::new();
    let line = "match sparring:0 sparring:1 --games 2 --max-plies 2 --book start --pgn games.pgn";
    has(&desk.json(line), json!({"conduct": {"a": {"moves": 2}}}));
    assert_eq!(tag(&desk.read("games.pgn"), "FEN"), "");
    desk.write("start", "4k3/8/8/8/8/8/8/R3K3 w - -");
    desk.json(line);
    assert!(tag(&desk.read("games.pgn"), "FEN").starts_with("4k3"));
}
