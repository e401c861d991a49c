//! Nothing that was acknowledged is ever lost.

use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};
use rustix::process::{Resource, Rlimit, Signal, getrlimit, prlimit};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{
    BROWSER, Client, Server, command, eventually, has, items, merged, read_back, reasoned, text,
};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// One of the legal moves, or `None` if there is none or no server.
fn legal_move(game: &Client, pick: usize) -> Option<String> {
    let legal = game.try_send("GET", "/legal-moves", b"").ok()?;
    let moves: Vec<_> = legal["moves"].as_str()?.split_whitespace().collect();
    moves.get(pick.checked_rem(moves.len())?).map(ToString::to_string)
}

/// Plays on until the game or the server ends, and gives every acknowledged move.
fn play_until_stopped(game: &Client, total: &AtomicUsize) -> Vec<Value> {
    let next = || {
        let count = total.fetch_add(1, Ordering::Relaxed);
        let body = json!({"move": legal_move(game, count * 7)?, "chat": count.to_string()});
        Some(game.try_send("POST", "/move", body.to_string().as_bytes()).ok()?.ok()["move"].take())
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn every_acknowledged_move_survives_being_killed_under_load() {
    let mut server = Server::start();
    let mut games: Vec<_> = (0..16).map(|_| (server.side_game(json!({})).prefix, Vec::new())).collect();
    for round in 1..=4 {
        let api = server.api.clone();
        let total = AtomicUsize::new(0);
        thread::scope(|scope| {
            for (prefix, acknowledged) in &mut games {
                scope.spawn(|| acknowledged.extend(play_until_stopped(&api.under(prefix), &total)));
            }
            eventually("load", || (total.load(Ordering::Relaxed) > 100 + 20 * round).then_some(()));
            server.stop(Signal::KILL);
        });
        server.relaunch();
        for (prefix, acknowledged) in &games {
            let stored = &server.api.under(prefix).get("/moves").ok()["moves"];
            for entry in acknowledged {
                has(&stored[entry["ply"].as_u64().unwrap() as usize - 1], entry.clone());
            }
        }
    }
    assert!(games.iter().map(|(_, acknowledged)| acknowledged.len()).sum::<usize>() > 400);
}

#[test]
fn settings_survive_and_a_thinking_machine_thinks_again() {
    let mut server = Server::start();
    let thinking =
        server.side_game(json!({"white": "engine", "black": "engine", "level": 0, "pace_ms": 300})).id();
    let game =
        server.main_game(json!({"white": "centaur", "black": "api-user", "level": 4, "engine": "stockfish"}));
    game.post("/phone-a-friend", json!({"level": 10, "engine": "stockfish"})).ok();
    game.post("/suggest", reasoned("e4")).ok();
    game.post("/level", json!({"level": 6, "color": "black"})).ok();
    let before = game.state();
    server.crash_and_restart();
    assert_eq!(server.api.get("/api/game").ok(), before);
    assert_eq!(server.viewer.with(BROWSER).get("/state").ok()["eval"]["quality"], "off");
    has(
        &server.two_agents().state(),
        json!({"engine_levels": {"white": 4, "black": 6}, "engine_names": {"white": "stockfish"}}),
    );
    // The list does not wake a game, so these moves were made unasked.
    let plies = || server.api.get("/api/games?player=engine").ok()["games"][0].take();
    let at_restart = plies();
    assert_eq!(at_restart["id"], thinking);
    eventually("another move", || (plies()["plies"] != at_restart["plies"]).then_some(()));
}

/// All that a client can see of a game, but for what depends on the time of asking.
fn appearance(server: &Server, id: &str) -> Value {
    let mut scene = server.viewer.with(BROWSER).get(&format!("/state?game={id}")).ok();
    scene["server_time"].take();
    let transcript = |format| server.api.get(&format!("/api/games/{id}/transcript?format={format}")).text;
    json!({"scene": scene, "transcripts": [transcript("readable"), transcript("standard")]})
}

fn act(server: &Server, game: &Client, id: &str, (kind, pick, words): (u8, usize, String)) {
    let player = ["white", "black"][pick % 2];
    let noted = json!({"move": legal_move(game, pick), "chat": words, "tactical_reasoning": words, "strategic_reasoning": "plan"});
    match kind {
        0..12 => game.post("/move", noted),
        12..18 => server.viewer.post("/game/move", merged(noted, json!({"game": id}))),
        18..22 => game.post("/suggest", noted),
        22..26 => game.post("/undo", json!({"player": player})),
        26..29 => {
            game.post("/draw", json!({"player": player, "action": (["offer", "offer", "decline"][pick % 3])}))
        }
        29 => game.post("/name", json!({"color": player, "name": words})),
        30 => game.post("/level", json!({"level": pick % 21})),
        31 => game.post("/engine", json!({"engine": "stockfish", "color": player})),
        32 => game.post("/phone-a-friend", json!({"level": 10, "engine": "stockfish"})),
        _ => server.viewer.get(&format!("/state?game={id}")),
    };
}

#[test]
fn any_game_replays_from_its_stored_events_and_reads_back_as_pgn() {
    let seat = || prop::sample::select(vec!["api-user", "api-user", "api-trainee", "web-user", "centaur"]);
    let start = prop::sample::select(vec![
        json!({}),
        json!({"pgn": "1. e4 c5 2. e5 d5", "max_plies": 20, "seed": 5, "friend_level10_limit": -1}),
        json!({"fen": "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R b KQkq - 0 30", "clock": {"initial": 900, "increment": 1.5}}),
    ]);
    let actions = prop::collection::vec((0..34_u8, 0..1000_usize, "(\\PC|[{}%\"\\\\ \n]){0,30}"), 1..50);
    let scripts = (seat(), seat(), start, actions, any::<bool>());
    let mut server = Server::start();
    let mut runner = TestRunner::deterministic();
    let mut games = Vec::new();
    for _ in 0..30 {
        let (white, black, start, actions, resigns) = scripts.new_tree(&mut runner).unwrap().current();
        let game = server.side_game(merged(start, json!({"white": white, "black": black})));
        let id = game.id();
        actions.into_iter().for_each(|action| act(&server, &game, &id, action));
        if resigns || game.state()["clock"]["running"] == true {
            game.post("/resign", json!({"player": "white"}));
        }
        games.push((appearance(&server, &id), id));
    }
    server.crash_and_restart();
    for (before, id) in games {
        assert_eq!(appearance(&server, &id), before);
        if before["scene"]["game_over"] == true && !before["scene"]["last_move"].is_null() {
            for transcript in before["transcripts"].as_array().unwrap() {
                assert_eq!(read_back(text(transcript)), before["scene"]["fen"]);
            }
        }
    }
}

#[test]
fn games_replay_in_order_after_thousands_of_events() {
    let mut server = Server::start();
    let games = [server.side_game(json!({})), server.side_game(json!({}))];
    for (turn, typed) in ["e4", "e5", "Nf3", "Nc6", "Bb5"].into_iter().enumerate() {
        for game in &games {
            game.play(typed);
            (0..110).for_each(|step| drop(game.post("/level", json!({"level": (turn + step) % 21})).ok()));
        }
    }
    let before = games.map(|game| game.id()).map(|id| (appearance(&server, &id), id));
    server.crash_and_restart();
    for (before, id) in before {
        assert_eq!(appearance(&server, &id), before);
    }
}

/// A folder whose database is the fixture of this format.
fn fixture(format: u32) -> TempDir {
    let folder = TempDir::new().expect("a temporary folder");
    fs::create_dir(folder.path().join("data")).expect("a folder");
    fs::copy(format!("{FIXTURES}/format-{format}.sqlite"), folder.path().join("data/games.sqlite"))
        .expect("the fixture");
    folder
}

/// The words of a PGN, less the marks of book moves, the tags that later versions add, and the hash of the run's terms.
fn without_later_additions(pgn: &str) -> Vec<&str> {
    const TAGS: [&str; 6] =
        ["[LadderCourse ", "[ECO ", "[Opening ", "[WhiteIdentity ", "[BlackIdentity ", "[Match "];
    let lines = pgn.lines().filter(|line| !TAGS.iter().any(|tag| line.starts_with(tag)));
    let is_number =
        |word: &str| word.ends_with("...") && word.starts_with(|first: char| first.is_ascii_digit());
    lines.flat_map(str::split_whitespace).filter(|&word| word != "{book}" && !is_number(word)).collect()
}

/// A tournament's standings are fitted afresh from its pairings, which are what is stored. The seed of an agent's
/// stopped run is kept, but shown to nobody, since the run may go on.
fn as_shown_today(mut answer: Value) -> Value {
    let is_agents =
        answer["report"]["identities"]["a"].as_str().is_some_and(|player| player.starts_with("agent"));
    if is_agents && answer["status"] == "stopped" {
        answer["seed"] = Value::Null;
    }
    if let Some(report) = answer.get_mut("report").and_then(Value::as_object_mut) {
        report.remove("standings");
    }
    answer
}

/// Opens the fixture, and checks every answer that was recorded with it.
fn open_whole(format: u32) -> (Server, Value) {
    let recorded = fs::read(format!("{FIXTURES}/format-{format}.json")).expect("the answers");
    let expected: Value = serde_json::from_slice(&recorded).expect("JSON");
    let server = Server::in_folder(fixture(format), &[]);
    for (path, answer) in expected["answers"].as_object().expect("answers") {
        let reply = server.api.get(path);
        match answer.as_str() {
            Some(pgn) => assert_eq!(without_later_additions(&reply.text), without_later_additions(pgn)),
            None => {
                // Identities name the time margin from format 10 on.
                let plain = reply.ok().to_string().replace(", with a margin of 50 ms", "");
                has(&serde_json::from_str(&plain).expect("JSON"), as_shown_today(answer.clone()));
            }
        }
    }
    (server, expected)
}

#[test]
fn a_database_of_format_12_opens_whole() {
    let (server, _) = open_whole(12);
    let desk = crate::lab::Desk::new();
    let imported = desk.json(&format!("profile Cy --no-review {}", server.data_dir_flag()));
    has(&imported, json!({"complete": true, "reasons": {"allows_mate": 1}}));
}

#[test]
fn a_database_of_format_11_opens_whole() {
    let (server, _) = open_whole(11);
    let board = |pool: &str| server.api.get(&format!("/api/leaderboard?pool={pool}")).ok();
    assert_eq!(crate::lab::names(&board("imported")), ["Ada", "Bo"]);
    assert_eq!(crate::lab::names(&board("max-plies-12")), ["Renamed", "sparring:0"]);
    assert!(server.viewer.get("/leaderboard/games.pgn?pool=imported").text.contains("{Oops}"));
}

#[test]
fn a_database_of_format_10_opens_whole() {
    open_whole(10);
}

#[test]
fn a_database_of_format_9_opens_whole() {
    open_whole(9);
}

#[test]
fn a_database_of_format_8_opens_whole() {
    open_whole(8);
}

#[test]
fn a_database_of_format_7_opens_whole() {
    open_whole(7);
}

#[test]
fn a_database_of_format_6_opens_whole() {
    open_whole(6);
}

#[test]
fn a_database_of_format_5_opens_whole() {
    open_whole(5);
}

#[test]
fn a_database_of_format_4_opens_whole() {
    open_whole(4);
}

#[test]
fn a_database_of_format_3_opens_whole() {
    let (server, _) = open_whole(3);
    let listed = |query| server.viewer.get(&format!("/game/lists?{query}")).ok()["archive"]["games"].take();
    assert!(items(&listed("")).len() < items(&listed("with_matches=on")).len());
}

#[test]
fn a_database_of_format_2_opens_whole() {
    open_whole(2);
}

#[test]
fn a_database_of_format_1_opens_whole() {
    let (server, expected) = open_whole(1);
    let private = server.api.under(text(&expected["private"]["path"]));
    private.try_move("e4").refused(401, "token_required");
    private.with(("authorization", &format!("Bearer {}", text(&expected["private"]["white"])))).play("e4");
    has(&server.two_agents().state(), expected["sticky"].clone());
}

fn refusal(folder: &Path) -> String {
    let path = folder.join("data/games.sqlite");
    let before = fs::read(&path).expect("a database");
    let output = command(folder).output().expect("the binary");
    assert!(!output.status.success());
    assert!(fs::read(&path).is_ok_and(|after| after == before), "the database was touched");
    String::from_utf8_lossy(&output.stderr).into()
}

#[test]
fn a_newer_damaged_foreign_or_held_database_is_refused_untouched() {
    let with_sql = |sql: &str| {
        let folder = fixture(1);
        rusqlite::Connection::open(folder.path().join("data/games.sqlite"))
            .unwrap()
            .execute_batch(sql)
            .unwrap();
        refusal(folder.path())
    };
    assert!(with_sql("PRAGMA user_version = 99").contains("newer"));
    assert!(with_sql("PRAGMA application_id = 7").contains("not a computer-chess database"));
    assert!(with_sql("UPDATE settings SET value = '{'").contains("damaged"));

    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes[..64].fill(7), |bytes| bytes.truncate(9000), |bytes| bytes[8192..16384].fill(0xa5)];
    for damage in damages {
        let folder = fixture(1);
        let path = folder.path().join("data/games.sqlite");
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(path, bytes).unwrap();
        assert!(refusal(folder.path()).contains("damaged"));
    }
    let holder = Server::start();
    assert!(refusal(holder.folder.path()).contains("another server"));
}

#[test]
fn a_full_disk_refuses_changes_and_loses_none() {
    let mut server = Server::start();
    let game = server.two_agents();
    game.play("e4");
    let before = game.state();
    let roomy = getrlimit(Resource::Fsize);
    prlimit(Some(server.pid()), Resource::Fsize, Rlimit { current: Some(1), ..roomy }).unwrap();
    for (path, body) in
        [("/move", json!({"move": "e5"})), ("/level", json!({"level": 1})), ("", json!({"level": 2}))]
    {
        game.post(path, body).refused(503, "storage_unavailable");
    }
    assert_eq!(game.state(), before);
    prlimit(Some(server.pid()), Resource::Fsize, roomy).unwrap();
    game.play("c5");
    let after = game.state();
    server.crash_and_restart();
    assert_eq!(server.api.get("/api/game").ok(), after);
    assert_eq!(server.api.get("/api/games").ok()["games"].as_array().unwrap().len(), 1);
}
