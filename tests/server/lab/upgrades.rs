//! Runs that an earlier release began.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Desk;
use crate::harness::{Server, eventually, has};

/// The release of format 4 was killed a few games into this match.
const UNFINISHED: &str = "match sparring:5 sparring:4 --games 40";
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-4-unfinished.sqlite");

/// What that release reports when it is left alone.
fn undisturbed() -> Value {
    json!({"wins": 23, "draws": 8, "losses": 9, "pentanomial": [2, 2, 3, 6, 7], "conduct": {"a": {"moves": 2081}, "b": {"moves": 2075}}})
}

fn put_fixture_in(folder: &Path) {
    fs::create_dir_all(folder).expect("a folder");
    fs::copy(FIXTURE, folder.join("games.sqlite")).expect("the fixture");
}

#[test]
fn a_command_finishes_it_to_the_same_result() {
    let desk = Desk::new();
    put_fixture_in(&desk.0.path().join("data/matches/883e3ed75823/1"));
    let listed = desk.json("runs --data-dir data")["runs"][0].take();
    has(&listed, json!({"status": "running", "live": false, "planned_games": 40}));
    let report = desk.json(&format!("{UNFINISHED} --resume --data-dir data"));
    has(&report, undisturbed());
    assert_eq!(report["id"], listed["id"]);
}

#[test]
fn a_server_finishes_it_to_the_same_result() {
    let folder = TempDir::new().unwrap();
    put_fixture_in(&folder.path().join("data"));
    let server = Server::in_folder(folder, &[]);
    let view = || server.api.get("/api/matches").ok()["matches"][0].take();
    has(
        &eventually("the end", || Some(view()).filter(|view| view["status"] != "running"))["report"],
        undisturbed(),
    );
}
