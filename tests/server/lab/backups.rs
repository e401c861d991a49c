//! `backup` and `import`.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{Desk, commands::fake_engine, number, printed};
use crate::{
    harness::{Server, eventually, has, items, script, text},
    llm::first_legal,
    stand_in::StandIn,
};

const MATCH: &str = "match sparring:2 sparring:1 --games 4 --max-plies 20";

#[test]
fn a_backup_restores_every_run_with_its_prompts_and_replies() {
    let desk = Desk::new();
    let service = StandIn::start(first_legal);
    let model = format!("llm:openai/stand-in,prompt=legal,base_url={}", service.url);
    let paid = desk.json(&format!("match {model} sparring:0 --games 2 --max-plies 12 --data-dir data"));
    desk.json("tournament sparring:0 sparring:1 sparring:2 --games 2 --max-plies 10 --data-dir data");
    desk.json("backup copy.sqlite --data-dir data");

    has(&desk.json("import copy.sqlite --data-dir new"), json!({"runs": 2, "games": 8}));
    has(
        &desk.json("import copy.sqlite data --data-dir new"),
        json!({"runs": 0, "games": 0, "conflicting_games": 0}),
    );
    for line in ["runs --json", "leaderboard --json", &format!("export {}", text(&paid["id"]))] {
        let shown = |folder| printed(&mut desk.command(&format!("{line} --data-dir {folder}")));
        assert_eq!(shown("new"), shown("data"));
        assert!(!line.starts_with("export") || shown("new").contains("I will play"));
    }
}

#[test]
fn a_colleagues_run_on_the_same_terms_stands_beside_ones_own() {
    let desk = Desk::new();
    let [mine, theirs] =
        ["mine", "theirs"].map(|folder| desk.json(&format!("{MATCH} --data-dir {folder}"))["id"].take());
    desk.json("import theirs --data-dir mine");
    has(
        &desk.json("runs --data-dir mine"),
        json!({"runs": [{"id": theirs, "games": 4}, {"id": mine, "games": 4}]}),
    );
}

#[test]
fn shards_come_together_on_the_leaderboard() {
    let desk = Desk::new();
    for shard in 1..=2 {
        desk.json(&format!("{MATCH} --shard {shard}/2 --data-dir shard-{shard}"));
    }
    desk.json(&format!("{MATCH} --data-dir whole"));
    desk.json("import shard-1 shard-2 --data-dir joined");
    let score = |folder| {
        let board = desk.json(&format!("leaderboard --data-dir {folder}"));
        Vec::from_iter(
            items(&board["players"])
                .iter()
                .map(|row| json!([row["player"], row["games"], row["wins"], row["draws"]])),
        )
    };
    assert_eq!(score("joined"), score("whole"));
}

#[test]
fn a_later_backup_brings_an_imported_run_up_to_date_and_an_earlier_one_takes_nothing_back() {
    let desk = Desk::new();
    let id = desk.json(&format!("{MATCH} --data-dir data"))["id"].take();
    desk.json("backup early --data-dir data");
    desk.json(&format!("runs resume {} --games 8 --data-dir data", text(&id)));
    desk.json("backup late --data-dir data");
    for (backup, added, games) in [("early", 4, 4), ("late", 4, 8), ("early", 0, 8)] {
        has(&desk.json(&format!("import {backup} --data-dir new")), json!({"games": added}));
        has(
            &desk.json("runs --data-dir new"),
            json!({"runs": [{"games": games, "planned_games": games, "status": "finished"}]}),
        );
    }
}

#[test]
fn bad_or_newer_input_is_refused_by_name_and_changes_nothing() {
    let desk = Desk::new();
    desk.json(&format!("{MATCH} --data-dir data"));
    let altered = |name: &str, sql: &str| {
        desk.json(&format!("backup {name} --data-dir data"));
        rusqlite::Connection::open(desk.0.path().join(name)).unwrap().execute_batch(sql).unwrap();
    };
    altered("good", "");
    altered("newer", "PRAGMA user_version = 99");
    altered("garbled", "UPDATE runs SET config = '{'");
    desk.write("cut", &fs::read(desk.0.path().join("good")).unwrap()[..9000]);
    desk.write("games.pgn", "1. e4 e5 *\n".repeat(20));
    desk.write("empty", "");
    fs::create_dir(desk.0.path().join("folder")).unwrap();
    for (path, cause) in [
        ("newer", "from a newer computer-chess"),
        ("garbled", "EOF"),
        ("cut", "damaged"),
        ("games.pgn", "neither a backup nor a data folder"),
        ("empty", "it is empty"),
        ("folder", "it has no games.sqlite"),
        ("absent", "No such file"),
    ] {
        let refusal = desk.refused(&format!("import good {path} --data-dir new"));
        assert!(refusal.contains(&format!("because of {path}")) && refusal.contains(cause), "{refusal}");
        assert!(!desk.0.path().join("new").exists());
    }

    assert!(desk.refused("backup games.pgn --data-dir data").contains("is no backup"));
    assert!(desk.refused("backup data/games.sqlite --data-dir data").contains("own database"));
    desk.json("match sparring:0 sparring:1 --games 2 --max-plies 10 --data-dir other");
    assert!(desk.refused("backup good --data-dir other").contains("games that this data folder lacks"));
    desk.json("backup good --data-dir data");
    assert!(desk.refused("backup good --data-dir mistyped").contains("nothing to back up"));
    has(&desk.json("import good --data-dir new"), json!({"games": 4}));
}

#[test]
fn a_server_never_starts_a_program_that_was_imported() {
    let desk = Desk::new();
    let engine = script(
        desk.0.path(),
        "engine",
        &fake_engine(&format!("touch {}/searched; sleep 600", desk.0.path().display())),
    );
    desk.write("players.toml", format!("[players]\ntheirs = 'uci:{engine},depth=1'"));
    let mut theirs = Server::with_flags(&["--players", &format!("{}/players.toml", desk.0.path().display())]);
    let game = theirs.side_game(json!({"black_player": "theirs"})).prefix;
    let run =
        theirs.api.post("/api/matches", json!({"a": "theirs", "b": "sparring:0"})).created()["id"].take();
    eventually("a search", || fs::metadata(desk.0.path().join("searched")).ok());
    theirs.stop(Signal::TERM);
    fs::remove_file(desk.0.path().join("searched")).unwrap();

    let ours = Server::start();
    desk.json(&format!("import {}/data {}", theirs.folder.path().display(), ours.data_dir_flag()));
    ours.api.under(&game).try_move("e4").refused(403, "match_rules");
    let run = ours.api.under(&format!("/api/matches/{}", text(&run)));
    has(&run.state(), json!({"status": "stopped"}));
    assert!(run.post("/resume", json!({})).text.contains("runs resume"));
    assert!(!desk.0.path().join("searched").exists());
}

/// The kills come at whatever the processes are doing when the next few games have been stored.
#[test]
fn eight_commands_and_a_server_that_are_killed_again_and_again_lose_and_double_nothing() {
    const GAMES: usize = 12;
    let desk = Desk::new();
    let mut server = Server::start();
    let data = server.data_dir_flag();
    let line = |seed: usize| {
        format!("match sparring:1 sparring:0 --games {GAMES} --max-plies 40 --seed {seed} --resume {data}")
    };
    let served = json!({"a": "sparring:2", "b": "sparring:0", "games": GAMES, "max_plies": 40});
    let served = server.api.post("/api/matches", served).created()["id"].take();
    let games_in =
        |runs: &Value| items(&runs["runs"]).iter().map(|run| number(&run["games"]) as usize).sum::<usize>();
    let played = || games_in(&desk.json(&format!("runs {data}")));

    let mut commands: Vec<_> = (0..8).map(|seed| desk.begin(&line(seed), "Run ")).collect();
    let mut before_backup = 0;
    for kill in 0..12 {
        let before = played();
        eventually("another game", || Some(played()).filter(|&now| now > before || now == 9 * GAMES));
        let victim = kill * 5 % 9;
        if victim == 8 {
            server.crash_and_restart();
        } else {
            commands[victim].kill();
            commands[victim] = desk.begin(&line(victim), "Run ");
        }
        if kill == 4 {
            before_backup = played();
            desk.json(&format!("backup copy {data}"));
        }
    }
    for command in commands {
        has(&command.end().1, json!({"complete": true, "games": GAMES}));
    }
    eventually("the server's run", || {
        (server.api.get(&format!("/api/matches/{}", text(&served)))["complete"] == true).then_some(())
    });
    assert!(!server.log().contains("locked"));
    let folder = server.folder.path().join("data").display().to_string();
    assert_eq!((played(), desk.stored(&folder, "SELECT id FROM games").len()), (9 * GAMES, 9 * GAMES));

    let imported = number(&desk.json("import copy --data-dir new")["games"]) as usize;
    has(&desk.json("import copy --data-dir new"), json!({"games": 0, "runs": 0}));
    assert!(imported >= before_backup);
    assert_eq!(games_in(&desk.json("runs --data-dir new")), imported);
}

#[test]
fn a_new_data_folder_is_for_its_owner_alone() {
    let desk = Desk::new();
    desk.json("match sparring:0 sparring:0 --games 2 --max-plies 10 --data-dir played");
    desk.json("import played --data-dir imported");
    for folder in ["played", "imported"] {
        let permissions = desk.0.path().join(folder).metadata().unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, 0o700, "{folder}");
    }
}
