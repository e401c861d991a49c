//! Round robins and gauntlets.

use serde_json::{Value, json};

use super::{Desk, number};
use crate::harness::{Server, eventually, has, items, text};

const THREE: &str = "tournament sparring:1 sparring:5 sparring:3 --games 6";

fn column(rows: &Value, field: &str) -> Value {
    items(rows).iter().map(|row| row[field].clone()).collect()
}

#[test]
fn shards_and_a_report_of_their_files_give_the_whole_tournament() {
    let desk = Desk::new();
    let whole = desk.json(THREE);
    has(&whole, json!({"complete": true, "pairings": [{"games": 6}, {"games": 6}, {"games": 6}]}));
    has(
        &whole["standings"],
        json!([{"player": "sparring:5", "elo": 1068.0, "games": 12, "group": 0}, {"player": "sparring:3"}, {"player": "sparring:1"}]),
    );
    (1..=2).for_each(|shard| drop(desk.json(&format!("{THREE} --shard {shard}/2 --pgn {shard}.pgn"))));
    let merged = desk.json("report 1.pgn 2.pgn --table");
    for field in ["player", "elo", "wins", "draws"] {
        assert_eq!(column(&merged["standings"], field), column(&whole["standings"], field));
    }
    assert!(number(&desk.json("report 1.pgn --table")["missing_games"]) > 0.0);
}

#[test]
fn a_gauntlet_without_a_rung_counts_from_its_mean_and_tells_twins_apart() {
    let report = Desk::new()
        .json("tournament gnuchess:1 stockfish:20 stockfish:20 --gauntlet --games 2 --depth 1 --max-plies 60 --seed 1");
    assert_eq!(
        column(&report["pairings"], "players"),
        json!([{"a": "gnuchess:1", "b": "stockfish:20"}, {"a": "gnuchess:1", "b": "stockfish:20 (2)"}])
    );
    assert_eq!(column(&report["standings"], "group"), json!([1, 1, 1]));
    assert!(items(&report["standings"]).iter().map(|row| number(&row["elo"])).sum::<f64>().abs() < 0.5);
}

#[test]
fn another_tools_games_are_ranked_and_their_names_stay_text() {
    let desk = Desk::new();
    let game = |white, black, result| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n1. e4 {result}\n\n")
    };
    let games = [
        game("Top", "\u{1b}[2JMid", "1-0"),
        game("Low", "\u{1b}[2JMid", "0-1"),
        game("X", "Y", "1/2-1/2"),
        game("Top", "Low", "*"),
    ];
    desk.write("all.pgn", games.concat());
    let report = desk.json("report all.pgn --table");
    has(
        &report["standings"],
        json!([{"player": "Top", "elo_high": null}, {"player": "[2JMid"}, {"player": "Low", "elo_low": null}, {"group": 2}, {"group": 2}]),
    );
    assert_eq!(report["skipped_games"], 1);
}

#[test]
fn two_agents_play_their_pairings_with_one_key_each_across_a_restart() {
    let mut server = Server::start();
    let body = json!({"players": ["agent,name=One", "sparring:0", "agent,name=Two"], "games": 2});
    let started = server.api.post("/api/tournaments", body).created();
    let path = format!("/api/matches/{}", text(&started["id"]));
    has(&started, json!({"planned_games": 6, "waiting_for": ["One", "Two"]}));
    let holding = |server: &Server, key: &str| {
        server.api.with(("authorization", &format!("Bearer {}", text(&started["keys"][key]))))
    };
    let next = |server: &Server, key| holding(server, key).get(&format!("{path}/next?timeout=0.05")).ok();
    let resign = |server: &Server, key| {
        let seat = eventually("a game", || {
            Some((next(server, "1"), next(server, "3"), next(server, key)).2)
                .filter(|seat| seat["game"].is_string())
        });
        holding(server, key)
            .post(&format!("/api/games/{}/resign", text(&seat["game"])), json!({"player": seat["color"]}))
            .ok();
    };
    (0..3).for_each(|_| resign(&server, "1"));
    holding(&server, "3").post(&format!("{path}/stop"), json!({})).refused(403, "wrong_token");
    server.crash_and_restart();
    resign(&server, "1");
    let done = eventually("the end", || Some(next(&server, "1")).filter(|next| next["done"] == true));
    has(
        &done,
        json!({"report": {"players": {"b": "Two"}, "losses": 2}, "tournament": {"pairings": [{"games": 2}, {"games": 2}, {"games": 0}]}}),
    );

    let operator = holding(&server, "stop");
    has(
        &operator.post(&format!("{path}/stop"), json!({})).ok(),
        json!({"status": "stopped", "played_games": 4}),
    );
    let pairing = text(&started["report"]["pairings"][2]["id"]);
    operator.post(&format!("/api/matches/{pairing}/resume"), json!({})).refused(403, "match_rules");
    operator.post(&format!("{path}/resume"), json!({})).ok();
    (0..2).for_each(|_| resign(&server, "3"));
    let view =
        eventually("the end", || Some(server.api.get(&path).ok()).filter(|view| view["complete"] == true));
    assert_eq!(column(&view["report"]["standings"], "wins"), json!([4, 2, 0]));
    has(&server.api.get("/api/matches").ok(), json!({"matches": [], "tournaments": [{"id": started["id"]}]}));
    assert_eq!(server.api.get(&format!("{path}/pgn")).text.matches("[Event ").count(), 6);
}

#[test]
fn a_tournament_that_cannot_be_played_is_refused_at_once() {
    let server = Server::start();
    for (players, cause) in [
        (json!(["agent"]), "2 to 32"),
        (json!(vec!["agent"; 33]), "2 to 32"),
        (json!(["agent", "uci:/bin/sh"]), "cannot name a program"),
    ] {
        let reply = server.api.post("/api/tournaments", json!({"players": players}));
        assert!(reply.status == 400 && reply.text.contains(cause), "{}", reply.text);
    }
    has(&server.api.get("/api/matches").ok(), json!({"matches": []}));
}

#[test]
fn the_form_starts_a_gauntlet() {
    let server = Server::start();
    let form = "kind=tournament&players=agent&more_players=sparring:0%0D%0Asparring:1&gauntlet=on&games=2&clock=60%2B1";
    assert!(
        server
            .viewer
            .send("POST", "/matches", form.as_bytes())
            .text
            .contains("Gauntlet of agent, sparring:0, sparring:1")
    );
    has(
        &server.api.get("/api/matches").ok(),
        json!({"tournaments": [{"gauntlet": true, "planned_games": 4}]}),
    );
}
