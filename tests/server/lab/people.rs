//! People and centaurs in runs.

use std::{thread, time::Duration};

use serde_json::{Value, json};

use super::{Desk, names};
use crate::harness::{Client, Reply, Server, eventually, has, reasoned, text};

/// One holder of a key in a run.
struct Seat {
    run: String,
    key: String,
}

impl Seat {
    fn of(run: &Value, key: &str) -> Self {
        Self { run: format!("/api/matches/{}", text(&run["id"])), key: text(&run["keys"][key]).into() }
    }

    fn client(&self, server: &Server) -> Client {
        server.api.with(("authorization", &format!("Bearer {}", self.key)))
    }

    fn next(&self, server: &Server, seconds: f64) -> Value {
        self.client(server).get(&format!("{}/next?timeout={seconds}", self.run)).ok()
    }

    fn at_board(&self, server: &Server, game: &Value, action: &str, fields: Value) -> Reply {
        let body = crate::harness::merged(json!({"game": game, "token": self.key}), fields);
        server.viewer.post(&format!("/game/{action}"), body)
    }

    fn after(&self, server: &Server, games: u32) -> Value {
        eventually("the score", || {
            Some(server.api.get(&self.run).ok()).filter(|view| view["played_games"] == games)
        })
    }
}

#[test]
fn a_person_has_no_deadline_and_no_tries_and_goes_on_after_a_restart() {
    let mut server = Server::start();
    let terms = json!({"a": "person,name=Ada", "b": "sparring:0", "book": "start", "games": 4, "deadline": 1, "tries": 1});
    let run = server.api.post("/api/matches", terms).created();
    let ada = Seat::of(&run, "a");
    let game = ada.next(&server, 20.0)["game"].clone();
    ada.at_board(&server, &game, "move", json!({"move": "e5"})).refused(400, "illegal_move");
    Seat::of(&run, "stop")
        .at_board(&server, &game, "move", json!({"move": "e4"}))
        .refused(403, "wrong_token");
    thread::sleep(Duration::from_millis(1500));
    server.crash_and_restart();

    assert_eq!(ada.next(&server, 20.0)["game"], game);
    ada.at_board(&server, &game, "move", json!({"move": "e4"})).ok();
    assert_ne!(ada.at_board(&server, &game, "undo", json!({"player": "white"})).status, 200);
    ada.at_board(&server, &game, "resign", json!({"player": "white"})).ok();
    // No game begins until she asks for it.
    has(
        &ada.after(&server, 1),
        json!({"playing": [], "waiting_for": ["Ada"], "report": {"identities": {"a": "person Ada"}}}),
    );
    assert_eq!(ada.next(&server, 20.0)["color"], "black");
    has(&server.api.get("/api/players/Ada/profile").ok(), json!({"losses_by": {"resigned": 1}}));
}

#[test]
fn a_centaurs_agent_suggests_and_its_person_moves() {
    let server = Server::start();
    let terms = json!({"a": "centaur,name=Pair", "b": "sparring:0", "book": "start", "games": 2});
    let run = server.api.post("/api/matches", terms).created();
    let agent = Seat::of(&run, "a");
    let person = Seat::of(&run, "a_person");
    assert_eq!(agent.next(&server, 0.3), json!({"done": false}));
    let game = person.next(&server, 20.0)["game"].clone();
    assert_eq!(agent.next(&server, 20.0)["game"], game);

    agent.client(&server).post(&format!("/api/games/{}/suggest", text(&game)), reasoned("e4")).ok();
    agent.at_board(&server, &game, "move", json!({"move": "e4"})).refused(403, "wrong_token");
    person.at_board(&server, &game, "move", json!({"move": "d4"})).ok();
    person.at_board(&server, &game, "resign", json!({"player": "white"})).ok();
    has(&person.after(&server, 1)["report"], json!({"losses": 1, "identities": {"a": "centaur Pair"}}));
}

#[test]
fn a_person_needs_a_name_and_is_published_only_if_asked() {
    let server = Server::start();
    let nameless = server.api.post("/api/ratings", json!({"player": "person"}));
    assert!(nameless.refused(400, "invalid_field").contains("person,name=Ada"));
    let run =
        server.api.post("/api/ratings", json!({"player": "person,name=Ada Lovelace", "start": 0})).created();
    let ada = Seat::of(&run, "a");
    let seat = ada.next(&server, 20.0);
    ada.at_board(&server, &seat["game"], "resign", json!({"player": seat["color"]})).ok();
    ada.after(&server, 1);

    let desk = Desk::new();
    let publish = format!("leaderboard {} --html site", server.data_dir_flag());
    assert_eq!(names(&desk.json(&format!("{publish} --people"))), ["Ada Lovelace"]);
    assert!(desk.read("site/downloads/games.pgn").contains("Lovelace"));
    desk.json(&publish);
    let mut search = std::process::Command::new("grep");
    let found = search.args(["-rl", "Lovelace", "site"]).current_dir(desk.0.path()).output().expect("grep");
    assert_eq!((found.status.code(), String::from_utf8_lossy(&found.stdout).as_ref()), (Some(1), ""));
}
