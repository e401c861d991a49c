//! The viewer's port, without a browser.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{BROWSER, Server, has, text};

#[test]
fn state_and_events_carry_the_whole_game() {
    let server = Server::start();
    let viewer = server.viewer.with(BROWSER);
    assert_eq!(viewer.get("/state").ok(), json!({"started": false}));
    let mut events = viewer.events("/events");
    assert_eq!(events.next(), Some(json!({"started": false})));
    server.two_agents().play("e4 e5");
    let latest = events.find(|event| event["last_move"]["ply"] == 2).unwrap();
    for scene in [latest, viewer.get("/state").ok()] {
        has(
            &scene,
            json!({"started": true, "eval": {"quality": "off", "pov": "white"}, "players": {"white": "api-user"}}),
        );
        assert_eq!(
            (&scene["move_log"][1]["san"], &scene["board"][4][4]["code"]),
            (&json!("e5"), &json!("wP"))
        );
    }
    viewer.get("/state?game=nothing").refused(404, "no_game");
    viewer.get("/events?game=nothing").refused(404, "no_game");
}

#[test]
fn the_state_tells_a_side_what_was_declined_until_it_moves() {
    let server = Server::start();
    let game = server.two_agents();
    let declined = || server.viewer.with(BROWSER).get("/state").ok()["declined"].take();
    game.play("e4");
    game.post("/draw", json!({"player": "white", "action": "offer"})).ok();
    game.post("/draw", json!({"player": "black", "action": "decline"})).ok();
    game.play("e5");
    assert_eq!(declined(), json!({"white": "draw", "black": null}));
    game.post("/undo", json!({"player": "black"})).ok();
    game.play("Nf3");
    assert_eq!(declined(), json!({"white": null, "black": "undo"}));
    game.play("Nc6");
    assert_eq!(declined(), json!(null));
}

#[test]
fn the_pages_stream_does_not_grow_with_the_game() {
    let server = Server::start();
    let size_of_a_move = |pgn: String| {
        let game = server.side_game(json!({"pgn": pgn}));
        let mut changes = server.viewer.with(BROWSER).events(&format!("/stream?games={}", game.id()));
        assert_eq!(changes.next().unwrap()["fresh"], true);
        game.play("Nf3");
        changes.next().unwrap().to_string().len()
    };
    let short = size_of_a_move("e4 e5".into());
    let long = size_of_a_move("Nf3 Nf6 Ng1 Ng8 ".repeat(250) + "e4 e5");
    assert!(long < short + 30 && short < 1000, "{short} and {long} bytes");
}

#[test]
fn only_reads_without_a_browser_during_the_game_are_noted() {
    let server = Server::start();
    let game = server.two_agents();
    let script = server.viewer.with(("user-agent", "curl/8"));
    server.viewer.with(BROWSER).get("/state").ok();
    script.get("/state").ok();
    game.play("e4");
    script.events("/events").next().unwrap();
    script.events("/stream?games=main").next().unwrap();
    game.play("e5");
    script.get(&format!("/games/{}", game.id()));
    game.post("/abort", json!({})).ok();
    script.get("/state").ok();
    let transcript = script.get("/game/transcript").text;
    assert!(transcript.contains("[EvalBarReads \"4 (after ply 0, 1, 1, 2)\"]"), "{transcript}");
    assert!(server.log().contains("/state by 127.0.0.1, User-Agent \"curl/8\""));
}

#[test]
fn the_pages_actions_take_the_rest_bodies_and_give_real_statuses() {
    let server = Server::start();
    let viewer = server.viewer.with(("accept", "text/html"));
    viewer
        .post(
            "/game/start",
            json!({"white": "web-user", "black": "web-user", "white_name": "Ada", "level": "4"}),
        )
        .ok();
    has(
        &server.api.get("/api/game").ok(),
        json!({"player_names": {"white": "Ada"}, "engine_levels": {"white": 4}}),
    );
    assert!(viewer.post("/game/start", json!({"level": 99})).refused(400, "invalid_field").contains("level"));
    viewer.send("POST", "/game/start", b"{").refused(400, "malformed_json");
    viewer.post("/game/move", json!({"move": "e5"})).refused(400, "illegal_move");
    viewer.post("/game/move", json!({"move": "e4", "ply": 3})).refused(409, "stale_ply");
    viewer.post("/game/move", json!({"move": "e4", "game": "nothing"})).refused(404, "no_game");
    assert_eq!(viewer.get("/game/legal-moves?from=g1").ok()["count"], 2);
    viewer.send("POST", "/game/abort", b"").ok();
}

#[test]
fn the_wasm_is_small_compressed_and_cached_under_its_hash() {
    let server = Server::start();
    let page = server.viewer.get("/");
    assert_eq!(page.headers["cache-control"], "no-store");
    assert_eq!(page.text.matches("data-piece=").count(), 32);
    let script = page.text.split('"').find(|word| word.ends_with("/viewer.js")).unwrap();
    let browser = server.viewer.with(("accept-encoding", "gzip"));
    let path = script.replace(".js", "_bg.wasm");
    assert_eq!(browser.send("HEAD", &path, b"").status, 200);
    let wasm = browser.get(&path);
    assert_eq!(browser.get(&path).text, wasm.text);
    assert!(server.viewer.with(("accept-encoding", "gzip;q=0")).get(&path).text.starts_with("\0asm"));
    assert_eq!(
        (&wasm.headers["content-encoding"], &wasm.headers["content-type"]),
        (&"gzip".parse().unwrap(), &"application/wasm".parse().unwrap())
    );
    assert!(wasm.headers["cache-control"].to_str().unwrap().contains("immutable"));
    let packed = server.viewer.with(("accept-encoding", "gzip, deflate, br, zstd")).get(&path);
    assert_eq!(packed.headers["content-encoding"], "br");
    assert!(packed.size > 100_000, "{} bytes", packed.size);
    server.viewer.get("/pkg/0000000000000000/viewer.js").refused(404, "not_found");
}

#[test]
fn the_catalogue_lists_built_in_art_and_complete_sets_from_the_art_folder() {
    let art = TempDir::new().unwrap();
    let add = |name: &str| {
        let path = art.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name).unwrap();
    };
    ["boards/old oak's/dark.PNG", "boards/old oak's/light.svg", "pieces/half/wK.svg", "pieces/notes.txt"]
        .into_iter()
        .for_each(add);
    "KQRBNP"
        .chars()
        .for_each(|role| "wb".chars().for_each(|side| add(&format!("pieces/mine/{side}{role}.png"))));
    let server = Server::with_flags(&["--art-dir", art.path().to_str().unwrap()]);
    let catalogue = server.viewer.get("/api/catalogue").ok();
    let boards = catalogue["boards"]["sets"].as_array().unwrap();
    let sets = catalogue["pieces"]["sets"].as_array().unwrap();
    assert_eq!(
        sets.iter().map(|set| text(&set["id"])).collect::<Vec<_>>(),
        ["club", "facet", "mine", "pixel"]
    );
    assert_eq!((boards.len(), catalogue["boards"]["darks"].as_array().unwrap().len()), (7, 7));
    let pieces = sets
        .iter()
        .flat_map(|set| ["white", "black"].map(|side| &set["pieces"][side]))
        .flat_map(|army| army.as_object().unwrap().values());
    for url in pieces.chain(boards.iter().flat_map(|set| [&set["dark"]["url"], &set["light"]["url"]])) {
        assert!(
            server.viewer.get(text(url)).headers["content-type"].to_str().unwrap().starts_with("image/"),
            "{url}"
        );
    }
    assert!(server.log().contains("pieces/half is left out"));
    server.viewer.get("/art/pieces/notes.txt").refused(404, "not_found");
}
