//! PGN from other tools, on the leaderboard.

use serde_json::json;

use super::{Desk, names, number, row};
use crate::harness::{Server, has, text};

fn game(white: &str, black: &str, tags: &str, moves: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n{tags}\n{moves}\n\n")
}

/// Bare results, in which Ada scores three points of four.
fn results(games: usize) -> String {
    (0..games).map(|number| game("Ada", "Bo", "", if number % 4 == 0 { "0-1" } else { "1-0" })).collect()
}

#[test]
fn a_file_is_ranked_in_a_pool_of_its_own_and_can_be_anchored() {
    let desk = Desk::new();
    desk.json("match jev:code-only,depth=1,name=Ada sparring:7 --games 2");
    let ours = desk.json("leaderboard")["players"].take();
    desk.write("old.pgn", results(40));
    has(&desk.json("import old.pgn"), json!({"games": 40, "pools": [{"id": "imported", "games": 40}]}));
    has(&desk.json("import old.pgn old.pgn"), json!({"games": 0}));
    desk.write("old.pgn", results(100));
    has(&desk.json("import old.pgn"), json!({"games": 60}));

    assert_eq!(desk.json("leaderboard")["players"], ours);
    let board = desk.json("leaderboard --pool imported --anchor bo=1500");
    has(row(&board, "Ada"), json!({"rank": 1, "games": 100, "wins": 75}));
    // Three points of four are 191 Elo.
    assert!((number(&row(&board, "Ada")["elo"]) - 1691.0).abs() < 5.0, "{board}");

    desk.json("players rename Ada Adele --pool imported");
    desk.json("backup all.sqlite");
    desk.json("import all.sqlite --data-dir restored");
    assert_eq!(names(&desk.json("leaderboard --pool imported --data-dir restored")), ["Adele", "Bo"]);
    has(&desk.json("import old.pgn --undo"), json!({"games": 100}));
    has(&desk.json("leaderboard"), json!({"players": ours, "pools": [{"id": "standard"}]}));
}

#[test]
fn games_go_by_their_terms_unless_a_pool_is_named() {
    let desk = Desk::new();
    let games = [
        game("A", "B", "[TimeControl \"60+1\"]\n", "1. e4 1-0"),
        game("A", "B", "[TimeControl \"-\"]\n", "1. d4 1-0"),
        game("A", "B", "[Variant \"Chess960\"]\n", "1. c4 1-0"),
    ];
    desk.write("mixed.pgn", games.concat());
    let pools = json!([{"id": "imported"}, {"id": "imported-60-1"}, {"id": "imported-chess960"}]);
    has(&desk.json("import mixed.pgn"), json!({"pools": pools}));
    desk.json("import mixed.pgn --pool Club");
    has(&desk.json("leaderboard --pool club"), json!({"pool": "imported-club", "games": 2}));
    assert!(desk.refused("import mixed.pgn --pool ../x").contains("--pool"));
}

#[test]
fn a_game_that_was_lost_by_an_illegal_move_counts_and_replays_up_to_it() {
    let server = Server::start();
    let desk = Desk::new();
    let data = server.data_dir_flag();
    let games = [
        game("A", "B", "[Termination \"illegal move\"]\n", "1. e4 {<b>Mine</b>} e5 2. Ke3 0-1"),
        game("A", "B", "", "1. e4 *"),
        game("A", "B", "[Variant \"Atomic\"]\n", "1. e4 1-0"),
    ];
    desk.write("models.pgn", games.concat());
    let skipped = json!([{"game": 2, "reason": "it is unfinished"}, {"game": 3}]);
    has(
        &desk.json(&format!("import models.pgn {data}")),
        json!({"games": 1, "broken_off_games": 1, "skipped": skipped}),
    );
    has(row(&server.api.get("/api/leaderboard?pool=imported").ok(), "A"), json!({"forfeit_share": 1.0}));

    let player = server.viewer.get("/players/A").text;
    let id = &player.split("/analysis?imported=").nth(1).expect("a link")[..16];
    assert!(server.viewer.get(&format!("/analysis?imported={id}")).text.contains("1. e4"));
    let board = desk.json(&format!("leaderboard --pool imported --html site {data}"));
    let page = desk.read(&format!("site/games/{id}.html"));
    assert!(page.contains("&lt;b&gt;Mine") && page.contains("Ke3") && page.contains("data-uci=\"e7e5\""));
    assert!(desk.read("site/index.html").contains(text(&board["date"])));
}

#[test]
fn a_file_that_cannot_be_taken_changes_nothing() {
    let desk = Desk::new();
    desk.write("good.pgn", results(4));
    desk.write(
        "crowd.pgn",
        String::from_iter((0..1000).map(|number| game("A", &number.to_string(), "", "1-0"))),
    );
    desk.write("nameless.pgn", "1. e4 e5 1-0");
    assert!(desk.refused("import good.pgn crowd.pgn").contains("at most 1000 players"));
    assert!(desk.refused("import good.pgn nameless.pgn").contains("does not name both players"));
    has(&desk.json("leaderboard"), json!({"pools": [{"id": "standard"}]}));
}
