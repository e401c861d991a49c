//! Matches on a server, as an outside agent meets them.

use serde_json::{Value, json};

use super::{Desk, names, number};
use crate::harness::{ABSENT, BROWSER, Client, Server, eventually, has, items, merged, text};

pub struct Entered {
    pub path: String,
    keys: Value,
}

impl Entered {
    /// By default an agent plays two games against random moves.
    pub fn new(server: &Server, terms: Value) -> Self {
        let terms = merged(json!({"a": "agent", "b": "sparring:0", "games": 2}), terms);
        let mut started = server.api.post("/api/matches", terms).created();
        Self { path: format!("/api/matches/{}", text(&started["id"])), keys: started["keys"].take() }
    }

    fn holding(&self, server: &Server, key: &str) -> Client {
        server.api.under(&self.path).with(("authorization", &format!("Bearer {}", text(&self.keys[key]))))
    }

    pub fn seat(&self, server: &Server, key: &str) -> (Client, String) {
        let seat = self.holding(server, key).get("/next").ok();
        let game = server.api.under(&format!("/api/games/{}", text(&seat["game"])));
        (
            game.with(("authorization", &format!("Bearer {}", text(&seat["token"])))),
            text(&seat["color"]).into(),
        )
    }

    pub fn resign(&self, server: &Server) {
        let (game, color) = self.seat(server, "a");
        game.post("/resign", json!({"player": color})).ok();
    }

    pub fn view(&self, server: &Server) -> Value {
        server.api.get(&self.path).ok()
    }

    pub fn report(&self, server: &Server) -> Value {
        eventually("the end", || Some(self.view(server)).filter(|view| view["status"] != "running"))["report"]
            .take()
    }
}

fn any_move(game: &Client) -> Value {
    game.play(text(&game.get("/legal-moves").ok()["moves"]).split(' ').next().expect("a move"))
}

#[test]
fn an_agent_cannot_better_its_score_by_anything_but_chess() {
    let server = Server::start();
    let entered = Entered::new(&server, json!({"seed": 7}));
    has(&entered.view(&server), json!({"waiting_for": ["agent"], "seed": null, "playing": []}));
    let (game, color) = entered.seat(&server, "a");
    assert_eq!(color, "white");
    has(&game.state(), json!({"private": true, "seed": ABSENT, "last_move": {"ply": 8}}));
    any_move(&game);
    for (route, body) in [
        ("/abort", json!({})),
        ("/pause", json!({})),
        ("/undo", json!({"player": "white"})),
        ("/draw", json!({"player": "white", "action": "offer"})),
        ("/level", json!({"level": 0})),
        ("/engine", json!({"engine": "gnuchess"})),
        ("/name", json!({"color": "white", "name": "Another"})),
    ] {
        game.post(route, body).refused(403, "match_rules");
    }
    game.post("/resign", json!({"player": "black"})).refused(403, "wrong_token");
    game.post("/phone-a-friend", json!({"kind": "eval"})).refused(400, "no_hints_left");
    server.api.under(&game.prefix).try_move("a3").refused(401, "token_required");
    entered.holding(&server, "a").post("/stop", json!({})).refused(403, "wrong_token");
    entered.holding(&server, "stop").get("/next").refused(403, "wrong_token");
    assert_eq!(entered.seat(&server, "a").0.prefix, game.prefix);
    assert!(server.viewer.with(BROWSER).get(&format!("/state?game={}", game.id())).ok()["eval"].is_null());

    (0..2).for_each(|_| entered.resign(&server));
    let done = entered.holding(&server, "a").get("/next").ok();
    has(
        &done,
        json!({"done": true, "report": {"losses": 2, "pentanomial": [1, 0, 0, 0, 0], "endings": {"resigned": 2}}}),
    );
    has(&entered.view(&server), json!({"status": "finished", "seed": 7}));
    assert_eq!(server.api.get(&format!("{}/pgn", entered.path)).text.matches("[Event ").count(), 2);
}

#[test]
fn bad_tries_and_missed_deadlines_are_kept_apart_from_chess() {
    let server = Server::start();
    let entered = Entered::new(&server, json!({"hints": 1, "deadline": 3600}));
    let (game, _) = entered.seat(&server, "a");
    game.post("/phone-a-friend", json!({"kind": "eval"})).ok();
    assert!(game.try_move("pass").refused(400, "unreadable_move").ends_with("tries left for this move: 2"));
    any_move(&game);
    game.try_move("Ka8").refused(400, "illegal_move");
    game.try_move("Ka8").refused(400, "illegal_move");
    assert!(game.try_move("?").refused(400, "unreadable_move").ends_with("this game is lost"));
    has(&game.state(), json!({"status": "forfeited", "winner": "black", "forfeit": "out_of_tries"}));
    entered.resign(&server);
    let conduct =
        json!({"moves": 1, "unreadable": 2, "illegal": 2, "hints": 1, "forfeits": {"out_of_tries": 1}});
    has(&entered.report(&server), json!({"conduct": {"a": conduct}, "without_forfeits": {"games": 0}}));

    let hurried = Entered::new(&server, json!({"deadline": 1}));
    eventually("the end, though the agent keeps asking", || {
        hurried.holding(&server, "a").get("/next").ok()["done"].as_bool()
    });
    has(
        &hurried.report(&server),
        json!({"losses": 2, "conduct": {"a": {"forfeits": {"missed_deadline": 2}}}}),
    );
}

#[test]
fn two_agents_meet_and_a_stop_counts_only_finished_games() {
    let server = Server::start();
    let entered = Entered::new(&server, json!({"b": "agent", "games": 4}));
    assert_eq!(entered.holding(&server, "a").get("/next?timeout=0").ok(), json!({"done": false}));
    let (as_black, color) = entered.seat(&server, "b");
    assert_eq!(color, "black");
    as_black.try_move("a3").refused(403, "wrong_token");
    entered.resign(&server);
    let (unfinished, _) = entered.seat(&server, "b");
    let stopped = entered.holding(&server, "stop").post("/stop", json!({})).ok();
    has(&stopped, json!({"status": "stopped", "playing": [], "report": {"games": 1, "losses": 1}}));
    has(&unfinished.state(), json!({"status": "aborted"}));
    has(&entered.holding(&server, "b").get("/next").ok(), json!({"done": true}));
}

#[test]
fn matches_go_on_after_a_crash() {
    let mut server = Server::start();
    let machines = json!({"a": "sparring:6", "b": "sparring:5", "games": 16, "seed": 3});
    let with_agent = Entered::new(&server, json!({"games": 4}));
    let alone = Entered::new(&server, machines.clone());
    with_agent.resign(&server);
    let (game, _) = with_agent.seat(&server, "a");
    game.get("/wait?color=black").ok();
    game.try_move("?").refused(400, "unreadable_move");
    server.crash_and_restart();

    let (same, _) = with_agent.seat(&server, "a");
    assert_eq!(same.prefix, game.prefix);
    assert!(same.try_move("?").refused(400, "unreadable_move").ends_with("for this move: 1"));
    (0..3).for_each(|_| with_agent.resign(&server));
    has(&with_agent.report(&server), json!({"games": 4, "losses": 4}));
    let resumed = alone.report(&server);
    let undisturbed = Entered::new(&server, machines).report(&server);
    has(
        &resumed,
        json!({"games": 16, "pentanomial": undisturbed["pentanomial"], "endings": undisturbed["endings"]}),
    );

    server.crash_and_restart();
    let page = server.api.get("/api/matches?limit=2").ok();
    assert_eq!(page["matches"][1]["report"], resumed);
    assert_eq!(
        items(
            &server.api.get(&format!("/api/matches?before={}", text(&page["next_before"]))).ok()["matches"]
        )
        .len(),
        1
    );
}

#[test]
fn a_request_names_no_program_and_keeps_within_the_limits() {
    let server = Server::start();
    let start =
        |terms| server.api.post("/api/matches", merged(json!({"a": "agent", "b": "sparring:0"}), terms));
    assert!(
        start(json!({"b": "uci:/bin/sh"})).refused(400, "invalid_field").contains("cannot name a program")
    );
    server.api.post("/api/ratings", json!({"player": "UCI:/bin/sh"})).refused(400, "invalid_field");
    server.api.post("/api/games", json!({"black": "uci"})).refused(400, "invalid_field");
    assert!(
        start(json!({"b": "leela"})).refused(400, "invalid_field").starts_with("b: the player \"leela\"")
    );
    start(json!({"games": 1_000_000})).refused(400, "invalid_field");
    server.api.get("/api/matches/nothing").refused(404, "no_match");
    start(json!({"book": "openings.epd"})).refused(400, "invalid_field");
}

#[test]
fn a_rating_is_a_match_against_the_ladder() {
    let server = Server::start();
    let started =
        server.api.post("/api/ratings", json!({"player": "sparring:1", "games": 10, "seed": 1})).created();
    let report =
        Entered { path: format!("/api/matches/{}", text(&started["id"])), keys: Value::Null }.report(&server);
    has(&report, json!({"games": 10, "basis": "ladder", "los": null}));
    assert!(items(&report["rungs"]).len() > 1 && number(&report["elo_high"]) < 1200.0, "{report}");
}

#[test]
fn an_agent_plays_a_game_in_each_slot_and_keeps_them_over_a_restart() {
    let mut server = Server::start();
    let entered = Entered::new(&server, json!({"games": 4, "concurrency": 3}));
    let game_in = |server: &Server, slot: u32| {
        entered.holding(server, "a").get(&format!("/next?slot={slot}")).ok()["game"].take()
    };
    let first = game_in(&server, 2);
    has(&entered.view(&server), json!({"playing": [first]}));
    let games = [game_in(&server, 0), game_in(&server, 1), first];
    assert!(games[0] != games[1] && !games[..2].contains(&games[2]));
    entered.holding(&server, "a").get("/next?slot=3").refused(400, "invalid_field");
    server.crash_and_restart();
    assert_eq!([0, 1, 2].map(|slot| game_in(&server, slot)), games);
    entered.resign(&server);
    assert!(!games.contains(&game_in(&server, 0)));
}

#[test]
fn a_match_can_withhold_the_aids_and_says_so() {
    let mut server = Server::start();
    let entered = Entered::new(&server, json!({"aids": false}));
    entered.seat(&server, "a");
    server.crash_and_restart();
    let (game, _) = entered.seat(&server, "a");
    for route in ["/analysis", "/legal-moves"] {
        game.get(route).refused(403, "match_rules");
    }
    server.viewer.get(&format!("/game/legal-moves?game={}", game.id())).refused(403, "match_rules");
    assert_eq!(
        game.try_move("Na8").refused(400, "illegal_move"),
        "Na8 is not legal in this position; tries left for this move: 2"
    );
    has(&entered.view(&server)["report"], json!({"aids": false, "identities": {"a": "agent, without aids"}}));
}

#[test]
fn stopping_its_run_does_not_show_an_agent_the_seed() {
    let server = Server::start();
    let entered = Entered::new(&server, json!({"seed": 424242}));
    entered.resign(&server);
    let id = entered.path.rsplit('/').next().expect("an id");
    Desk::new().json(&format!("runs stop {id} {}", server.data_dir_flag()));
    has(&entered.view(&server), json!({"status": "stopped", "seed": null}));
    for page in [format!("/matches/{id}"), "/leaderboard".into(), "/players/agent".into()] {
        assert!(!server.viewer.get(&page).text.contains("424242"), "{page}");
    }
}

#[test]
fn agents_share_a_row_only_under_one_name() {
    let server = Server::start();
    for agent in ["agent", "agent,name=Mine", "agent", "agent,name=Mine"] {
        let entered = Entered::new(&server, json!({"a": agent}));
        entered.resign(&server);
        entered.resign(&server);
        entered.report(&server);
    }
    assert_eq!(names(&server.api.get("/api/leaderboard").ok()), ["Mine", "agent", "agent (2)"]);
}
