//! Data folders that an earlier release left.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Desk, printed};
use crate::{
    harness::{Server, eventually, has, items, text},
    llm::first_legal,
    stand_in::{KEY, StandIn},
};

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

/// A folder in which the commands of format 9 have played one run of each kind, and what each of them reported.
fn with_commands_runs() -> (Desk, Value) {
    const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-9-commands");
    let desk = Desk::new();
    printed(Command::new("cp").args(["-R", FOLDER]).arg(desk.0.path().join("data")));
    let recorded = fs::read(format!("{FOLDER}.json")).expect("the reports");
    (desk, serde_json::from_slice(&recorded).expect("JSON"))
}

#[track_caller]
fn assert_is_whole(desk: &Desk, recorded: &Value, data: &str) {
    let listed = desk.json(&format!("runs --data-dir {data}"))["runs"].take();
    assert_eq!(items(&listed).len(), 7, "{listed}");
    for run in recorded.as_object().expect("runs").values().filter(|run| run["games"].is_array()) {
        let exported =
            printed(&mut desk.command(&format!("export {} --data-dir {data}", text(&run["report"]["id"]))));
        let mut games: Vec<_> = exported
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).expect("JSON")["game"].take())
            .collect();
        games.dedup();
        assert_eq!(games, items(&run["games"]), "{}", run["line"]);
    }
}

#[test]
fn the_runs_of_commands_keep_their_ids_games_and_reports() {
    let (desk, recorded) = with_commands_runs();
    assert_is_whole(&desk, &recorded, "data");
    assert!(!desk.0.path().join("data/matches").exists());
    assert_eq!(desk.stored("data", "SELECT name FROM materials"), ["puzzles/v1/1/1"]);
    desk.json(&format!("runs restore {} --data-dir data", text(&recorded["removed"]["report"]["id"])));

    let server = Server::in_folder(desk.0, &[]);
    for (name, run) in recorded.as_object().expect("runs") {
        let report =
            server.api.get(&format!("/api/matches/{}", text(&run["report"]["id"]))).ok()["report"].take();
        for field in ["players", "games", "wins", "losses", "pentanomial", "endings", "solved", "conduct"] {
            if let Some(then) = run["report"].get(field) {
                has(&report[field], then.clone());
            }
        }
        assert!(!report.to_string().contains("hunter2"), "{name}: {report}");
    }
}

#[test]
fn a_paid_run_resumes_by_the_same_command_and_buys_no_move_twice() {
    let (desk, recorded) = with_commands_runs();
    let service = StandIn::start(first_legal);
    let line =
        text(&recorded["paid"]["line"]).replace("--budget 0.033", "--budget 1 --resume --data-dir data");
    let report = desk.json_with(&line, &[("OPENAI_BASE_URL", &service.url), ("OPENAI_API_KEY", KEY)]);
    let spent = json!({"moves": 24, "usage": {"requests": 24}});
    has(&report, json!({"id": recorded["paid"]["report"]["id"], "games": 4, "conduct": {"a": spent}}));
    let bought_before = &recorded["paid"]["report"]["conduct"]["a"]["usage"]["requests"];
    assert_eq!(json!(24 - service.asked().len()), *bought_before);
}

#[test]
fn a_run_with_a_book_file_goes_on_once_it_is_given_the_book() {
    let (desk, recorded) = with_commands_runs();
    let id = &recorded["book"]["report"]["id"];
    let resume = |games: u32| format!("runs resume {} --games {games} --data-dir data", text(id));
    assert!(desk.refused(&resume(4)).contains("--resume"));
    desk.write("book.pgn", "1. e4 e5 *\n\n1. d4 d5 *\n");
    let line = text(&recorded["book"]["line"]).replace("--games 2", "--games 4 --resume --data-dir data");
    has(&desk.json(&line), json!({"id": id, "games": 4}));
    has(&desk.json(&resume(6)), json!({"games": 6}));
}

#[test]
fn a_conversion_that_is_killed_is_finished_by_the_next_command() {
    for converted in [1, 4] {
        let (desk, recorded) = with_commands_runs();
        let mut child =
            desk.command("runs --data-dir data").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let locks = || fs::read_dir(desk.0.path().join("data/locks")).into_iter().flatten().count();
        eventually("some runs", || {
            (locks() >= converted || child.try_wait().unwrap().is_some()).then_some(())
        });
        child.kill().ok();
        child.wait().unwrap();
        assert_is_whole(&desk, &recorded, "data");
    }
}

#[test]
fn a_folder_that_an_older_program_has_open_is_left_as_it_is() {
    for held in ["data/matches/240a14786214/1/games.lock", "data/games.lock"] {
        let (desk, recorded) = with_commands_runs();
        let database = desk.0.path().join("data/games.sqlite");
        fs::copy(FIXTURE.replace("4-unfinished", "1"), &database).unwrap();
        let before = fs::read(&database).unwrap();
        let lock = fs::File::create(desk.0.path().join(held)).unwrap();
        lock.lock().unwrap();
        assert!(desk.refused("match sparring:0 sparring:1 --data-dir data").contains("older"));
        assert!(fs::read(&database).unwrap() == before && desk.0.path().join("data/matches").exists());
        lock.unlock().unwrap();
        assert_is_whole(&desk, &recorded, "data");
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_read_all_the_same() {
    let (desk, _) = with_commands_runs();
    let listed_read_only = || {
        let chmod = |mode| printed(Command::new("chmod").args(["-R", mode]).arg(desk.0.path().join("data")));
        chmod("a-w");
        // Root may write anything, unless it gives that up.
        let mut command = desk.command("runs --json --data-dir data");
        if rustix::process::geteuid().is_root() {
            let mut limited = Command::new("setpriv");
            limited.args(["--bounding-set=-dac_override", "--inh-caps=-dac_override"]);
            limited.arg(command.get_program()).args(command.get_args()).current_dir(desk.0.path());
            command = limited;
        }
        let listed: Value = serde_json::from_str(&printed(&mut command)).expect("JSON");
        chmod("u+w");
        listed
    };
    let unconverted = listed_read_only();
    assert!(desk.0.path().join("data/matches").exists());
    assert_eq!(unconverted, desk.json("runs --data-dir data"));
    assert_eq!(unconverted, listed_read_only());
}

#[test]
fn an_old_folder_is_imported_whole_and_stays_as_it_is() {
    let (desk, recorded) = with_commands_runs();
    desk.json("import data --data-dir new");
    assert_is_whole(&desk, &recorded, "new");
    assert!(!desk.0.path().join("data/games.sqlite").exists());
}
