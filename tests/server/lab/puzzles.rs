//! Puzzles: from files, from a seed, and for agents.

use serde_json::{Value, json};

use super::{Desk, number, printed};
use crate::harness::{Client, Server, has, items, text};

/// A fork for White, a back-rank mate for Black, and a mate that either rook gives.
const ROWS: [[&str; 5]; 3] = [
    ["fork", "q3k3/7p/8/1N6/8/8/7P/4K3 b - - 0 30", "h7h6 b5c7 e8d7 c7a8", "1200", "fork short"],
    ["rank", "r5k1/r4ppp/8/8/8/8/1P3PPP/3R2K1 w - - 0 30", "b2b3 a7a1 d1a1 a8a1", "1400", "mate short"],
    ["both", "7k/p5pp/8/8/8/8/8/1R1R2K1 b - - 0 30", "a7a6 b1b8", "600", "mate"],
];

fn csv(separator: &str) -> String {
    let rows = [["PuzzleId", "FEN", "Moves", "Rating", "Themes"]].into_iter().chain(ROWS);
    rows.map(|row| row.join(separator) + "\r\n").collect()
}

#[test]
fn a_file_gives_a_rating_and_themes_however_it_was_saved() {
    let desk = Desk::new();
    desk.write("plain.csv", csv(","));
    let report = desk.json("puzzles stockfish:20,depth=8 --file plain.csv");
    let themes = json!({"fork": {"puzzles": 1, "solved": 1}, "mate": {"puzzles": 2, "solved": 2}});
    has(
        &report,
        json!({"puzzles": 3, "solved": 3, "themes": themes, "rating_high": null, "elo": null, "complete": true}),
    );
    assert!(number(&report["rating_low"]) > 600.0);
    let bare = ROWS
        .map(|[id, fen, moves, rating, themes]| format!("{id},{fen},{moves},{rating},75,90,100,{themes}\n"))
        .concat();
    for saved in [format!("\u{feff}{};;;;\r\n", csv(";")), csv("\t"), bare] {
        desk.write("saved.csv", saved);
        has(
            &desk.json("puzzles stockfish:20 --depth 8 --file saved.csv --resume"),
            json!({"solved": 3, "themes": themes}),
        );
    }
    has(&desk.json("puzzles sparring:0 --file plain.csv --count 2 --pgn solved.pgn"), json!({"puzzles": 2}));
    assert!(desk.refused("report solved.pgn").contains("it is a puzzle"));
    desk.write("games.pgn", "1. e4 e5 *");
    assert!(desk.refused("puzzles sparring:0 --file games.pgn").contains("holds no puzzle"));
}

#[test]
fn a_suite_counts_best_moves_and_moves_to_avoid_and_names_a_bad_line() {
    let desk = Desk::new();
    let fork = "q3k3/8/7p/1N6/8/8/7P/4K3 w - -";
    let operations =
        ["bm Nd6+ Nc7+; id \"one; of two\";", "am Nc7+;", "c0 \"no bm here\"; am h4;", "bm Nf3;"];
    desk.write("suite.epd", operations.map(|operations| format!("{fork} {operations}\n")).concat());
    let output = desk.command("puzzles stockfish:20,depth=8 --file suite.epd --json").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 4: Nf3 is not legal"));
    has(&serde_json::from_slice(&output.stdout).unwrap(), json!({"puzzles": 3, "solved": 2, "rating": null}));
}

#[test]
fn a_suite_may_write_en_passant_apart_but_holds_no_chess960() {
    let desk = Desk::new();
    desk.write("passing.epd", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 bm exd6 e.p.;");
    has(&desk.json("puzzles sparring:0 --file passing.epd"), json!({"puzzles": 1}));
    desk.write("shuffled.epd", "5kr1/8/8/8/8/8/4P3/5KR1 w Gg - bm e4;");
    assert!(desk.refused("puzzles sparring:0 --file shuffled.epd").contains("puzzles are of standard chess"));
}

#[test]
fn fresh_puzzles_are_sound_and_kept_and_never_a_game_rating() {
    let desk = Desk::new();
    let line = "--count 5 --seed 4 --data-dir data";
    let report = desk.json(&format!("puzzles stockfish:20,depth=14,name=Deep {line}"));
    let one = json!({"puzzles": 1, "solved": 1});
    has(
        &report,
        json!({"solved": 5, "themes": {"mateIn1": one, "mateIn2": one, "mateIn3": one, "material": {"solved": 2}}}),
    );
    // An engine that cannot search shows that none is made again.
    let idle = crate::harness::script(desk.0.path(), "idle", "exit");
    has(
        &desk.json(&format!("puzzles jev:code-only {line} --stockfish {idle}")),
        json!({"puzzles": 5, "complete": true}),
    );
    desk.json(&format!("puzzles stockfish:20,depth=14,name=Deep {line} --resume"));
    desk.json("puzzles sparring:0 --count 2 --seed 4 --data-dir other");
    let kept = |folder| desk.stored(folder, "SELECT body FROM materials WHERE name = 'puzzles/v1/4/2'");
    assert_eq!((kept("data").len(), kept("data")), (1, kept("other")));

    let board = desk.json("leaderboard --data-dir data");
    let deep = items(&board["players"]).iter().find(|row| row["player"] == "Deep").unwrap();
    has(deep, json!({"elo": null, "games": 0, "puzzles": {"fresh": {"puzzles": 5, "solved": 5}}}));
    assert!(printed(&mut desk.command("leaderboard --data-dir data")).contains("fresh 5/5"));
}

#[test]
fn an_agent_hears_each_reply_and_sees_the_solution_only_afterwards() {
    let mut server = Server::start();
    let started = server.api.post("/api/puzzles", json!({"player": "agent", "text": csv(",")})).created();
    let key = format!("Bearer {}", text(&started["keys"]["a"]));
    let client = |server: &Server, path: String| server.api.with(("authorization", &key)).under(&path);
    let next =
        |server: &Server| client(server, format!("/api/matches/{}", text(&started["id"]))).get("/next").ok();
    let game = |server: &Server, seat: &Value| -> Client {
        client(server, format!("/api/games/{}", text(&seat["game"])))
    };
    for _ in ROWS {
        let seat = next(&server);
        let state = game(&server, &seat).state();
        assert!(state["solution"].is_null());
        match text(&state["last_move"]["san"]) {
            "h6" => {
                let reply = game(&server, &seat).try_move("Nc7+").ok();
                has(&reply, json!({"move": {"san": "Nc7+"}, "engine_move": {"san": "Kd7"}}));
                server.crash_and_restart();
                let solution = json!({"text": "31. Nc7+ Kd7 32. Nxa8", "missed": "c7a8"});
                has(
                    &game(&server, &seat).play("h3"),
                    json!({"status": "missed", "winner": "black", "solution": solution}),
                );
            }
            "b3" => {
                has(&game(&server, &seat).play("Ra1 Rxa1#"), json!({"status": "solved", "winner": "black"}))
            }
            _ => has(&game(&server, &seat).play("Rd8#"), json!({"status": "solved"})),
        }
    }
    let report = next(&server)["report"].take();
    has(&report, json!({"puzzles": 3, "solved": 2, "basis": "puzzles", "elo": null}));
    assert!(number(&report["rating_low"]) < number(&report["rating"]));

    let body = json!({"player": "agent", "text": csv(",").replace("1400", "hard")});
    assert!(
        server.api.post("/api/puzzles", body).refused(400, "invalid_field").contains("line 3: its Rating")
    );
}
