//! Profiles, and puzzles from a player's own mistakes.

use serde_json::{Value, json};

use super::{Desk, printed};
use crate::{
    harness::{Server, eventually, has, items, text},
    stand_in::StandIn,
};

fn first_sentence(profile: &Value) -> &str {
    text(&profile["summary"][0])
}

#[test]
fn a_model_that_cannot_see_blocked_paths_is_told_so() {
    let service =
        StandIn::start(|_| json!({"choices": [{"finish_reason": "stop", "message": {"content": "Rh5"}}]}));
    let desk = Desk::new();
    desk.json(&format!(
        "match llm:openai/stand-in,base_url={},name=Blind sparring:0 --games 10 --book start",
        service.url
    ));
    let unreviewed = desk.json("profile blind --no-review");
    has(
        &unreviewed,
        json!({"player": "Blind", "losses_by": {"out_of_tries": 10}, "illegal_by": {"blocked_path": 30}, "complete": false}),
    );
    has(&unreviewed["illegal_by_move"][0], json!({"first_move": 1, "count": 30, "of": 30}));

    let profile = desk.json("profile Blind");
    assert!(
        first_sentence(&profile).contains(
            "forfeits 10 of 10 games, by illegal answers, most often by moving along a blocked path"
        ),
        "{profile}"
    );
    has(&profile, json!({"complete": true, "too_few_games": false, "rung": {"player": "sparring:0"}}));
    assert_eq!(desk.json("profile Blind --stockfish ./nothing"), profile, "a second look needs no engine");
    assert!(desk.refused("profile Nobody").contains("no player called"));
}

#[test]
fn an_agents_illegal_moves_keep_their_flaws() {
    let mut server = Server::start();
    let run = server
        .api
        .post("/api/matches", json!({"a": "agent,name=Ada", "b": "sparring:0", "book": "start", "games": 2}))
        .created();
    let agent = server.api.with(("authorization", &format!("Bearer {}", text(&run["keys"]["a"]))));
    let path = format!("/api/matches/{}", text(&run["id"]));
    let game = agent.under(&format!("/api/games/{}", text(&agent.get(&format!("{path}/next")).ok()["game"])));
    for illegal in ["e4e5", "Nd2", "Nf4"] {
        assert_eq!(game.try_move(illegal).status, 400);
    }
    eventually("the game is scored", || (server.api.get(&path).ok()["played_games"] == 1).then_some(()));
    server.crash_and_restart();
    let profile = server.api.get("/api/players/Ada/profile").ok();
    assert_eq!(profile["illegal_by"], json!({"no_such_piece": 1, "takes_own_piece": 1, "out_of_reach": 1}));
    assert!(
        profile["too_few_games"] == true && profile["summary"].to_string().contains("too few"),
        "{profile}"
    );
}

#[test]
fn one_player_hangs_pieces_and_another_gives_stalemate() {
    let server = Server::start();
    let hanging = server.side_game(json!({"white_name": "Ada", "pgn": "e4 d5"}));
    hanging.post("/move", json!({"move": "Qg4", "tactical_reasoning": "The queen is safe here."})).ok();
    hanging.play("Bxg4");
    hanging.post("/resign", json!({"player": "white"})).ok();
    server.side_game(json!({"white_name": "Bo", "fen": "7k/8/6K1/8/8/8/8/5Q2 w - - 0 60"})).play("Qf7");

    let ada = server.api.get("/api/players/Ada/profile").ok();
    assert!(first_sentence(&ada).contains("gives away the most by hanging a piece"), "{ada}");
    has(
        &ada,
        json!({"pool": null, "reasons": {"hangs_piece": 1}, "phases": {"opening": {"count": 1, "of": 2}}}),
    );
    has(&ada["worst_moves"][0], json!({"move": "2. Qg4", "reasoning": "The queen is safe here."}));
    let bo = server.api.get("/api/players/Bo/profile").ok();
    assert!(
        first_sentence(&bo).contains(
            "fails to finish won games: of 1 won positions 1 ended in a draw, most often by stalemate"
        ),
        "{bo}"
    );
    has(&bo["conversion"], json!({"count": 0, "of": 1}));
    assert!(server.viewer.get("/players/Ada").text.contains("The queen on g4 can be taken"));

    let request = json!({"player": "stockfish:20", "limit": {"depth": 4}, "mistakes_of": "Bo"});
    let run = server.api.post("/api/puzzles", request).created();
    let report = eventually("the puzzles are done", || {
        Some(server.api.get(&format!("/api/matches/{}", text(&run["id"]))).ok())
            .filter(|view| view["status"] == "finished")
    });
    has(&report["report"], json!({"puzzles": 1, "solved": 1}));
    // After 1. e4 d5 several moves are good, so Ada's blunder makes no puzzle.
    let refusal = server.api.post("/api/puzzles", json!({"player": "sparring:0", "mistakes_of": "Ada"}));
    assert!(refusal.refused(400, "invalid_field").contains("one clear solution"));
}

#[test]
fn a_site_waits_for_reviews_only_if_asked() {
    let desk = Desk::new();
    desk.write(
        "games.pgn",
        "[White \"Ada\"]\n[Black \"Bo\"]\n\n1. e4 e5 2. Nf3 Qh4 3. d3 {All is quiet.} Qf6 0-1\n",
    );
    desk.json("import games.pgn");
    desk.json("leaderboard --pool imported --html site --stockfish ./nothing");
    assert!(desk.read("site/players/Ada/index.html").contains("Stockfish has reviewed 0 of 1"));
    desk.json("leaderboard --pool imported --html site --review");
    let page = desk.read("site/players/Ada/index.html");
    assert!(
        page.contains("Nxh4 would have taken the queen on h4.") && page.contains("All is quiet."),
        "{page}"
    );

    let solved = desk.json("puzzles stockfish:20 --depth 6 --mistakes-of Ada");
    has(&solved, json!({"puzzles": 1, "solved": 1, "themes": {"misses_capture": {"solved": 1}}}));
    assert!(printed(&mut desk.command("profile Ada")).contains("3. d3?? against Bo"));
    assert_eq!(items(&desk.json("profile Bo")["worst_moves"]).len(), 1);
}
