//! One table for all the runs of a data folder.

use std::fs;

use serde_json::json;

use super::{Desk, agents::Entered, number, printed, row};
use crate::harness::{Server, has, items, text};

const ONE_PLY: &str = "jev:code-only,depth=1";

#[test]
fn it_counts_every_finished_game_of_a_servers_runs_and_the_commands() {
    let server = Server::start();
    let entered = Entered::new(&server, json!({"a": "agent,name=Quitter"}));
    (0..2).for_each(|_| entered.resign(&server));
    entered.report(&server);
    Entered::new(&server, json!({"a": "agent,name=Unfinished"})).resign(&server);
    let desk = Desk::new();
    let data = server.data_dir_flag();
    let run = |line: &str| desk.json(&format!("{line} {data}"));
    run(&format!("match {ONE_PLY},name=Old sparring:7 --games 6"));
    run(&format!("match {ONE_PLY},name=Old sparring:7 --games 6"));
    let bad = run(&format!("match {ONE_PLY},name==New sparring:8 --games 4 --seed 2"));
    run("match jev:balanced,depth=1 gnuchess:0 --games 2");
    run("match sparring:0 sparring:0 --games 2");

    let board = server.api.get("/api/leaderboard").ok();
    assert_eq!(board, run("leaderboard"));
    has(&board, json!({"games": 15, "repeated_games": 6, "runs": 5}));
    assert!(board["left_out"].to_string().contains(r#""games":2,"reason":"of a player against itself""#));
    has(row(&board, "Old"), json!({"group": 0, "games": 6, "provisional": true, "rank": null}));
    has(row(&board, "=New"), json!({"group": 0, "games": 4, "legal_share": 1.0, "cost_per_game": null}));
    has(row(&board, "Quitter"), json!({"group": 0, "losses": 2, "elo": null, "elo_low": null, "rank": null}));
    has(row(&board, "Unfinished"), json!({"losses": 1}));
    has(row(&board, "jev:balanced,depth=1"), json!({"group": 1, "mock": true, "landmarks": null}));
    has(row(&board, "sparring:7"), json!({"rung": 7, "rank": null}));
    assert!(
        text(&row(&board, "Old")["command"])
            .starts_with(&format!("computer-chess rate '{ONE_PLY},name=Old'"))
    );
    assert!(printed(&mut desk.command(&format!("leaderboard --csv {data}"))).contains("\n'=New,0,"));

    let moved = run("leaderboard --anchor sparring:7=1000");
    let gap = |name: &str| number(&row(&board, name)["elo"]) - number(&row(&moved, name)["elo"]);
    assert_eq!(gap("sparring:8"), number(&row(&board, "sparring:7")["elo"]) - 1000.0);
    let bound = |board: &serde_json::Value| row(board, "Quitter")["elo_high"].clone();
    assert_eq!(bound(&run("leaderboard --anchor sparring:0=0")), bound(&board));
    assert!(desk.refused(&format!("leaderboard --anchor nobody=1 {data}")).contains("is called \"nobody\""));

    run(&format!("runs remove {}", text(&bad["id"])));
    run(&format!("runs remove {}", entered.path.rsplit('/').next().expect("an id")));
    let board = server.api.get("/api/leaderboard").ok();
    assert_eq!((&board["games"], &row(&board, "Old")["games"]), (&json!(9), &json!(6)));
    assert!(board["left_out"].to_string().contains(r#""games":6,"reason":"of runs that the operator"#));
    server.api.get(&entered.path).refused(404, "no_match");
    assert_ne!(
        run(&format!("match {ONE_PLY},name==New sparring:8 --games 4 --seed 2 --resume"))["id"],
        bad["id"]
    );
}

#[test]
fn games_on_other_terms_have_pools_of_their_own() {
    let desk = Desk::new();
    desk.json(&format!("match {ONE_PLY} sparring:7 --games 4"));
    let before = row(&desk.json("leaderboard"), ONE_PLY).clone();
    desk.json(&format!("match {ONE_PLY} sparring:12 --games 6 --max-plies 20"));
    desk.json(&format!("match {ONE_PLY} sparring:7 --games 2 --variant chess960"));

    let board = desk.json("leaderboard");
    assert_eq!(*row(&board, ONE_PLY), before);
    let pools = json!([{"id": "standard", "games": 4}, {"id": "max-plies-20", "games": 6}, {"id": "chess960", "games": 2}]);
    has(&board, json!({"pools": pools, "left_out": [{"games": 8}]}));
    let cut_short = desk.json("leaderboard --pool max-plies-20");
    has(&cut_short, json!({"on_ladder": false, "players": [{"group": 1}, {"group": 1}]}));
    let own_rung = &desk.json("ladder --course chess960")["rungs"][7]["elo"];
    assert_eq!(row(&desk.json("leaderboard --pool chess960"), "sparring:7")["elo"], *own_rung);
    assert!(desk.refused("leaderboard --pool blitz").contains("standard, max-plies-20, chess960"));
}

#[test]
fn a_far_rung_gives_a_bound_and_no_rating() {
    let desk = Desk::new();
    let standings = desk.json(&format!("tournament {ONE_PLY} sparring:0 --games 30"))["standings"].take();
    let board = desk.json("leaderboard");
    let own = row(&board, ONE_PLY);
    has(own, json!({"provisional": true, "rank": null, "elo": null, "elo_high": null}));
    has(&standings[0], json!({"provisional": true, "elo": null, "elo_low": own["elo_low"]}));
    assert!(printed(&mut desk.command("leaderboard")).contains("To establish it: computer-chess rate "));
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
    let pools = desk.json("leaderboard --data-dir data")["pools"].take();
    let published = |pool: &serde_json::Value| {
        desk.json(&format!("leaderboard --data-dir data --pool {0} --html {0}", text(&pool["id"])))
            .to_string()
    };
    let board: String = items(&pools).iter().map(published).collect();
    assert!(board.contains("of unknown version") && board.contains("answering as stand-in-50"), "{board}");
    for run in items(&desk.json("runs --data-dir data")["runs"]).iter().filter(|run| run["games"] != 0) {
        assert!(
            printed(&mut desk.command(&format!("export {} --data-dir data", text(&run["id"]))))
                .contains("\"ply\":1,")
        );
    }
}
