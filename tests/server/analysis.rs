//! The analysis board's questions, and the names of openings.

use serde_json::{Value, json};

use crate::harness::{Server, eventually, has, items, text};

const START: &str = "fen=rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR+w+KQkq+-+0+1";
const BEFORE_THE_MATE: &str = "moves=e2e4+e7e5+f1c4+b8c6+d1h5+g8f6";

fn first_news(server: &Server, query: &str) -> Value {
    server.viewer.events(&format!("/analysis/lines?{START}&{query}")).next().expect("an event")
}

#[test]
fn three_lines_deepen() {
    let server = Server::start();
    let mut news = server.viewer.events(&format!("/analysis/lines?{START}&{BEFORE_THE_MATE}"));
    let deep = news.find(|news| news["depth"].as_u64() >= Some(6)).unwrap();
    assert_eq!(items(&deep["lines"]).len(), 3);
    has(&deep["lines"][0], json!({"score": "#1", "text": "4. Qxf7#", "uci": "h5f7"}));
    assert!(
        server
            .viewer
            .get(&format!("/analysis/lines?{START}&moves=e2e5"))
            .refused(400, "illegal_move")
            .contains("move 1")
    );
}

#[test]
fn a_private_games_position_is_refused_however_it_is_reached_and_an_open_one_is_noted() {
    let server = Server::start();
    let private = server
        .api
        .post("/api/games", json!({"private": true, "black": "api-user", "pgn": "d4 d5"}))
        .created();
    let white = server.api.with(("authorization", &format!("Bearer {}", text(&private["tokens"]["white"]))));
    white.under(&format!("/api/games/{}", text(&private["id"]))).play("Nf3");
    let transposed = "moves=g1f3+d7d5+d2d4";
    let news = first_news(&server, transposed);
    assert!(text(&news["refusal"]).contains("private game") && items(&news["lines"]).is_empty());
    let asked =
        server.viewer.post(&format!("/analysis/ask?{START}&{transposed}"), json!({"player": "stockfish:5"}));
    asked.refused(400, "game_in_progress");

    let open = server.side_game(json!({"pgn": "c4"}));
    let unseen = server.side_game(json!({"pgn": "b3"}));
    assert!(!items(&first_news(&server, "moves=c2c4")["lines"]).is_empty());
    for (game, was_read) in [(open, true), (unseen, false)] {
        game.post("/resign", json!({"player": "black"})).ok();
        assert_eq!(game.get("/transcript").text.contains("EvalBar"), was_read);
    }
}

#[test]
fn a_player_answers_beside_a_verdict_but_no_program_can_be_named() {
    let server = Server::start();
    let ask = |player| {
        server.viewer.post(&format!("/analysis/ask?{START}&{BEFORE_THE_MATE}"), json!({"player": player}))
    };
    for player in ["stockfish:20", "jev:code-only"] {
        has(&ask(player).ok(), json!({"uci": "h5f7", "is_good": true}));
    }
    // The mock judge answers at random, so it may pass the mate by.
    let judged = ask("jev").ok();
    assert_eq!(judged["is_good"], judged["uci"] == "h5f7", "{judged}");
    assert!(text(&judged["html"]).contains("Jev (mock)"), "{judged}");
    assert!(ask("uci:/bin/true").status >= 400);
}

#[test]
fn a_verdict_tells_a_mate_as_a_mate_and_any_other_loss_in_pawns() {
    let server = Server::start();
    for (moves, harm) in [
        (BEFORE_THE_MATE, "Nf6 runs into mate in 1."),
        ("moves=f2f3+e7e5+g2g4", "g4 runs into mate in 1."),
        ("moves=f2f3+e7e5+g2g4+a7a6", "a6 misses a mate."),
        ("moves=e2e4+e7e5+f1a6", "Ba6 gives away "),
    ] {
        let verdict = server.viewer.post(&format!("/analysis/ask?{START}&{moves}"), json!({})).ok();
        assert!(verdict["is_good"] == false && text(&verdict["html"]).contains(harm), "{verdict}");
    }
}

#[test]
fn an_opening_is_named_by_any_order_of_its_moves() {
    let server = Server::start();
    for moves in ["d4 Nf6 c4 e6 Nc3 Bb4 h4", "c4 e6 Nc3 Bb4 d4 Nf6 h4"] {
        let game = server.side_game(json!({}));
        game.play(moves);
        game.post("/resign", json!({"player": "black"})).ok();
        let pgn = game.get("/transcript?format=standard").text;
        assert!(pgn.contains("[ECO \"E20\"]") && pgn.contains("[Opening \"Nimzo-Indian Defense\"]"), "{pgn}");
    }
    eventually("both are in the archive", || {
        let archive = server.viewer.get("/game/lists").ok()["archive"].to_string();
        (archive.matches("Nimzo-Indian").count() == 2).then_some(())
    });
}

#[test]
fn trying_again_agrees_with_the_review_on_every_marked_move() {
    let server = Server::start();
    let game = server.side_game(json!({"pgn": "e4 e5 Nf3 f6 Nxe5 fxe5 Qh5+ Ke7 a3 a6 Qxe5+ Kf7 h3 h6"}));
    game.post("/resign", json!({"player": "black"})).ok();
    let id = game.prefix.rsplit('/').next().expect("an id");
    let review = game.get("/review").ok();
    let moves = game.get("/moves").ok();
    let mut line = Vec::new();
    let mut marked = 0;
    for (ply, entry) in
        review["plies"].as_array().into_iter().flatten().zip(moves["moves"].as_array().expect("moves"))
    {
        let is_accepted = |tried: &str| {
            let moves = [line.as_slice(), &[tried]].concat().join("+");
            let fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR+w+KQkq+-+0+1";
            server.viewer.post(&format!("/analysis/ask?fen={fen}&moves={moves}&game={id}"), json!({})).ok()["is_good"]
                == true
        };
        let played = entry["uci"].as_str().expect("a move");
        if !["best", "good"].contains(&ply["verdict"].as_str().expect("a verdict")) {
            let best = ply["line_uci"].as_str().and_then(|line| line.split(' ').next()).expect("a line");
            assert!(is_accepted(best) && !is_accepted(played), "{ply}");
            marked += 1;
        }
        line.push(played);
    }
    assert!(marked >= 3, "{review}");
    assert!(
        server
            .viewer
            .get(&format!("/analysis?game={id}&ply=3&try=1"))
            .text
            .contains("bottom=black&amp;try=1")
    );
}

#[test]
fn the_starting_position_touches_no_game() {
    let server = Server::start();
    server.side_game(json!({"private": true}));
    let open = server.side_game(json!({}));
    let start = "/analysis/ask?fen=rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR+w+KQkq+-+0+1&moves=e2e4";
    server.viewer.post(start, json!({})).ok();
    open.post("/resign", json!({"player": "white"})).ok();
    assert!(!open.get("/transcript").text.contains("EvalBarReads"));
}
