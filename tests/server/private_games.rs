//! Tokens, and what stays hidden without them.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{BROWSER, Client, Server, has, reasoned, text};

fn private_game(server: &Server, white: &str, black: &str) -> (Client, Value) {
    let mut started = server
        .api
        .post("/api/games", json!({"white": white, "black": black, "private": true, "level": 0}))
        .created();
    (server.api.under(&format!("/api/games/{}", text(&started["id"]))), started["tokens"].take())
}

fn holding(client: &Client, token: &Value) -> Client {
    client.with(("authorization", &format!("Bearer {}", text(token))))
}

#[test]
fn each_token_opens_only_its_own_doors() {
    let server = Server::start();
    let (game, tokens) = private_game(&server, "api-user", "api-user");
    let foreign = private_game(&server, "api-user", "engine").1;
    assert_eq!(crate::harness::keys(&foreign), ["owner", "white"]);
    holding(&game, &tokens["white"]).play("e4");
    for (path, body, role) in [
        ("/phone-a-friend", json!({"level": 10, "engine": "stockfish"}), "black"),
        ("/move", json!({"move": "e5"}), "black"),
        ("/move", json!({"move": "e5", "ply": 2}), "black"),
        ("/name", json!({"color": "white", "name": "W"}), "white"),
        ("/draw", json!({"player": "white", "action": "offer"}), "white"),
        ("/undo", json!({"player": "black"}), "black"),
        ("/level", json!({"level": 1}), "owner"),
        ("/engine", json!({"engine": "stockfish"}), "owner"),
        ("/resign", json!({"player": "white"}), "white"),
    ] {
        game.post(path, body.clone()).refused(401, "token_required");
        let others =
            tokens.as_object().unwrap().iter().filter(|(name, _)| *name != role).map(|(_, token)| token);
        for token in others.chain([&foreign["white"]]) {
            holding(&game, token).post(path, body.clone()).refused(403, "wrong_token");
        }
        holding(&game, &tokens[role]).post(path, body).ok();
    }
    let (game, tokens) = private_game(&server, "web-user", "api-user");
    server.viewer.post("/game/move", json!({"game": game.id(), "move": "e4"})).refused(401, "token_required");
    server.viewer.post("/game/move", json!({"game": game.id(), "move": "e4", "token": tokens["white"]})).ok();
    holding(&game, &tokens["white"]).post("/abort", json!({})).refused(403, "wrong_token");
    holding(&game, &tokens["owner"]).post("/abort", json!({})).ok();
}

#[test]
fn nothing_leaks_before_the_end() {
    let mut server = Server::start();
    server.api.post("/api/game/eval-quality", json!({"quality": "fast"})).ok();
    let (game, tokens) = private_game(&server, "centaur", "api-user");
    let id = game.id();
    holding(&game, &tokens["white_person"]).post("/suggest", reasoned("h4")).refused(403, "wrong_token");
    holding(&game, &tokens["white"]).post("/suggest", reasoned("h4")).ok();
    server.crash_and_restart();
    let game = server.api.under(&game.prefix);

    let mut seen = vec![server.log(), server.api.get("/api/games").text];
    for token in [None, Some(&tokens["black"]), Some(&tokens["owner"])] {
        let dress = |client: &Client| token.map_or(client.clone(), |token| holding(client, token));
        let game = dress(&game);
        let viewer = dress(&server.viewer);
        seen.extend(["?verbose=1", "/moves", "/wait?color=black&timeout=0"].map(|path| game.get(path).text));
        seen.extend(
            [format!("/state?game={id}"), format!("/games/{id}"), "/games".into()]
                .map(|path| viewer.get(&path).text),
        );
        seen.extend(
            [format!("/events?game={id}"), format!("/stream?games={id}")]
                .map(|path| viewer.events(&path).next().unwrap().to_string()),
        );
    }
    let secrets: Vec<_> = tokens.as_object().unwrap().values().map(text).collect();
    for shown in &seen {
        assert!(
            ["secret", "h2h4", "score_cp"].iter().chain(&secrets).all(|secret| !shown.contains(secret)),
            "{shown}"
        );
    }
    for file in fs::read_dir(server.folder.path().join("data")).unwrap() {
        let stored = String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).into_owned();
        assert!(secrets.iter().all(|secret| !stored.contains(secret)));
    }

    let person = holding(&game, &tokens["white_person"]);
    has(&person.state(), json!({"pending_suggestion": {"white": {"tactical_reasoning": "secret tactics"}}}));
    holding(&game, &tokens["white"]).try_move("h4").refused(400, "wrong_seat");
    server
        .viewer
        .post("/game/move", json!({"game": id, "move": "h4", "token": tokens["white"]}))
        .refused(403, "wrong_token");
    person.play("h4");
    holding(&game, &tokens["owner"]).post("/abort", json!({})).ok();
    let after = server.viewer.with(BROWSER).get(&format!("/state?game={id}")).ok();
    assert!(after["eval"].is_object() && after["move_log"][0]["tactical_reasoning"] == "secret tactics");
}

#[test]
fn a_centaurs_person_bargains_and_resigns_for_its_own_side_only() {
    let server = Server::start();
    let (game, tokens) = private_game(&server, "centaur", "api-user");
    let person = holding(&game, &tokens["white_person"]);
    let other = holding(&game, &tokens["black"]);
    person.play("e4");
    other.play("e5");
    other.post("/undo", json!({"player": "black"})).ok();
    has(&person.post("/undo", json!({"player": "white"})).ok(), json!({"state": {"turn": "black"}}));
    other.post("/draw", json!({"player": "black", "action": "offer"})).ok();
    person.post("/draw", json!({"player": "white", "action": "decline"})).ok();
    person.post("/resign", json!({"player": "black"})).refused(403, "wrong_token");
    person.post("/abort", json!({})).refused(403, "wrong_token");
    has(&person.post("/resign", json!({"player": "white"})).ok(), json!({"state": {"winner": "black"}}));
}

#[test]
fn a_rematch_is_one_game_in_which_each_token_keeps_its_holders_seat() {
    let mut server = Server::start();
    let started = server
        .api
        .post("/api/games", json!({"white": "web-user", "black": "web-user", "private": true}))
        .created();
    let id = &started["id"];
    let tokens = &started["tokens"];
    let act = |server: &Server, role: &str, action: &str, game: &serde_json::Value, player: &str| {
        let body = json!({"game": game, "token": tokens[role], "venue": "Beside", "player": player});
        server.viewer.post(&format!("/game/{action}"), body)
    };
    act(&server, "white", "resign", id, "white").ok();
    act(&server, "owner", "rematch", id, "white").refused(403, "wrong_token");
    for claimed_side in ["white", "black"] {
        assert!(act(&server, "white", "rematch", id, claimed_side).ok()["started"].is_null());
    }
    server.crash_and_restart();
    let accepted = act(&server, "black", "rematch", id, "black").ok();
    let next = &accepted["started"]["id"];
    assert_eq!(
        (&act(&server, "white", "rematch", id, "white").ok()["started"]["id"], &accepted["tokens"]),
        (next, &json!({}))
    );
    server.crash_and_restart();
    let old = server.api.get(&format!("/api/games/{}", id.as_str().expect("an id"))).ok();
    assert_eq!(old["rematch"]["game"], *next);

    act(&server, "white", "resign", next, "white").refused(403, "wrong_token");
    act(&server, "white", "resign", next, "black").ok();
}
