//! The names of the leaderboard's rows, and the operator's say on them.

use serde_json::json;

use super::{Desk, names, row};
use crate::{
    harness::{Server, has, text},
    llm::first_legal,
    stand_in::StandIn,
};

/// A player called `name` that searches `depth` plies plays two games.
fn play(desk: &Desk, name: &str, depth: u32, more: &str) -> serde_json::Value {
    desk.json(
        format!("match jev:code-only,depth={depth},name={name} sparring:7 --games 2 --seed {depth} {more}")
            .trim(),
    )
}

#[test]
fn the_first_row_keeps_a_name_and_a_later_one_shows_what_differs() {
    let desk = Desk::new();
    let first = play(&desk, "nova", 1, "");
    play(&desk, "nova", 2, "");
    play(&desk, "checkpoint", 1, "");
    assert_eq!(names(&desk.json("leaderboard")), ["checkpoint", "nova", "nova (depth=2)"]);
    desk.json(&format!("runs remove {}", text(&first["id"])));
    assert_eq!(names(&desk.json("leaderboard")), ["checkpoint", "nova (depth=2)"]);
}

#[test]
fn rows_are_renamed_joined_and_split_while_a_server_shows_them() {
    let server = Server::start();
    let desk = Desk::new();
    let data = server.data_dir_flag();
    let board = || server.api.get("/api/leaderboard").ok();
    play(&desk, "one", 1, &data);
    play(&desk, "two", 2, &data);
    let apart = board();

    desk.json(&format!("players rename TWO second {data}"));
    assert_eq!(names(&board()), ["one", "second"]);
    desk.json(&format!("players join second one {data}"));
    assert_eq!(names(&board()), ["second"]);
    has(row(&board(), "second"), json!({"games": 4}));
    assert!(text(&row(&board(), "second")["identity"]).contains("joined with"));
    assert!(server.viewer.get("/players/one").text.contains("<bdi>second</bdi></h2>"));

    has(&desk.json(&format!("players split second {data}")), json!({"players": ["one", "second"]}));
    desk.json(&format!("players rename second two {data}"));
    assert_eq!(board(), apart);
}

#[test]
fn a_name_never_passes_to_another_player() {
    let desk = Desk::new();
    play(&desk, "one", 1, "");
    play(&desk, "two", 2, "");
    desk.json("players rename one first");
    let refusals = [
        ("rename two First", "players join"),
        ("rename two one", "was a name of first"),
        ("rename two sparring:3", "a rung"),
        ("rename sparring:7 seven", "a rung"),
        ("rename three four", "no row is called"),
        ("join one first", "one row already"),
        ("split two", "no other was joined"),
    ];
    for (line, cause) in refusals {
        assert!(desk.refused(&format!("players {line}")).contains(cause), "{line}");
    }
    play(&desk, "first", 2, "");
    assert_eq!(names(&desk.json("leaderboard")), ["first", "first (depth=2)", "two"]);
}

#[test]
fn a_backup_brings_its_names_but_renames_none_of_ours() {
    let desk = Desk::new();
    play(&desk, "shared", 1, "--data-dir ours");
    play(&desk, "shared", 1, "--data-dir theirs");
    play(&desk, "new", 2, "--data-dir theirs");
    desk.json("players rename shared theirs --data-dir theirs");
    desk.json("players rename new newer --data-dir theirs");
    desk.json("backup theirs.sqlite --data-dir theirs");
    for (folder, expected) in [("ours", ["newer", "shared"]), ("empty", ["newer", "theirs"])] {
        desk.json(&format!("import theirs.sqlite --data-dir {folder}"));
        assert_eq!(names(&desk.json(&format!("leaderboard --data-dir {folder}"))), expected);
    }
}

#[test]
fn a_variant_of_a_named_player_is_named_and_repeated_with_its_options() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let spec = |model| format!("llm:openai/{model},base_url={},prompt=legal", service.url);
    desk.write("players.toml", format!("[players]\nnova = '{}'", spec("one")));
    for player in ["nova", "nova,effort=high", &format!("{},name=nova,temperature=1", spec("other"))] {
        desk.json(&format!("match {player} sparring:0 --games 2 --max-plies 10 --players players.toml"));
    }
    let board = desk.json("leaderboard --pool max-plies-10");
    let others = ["nova (effort=high)", "nova (llm:openai/other, temperature=1)"];
    assert_eq!(names(&board), ["nova", others[0], others[1], "sparring:0"]);
    let command = text(&row(&board, others[0])["repeat_command"]);
    assert!(command.contains("match 'llm:openai/one,base_url=#"), "{command}");
    assert!(command.contains(",prompt=legal,effort=high,name=nova' "), "{command}");
}
