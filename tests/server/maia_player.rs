//! Maia as a player, with a small network in the place of its makers'.

#[path = "../../crates/maia/tests/network/sample.rs"]
mod sample;

use std::{collections::HashSet, fs};

use serde_json::json;

use crate::{
    harness::{Server, eventually, has, text},
    lab::Desk,
    stand_in::StandIn,
};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("small.pb.gz", sample::file(&sample::net()));
    desk
}

#[test]
fn without_sound_weights_maia_is_refused_with_the_way_to_get_them() {
    let desk = desk();
    assert!(desk.refused("match maia:1500 sparring:0").contains("`computer-chess maia download 1500`"));
    assert!(desk.refused("match maia:1550 sparring:0").contains("in steps of 100"));
    assert!(desk.refused("match maia:1500,temperature=-1 sparring:0").contains("from 0 to 10"));
    assert!(
        desk.refused("match maia:1500,weights=small.pb.gz sparring:0 --variant chess960")
            .contains("Maia cannot play Chess960")
    );

    desk.write("maia-1500.pb.gz", sample::file(&sample::net()));
    assert!(
        desk.refused("match maia:1500 sparring:0 --maia-dir .")
            .contains("maia-1500.pb.gz cannot be used: it is damaged")
    );
    assert!(desk.refused("maia --maia-dir .").contains("maia-1500.pb.gz cannot be used"));
    assert_eq!(desk.json("maia")["ratings"], json!([]));
    desk.write("cut.pb.gz", &sample::file(&sample::net())[..99]);
    assert!(
        desk.refused("match maia:1500,weights=cut.pb.gz sparring:0").contains("cut.pb.gz cannot be used")
    );
}

#[test]
fn a_download_that_is_not_the_makers_file_is_not_kept() {
    let service = StandIn::start(|_| json!({}));
    let desk = Desk::new();
    let refusal = desk.refused(&format!("maia download 1100 --maia-dir nets --maia-url {}", service.url));
    assert!(refusal.contains("maia-1100.pb.gz could not be downloaded"), "{refusal}");
    assert!(fs::read(desk.0.path().join("nets/maia-1100.pb.gz")).is_err());

    let server = Server::with_flags(&["--maia-url", &service.url]);
    let refusal =
        server.viewer.post("/maia/download", json!({"rating": "1900"})).refused(503, "engine_unavailable");
    assert!(refusal.contains("maia-1900.pb.gz"), "{refusal}");
    let asked = server.viewer.get("/analysis/people?fen=4k3/8/8/8/8/8/8/R3K3+w+-+-+0+1&moves=&rating=1900");
    assert!(asked.refused(503, "engine_unavailable").contains("Maia 1900 is not on the server"));
}

#[test]
fn a_temperature_varies_its_games_and_the_seed_fixes_them() {
    let desk = desk();
    let games = |options: &str, seed: u32| {
        let maia = format!("maia:1500,weights=small.pb.gz{options}");
        let file = format!("games-{}.pgn", rand::random::<u32>());
        desk.json(&format!(
            "match {maia} {maia} --book start --games 2 --max-plies 16 --seed {seed} --pgn {file}"
        ));
        let pgn = desk.read(&file);
        let moves = pgn.lines().filter(|line| !line.starts_with('[')).collect::<Vec<_>>().join(" ");
        moves.split(['{', '}']).step_by(2).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(games("", 1), games("", 2));
    assert_eq!(games(",temperature=1", 1), games(",temperature=1", 1));
    assert_ne!(games(",temperature=1", 1), games(",temperature=1", 2));
}

#[test]
fn only_against_a_person_does_it_vary_its_openings() {
    let desk = desk();
    let folder = desk.0.path().display();
    desk.write("players.toml", format!("[players]\nsmall = 'maia:1500,weights={folder}/small.pb.gz'"));
    let server = Server::with_flags(&["--players", &format!("{folder}/players.toml")]);
    let first_moves = |opponent: &str| {
        let first_move = |seed: u32| {
            let game = server.side_game(json!({"white_player": "small", "black": opponent, "seed": seed}));
            let state = eventually("a move", || Some(game.state()).filter(|state| state["turn"] == "black"));
            has(&state, json!({"players": {"white": "maia"}}));
            text(&state["fen"]).to_owned()
        };
        HashSet::<_>::from_iter((0..8).map(first_move)).len()
    };
    assert_eq!(first_moves("api-user"), 1);
    assert!(first_moves("web-user") > 1);
    let own_file = server.api.post("/api/games", json!({"white_player": "maia:1500,weights=small.pb.gz"}));
    assert!(own_file.refused(400, "invalid_field").contains("only the operator"));
}
