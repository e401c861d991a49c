//! The caps on games and streams, made small enough to reach.

use std::time::Duration;

use jev::services::Models;
use players::EngineConfig;
use serde_json::json;
use server::{Bundle, Config, Limits, Server};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::harness::{BROWSER, Client, Reply, eventually, has, text};

fn with_limits(limits: Limits, test: impl FnOnce(Client, Client)) {
    let folder = TempDir::new().expect("a temporary folder");
    let runtime = Runtime::new().expect("a runtime");
    let config = Config {
        models: Models::default(),
        host: "127.0.0.1".into(),
        api_port: 0,
        viewer_port: 0,
        allowed_hosts: Vec::new(),
        access_token: None,
        data_dir: folder.path().into(),
        durability: server::Durability::PowerCut,
        conversion_progress: |_, _| {},
        art_dir: None,
        engines: EngineConfig::default(),
        players: String::new(),
        limits,
        boards: 1,
        lab_cores: 1,
        bundle: Bundle::default(),
    };
    let server = runtime.block_on(Server::bind(config)).expect("a server");
    let api = Client::of(server.api_address());
    let viewer = Client::of(server.viewer_address());
    runtime.spawn(server.run(std::future::pending::<()>()));
    test(api, viewer.with(BROWSER));
}

fn start(api: &Client) -> Reply {
    api.post("/api/games", json!({"black": "api-user"}))
}

fn game(api: &Client) -> Client {
    api.under(&format!("/api/games/{}", text(&start(api).created()["id"])))
}

#[test]
fn a_finished_game_makes_room_for_another() {
    with_limits(Limits { open_games: 2, ..Limits::default() }, |api, _| {
        let [first, _] = [game(&api), game(&api)];
        start(&api).refused(429, "too_many_games");
        first.post("/abort", json!({})).ok();
        start(&api).created();
    });
}

#[test]
fn an_idle_game_leaves_memory_and_wakes_on_its_next_request() {
    with_limits(Limits { open_games: 1, idle: Duration::from_millis(300), ..Limits::default() }, |api, _| {
        let sleeper = game(&api);
        sleeper.play("e4");
        eventually("room", || (start(&api).status == 201).then_some(()));
        has(&sleeper.play("e5"), json!({"last_move": {"ply": 2}}));
    });
}

#[test]
fn streams_and_waits_share_a_cap_and_give_their_place_back() {
    with_limits(Limits { streams: 1, ..Limits::default() }, |api, viewer| {
        let game = game(&api);
        let stream = viewer.events("/events");
        viewer.get("/stream?games=main").refused(429, "too_many_streams");
        game.get("/wait?color=black").refused(429, "too_many_streams");
        game.get("/wait?color=white").ok();
        drop(stream);
        eventually("a free place", || (game.get("/wait?color=black&timeout=0").status == 200).then_some(()));
    });
}
