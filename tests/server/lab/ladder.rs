//! The ladder, and rating against it.

use serde_json::json;

use super::{Desk, number};
use crate::harness::{Server, eventually, has, items, text};

/// Where each of our own rungs gets to against itself, from a position full of tactics.
const PINNED: [&str; 9] = [
    "1r1Q3b/7r/4p3/2p1kPp1/PRP4q/P3N3/4K2P/5R2 w - - 3 51",
    "2k3N1/2p5/5bP1/4R3/3p4/5N1p/2r4P/5K2 w - - 3 51",
    "6k1/8/2p5/p2R4/Pp6/1P6/6r1/3K4 w - - 10 51",
    "8/8/8/3N2k1/4P1p1/2p3P1/5NP1/2K5 w - - 12 51",
    "R7/4Qk2/1nN3pb/p3p3/1p6/2P2P2/PP3P1P/4K2n b - - 4 16",
    "6B1/8/3k4/2p5/2P5/8/P6P/5K2 w - - 1 51",
    "8/p3n3/P7/8/5k2/4p3/r7/4K3 w - - 2 51",
    "5k1r/p4p2/6p1/2q1n3/KqB5/8/P1P2P1P/8 w - - 2 21",
    "5k2/p1p2p2/6p1/2R1nq2/4K3/q2r4/2P2P1P/8 w - - 2 22",
];

#[test]
fn our_own_rungs_play_as_they_did_when_the_ladder_was_measured() {
    let server = Server::start();
    let fen = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
    let play = |rung: usize| {
        let seats = json!({"white": "sparring", "black": "sparring", "rung": rung, "fen": fen, "seed": 1, "pace_ms": 0, "max_plies": 100});
        let game = server.side_game(seats);
        let end = eventually("the end", || Some(game.state()).filter(|state| state["game_over"] == true));
        text(&end["fen"]).to_owned()
    };
    let found: Vec<_> = (0..PINNED.len()).map(play).collect();
    assert_eq!(found, PINNED, "the scale has moved: measure the ladder again, as docs/development.md says");
    assert!(
        text(&server.api.get("/api/ladder").ok()["rungs"][PINNED.len()]["plays"]).starts_with("Stockfish")
    );
}

#[test]
fn the_ladder_rises_in_even_steps_and_each_rung_can_be_played() {
    let server = Server::start();
    let ladder = server.api.get("/api/ladder").ok();
    let rungs = items(&ladder["rungs"]);
    has(&rungs[0], json!({"rung": 0, "elo": 0.0}));
    for [below, rung] in rungs.array_windows() {
        assert!((100.0..=300.0).contains(&(number(&rung["elo"]) - number(&below["elo"]))), "{rung}");
        assert!(
            number(&rung["elo_low"]) < number(&rung["elo"])
                && number(&rung["elo"]) < number(&rung["elo_high"])
        );
        let started = server
            .api
            .post("/api/games", json!({"white": "sparring", "black": "api-user", "white_rung": rung["rung"]}))
            .created();
        has(
            &started,
            json!({"engine_move": {"by": "sparring"}, "state": {"rungs": {"white": rung["rung"]}}}),
        );
    }
    server
        .api
        .post("/api/games", json!({"black": "sparring", "rung": rungs.len()}))
        .refused(400, "invalid_field");

    let without = Server::with_flags(&["--stockfish", "/no/stockfish"]);
    without
        .api
        .post("/api/games", json!({"black": "sparring", "rung": rungs.len() - 1}))
        .refused(503, "engine_unavailable");
    without.api.post("/api/ratings", json!({"player": "agent"})).refused(503, "engine_unavailable");
}

#[test]
fn a_rung_rated_as_a_stranger_lands_on_its_own_figure() {
    let desk = Desk::new();
    let own = number(&desk.json("ladder")["rungs"][4]["elo"]);
    let rating = desk.json("rate sparring:4 --seed 77 --margin 150 --pgn games.pgn");
    let low = number(&rating["elo_low"]);
    let high = number(&rating["elo_high"]);
    assert!((low..high).contains(&own) && high - low <= 300.0 && number(&rating["games"]) < 60.0, "{rating}");
    has(&desk.json("report games.pgn"), json!({"elo": rating["elo"], "basis": "ladder"}));
}

#[test]
fn a_measurement_of_the_ladder_stops_at_a_rung_that_cannot_play() {
    assert!(
        Desk::new().refused("ladder --measure 2 --stockfish ./nothing").contains("Stockfish was not found")
    );
}
