//! One table for all the runs of a data folder.

use std::fs;

use serde_json::{Value, json};

use super::{Desk, agents::Entered, number, printed};
use crate::harness::{Server, has, items, text};

fn row<'a>(board: &'a Value, name: &str) -> &'a Value {
    items(&board["players"])
        .iter()
        .find(|row| row["player"] == name)
        .unwrap_or_else(|| panic!("no {name} in {board}"))
}

#[test]
fn it_joins_a_servers_runs_and_the_commands_by_identity() {
    let server = Server::start();
    let entered = Entered::new(&server, json!({"a": "agent,name=Quitter"}));
    (0..2).for_each(|_| entered.resign(&server));
    entered.report(&server);
    Entered::new(&server, json!({"a": "agent,name=Unfinished"})).resign(&server);
    let (desk, data) = (Desk::new(), server.data_dir_flag());
    let run = |line: &str| desk.json(&format!("{line} {data}"));
    run("match jev:code-only,depth=1,name=Old sparring:7 --games 6");
    run("match jev:code-only,depth=1,name=Old sparring:7 --games 6");
    let bad = run("match jev:code-only,depth=1,name==New sparring:8 --games 4 --seed 2");
    run("match jev:balanced,depth=1 gnuchess:0 --games 2 --max-plies 12");

    let board = server.api.get("/api/leaderboard").ok();
    assert_eq!(board, run("leaderboard"));
    has(&board, json!({"games": 14, "repeated_games": 6, "runs": 4}));
    has(row(&board, "=New"), json!({"group": 0, "games": 10, "legal_share": 1.0, "cost_per_game": null}));
    has(row(&board, "Quitter"), json!({"group": 0, "losses": 2, "elo_low": null}));
    has(row(&board, "jev:balanced,depth=1"), json!({"group": 1, "mock": true, "landmarks": null}));
    assert!(!board.to_string().contains("Unfinished"));
    assert!(printed(&mut desk.command(&format!("leaderboard --csv {data}"))).contains("\n'=New,0,"));

    let moved = run("leaderboard --anchor sparring:7=1000");
    let gap = number(&row(&board, "=New")["elo"]) - number(&row(&moved, "=New")["elo"]);
    assert!((gap - 472.0).abs() < 0.2, "{gap}");
    has(row(&run("leaderboard --anchor gnuchess:0=800"), "gnuchess:0"), json!({"group": 0, "elo": 800.0}));
    assert!(desk.refused(&format!("leaderboard --anchor nobody=1 {data}")).contains("is called \"nobody\""));

    run(&format!("runs remove {}", text(&bad["id"])));
    run(&format!("runs remove {}", entered.path.rsplit('/').next().expect("an id")));
    let board = server.api.get("/api/leaderboard").ok();
    assert_eq!((&board["games"], &row(&board, "Old")["games"]), (&json!(8), &json!(6)));
    server.api.get(&entered.path).refused(404, "no_match");
    assert_ne!(
        run("match jev:code-only,depth=1,name==New sparring:8 --games 4 --seed 2 --resume")["id"],
        bad["id"]
    );
}

#[test]
fn it_reads_folders_of_every_format_and_names_one_that_it_cannot() {
    let desk = Desk::new();
    let put = |name: &str, bytes: Vec<u8>| {
        fs::create_dir_all(desk.0.path().join(format!("data/matches/{name}/1"))).expect("a folder");
        desk.write(&format!("data/matches/{name}/1/games.sqlite"), bytes);
    };
    for format in 1..=9 {
        put(
            &format.to_string(),
            fs::read(format!("{}/tests/fixtures/format-{format}.sqlite", env!("CARGO_MANIFEST_DIR")))
                .expect("a fixture"),
        );
    }
    put("damaged", vec![7; 4096]);
    let conversion = desk.command("runs --data-dir data").output().expect("the binary");
    assert!(String::from_utf8_lossy(&conversion.stderr).contains("matches/damaged/1/games.sqlite"));
    assert_eq!(desk.read("data/before-format-10/matches/damaged/1/games.sqlite").len(), 4096);
    let board = desk.json("leaderboard --data-dir data --html site");
    assert!(
        board.to_string().contains("of unknown version")
            && board.to_string().contains("answering as stand-in-50"),
        "{board}"
    );
    for run in items(&desk.json("runs --data-dir data")["runs"]).iter().filter(|run| run["games"] != 0) {
        assert!(
            printed(&mut desk.command(&format!("export {} --data-dir data", text(&run["id"]))))
                .contains("\"ply\":1,")
        );
    }
}

#[test]
fn a_site_replaces_only_a_site() {
    let desk = Desk::new();
    let run = desk.json("match sparring:0 sparring:1 --games 2 --max-plies 10");
    desk.write("index.html", "mine");
    assert!(desk.refused("leaderboard --html .").contains("not ours"));
    assert_eq!(desk.read("index.html"), "mine");
    desk.json("leaderboard --html site");
    assert!(desk.read("site/games/1.html").contains("data-fen"));
    desk.json(&format!("runs remove {}", text(&run["id"])));
    desk.json("leaderboard --html site");
    assert_eq!(desk.read("site/games/1.html"), "");
}

#[test]
fn a_site_that_cannot_be_written_whole_leaves_the_old_one() {
    let desk = Desk::new();
    desk.json("match sparring:0 sparring:1 --games 2 --data-dir data");
    desk.json("leaderboard --html site --data-dir data");
    let before = ["site/index.html", "site/games/1.html"].map(|file| desk.read(file));

    // No file may grow past 32 KiB, which is less than the site's style sheet.
    let script = format!(
        "trap '' XFSZ; ulimit -f 64; exec {} leaderboard --html site --data-dir data",
        env!("CARGO_BIN_EXE_computer-chess")
    );
    let output =
        std::process::Command::new("sh").args(["-c", &script]).current_dir(desk.0.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"), "{output:?}");
    assert_eq!(["site/index.html", "site/games/1.html"].map(|file| desk.read(file)), before);
}
