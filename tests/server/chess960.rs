//! Chess960 in games and runs. `tests/kit` compares its rules with python-chess.

use serde_json::json;

use crate::{
    harness::{Server, has, script, text},
    lab::Desk,
};

#[test]
fn castling_is_read_in_any_usual_form_and_written_as_king_takes_rook() {
    let mut server = Server::start();
    let fen = "1r3k1r/8/8/8/8/8/8/1R3K1R w HBhb - 0 1";
    assert!(
        server.api.post("/api/games", json!({"fen": fen})).refused(400, "invalid_fen").contains("chess960")
    );
    let mut games = Vec::new();
    for (typed, uci, rank) in [
        ("O-O", "f1h1", "1R3RK1"),
        ("f1h1", "f1h1", "1R3RK1"),
        ("f1c1", "f1b1", "2KR3R"),
        ("0-0-0", "f1b1", "2KR3R"),
        ("f1g1", "f1g1", "1R4KR"),
    ] {
        let game = server.side_game(json!({"variant": "chess960", "fen": fen}));
        let state = game.play(typed);
        assert!(
            state["last_move"]["uci"] == uci && text(&state["fen"]).contains(&format!("/{rank} b kq")),
            "{typed}: {state}"
        );
        games.push((game.prefix.clone(), game.state()));
    }
    server.crash_and_restart();
    for (path, state) in games {
        assert_eq!(server.api.get(&path).ok(), state);
    }
}

#[test]
fn gnu_chess_is_refused_by_name_and_the_others_play() {
    let server = Server::start();
    assert!(
        server
            .api
            .post("/api/games", json!({"position": 3}))
            .refused(400, "invalid_field")
            .contains("GNU Chess cannot play Chess960")
    );
    for player in ["stockfish:3", "jev", "sparring:9"] {
        let game = server.side_game(json!({"position": 3, "white_player": player}));
        has(
            &game.state(),
            json!({"variant": "chess960", "turn": "black", "start_fen": "bqnnrkrb/pppppppp/8/8/8/8/PPPPPPPP/BQNNRKRB w KQkq - 0 1"}),
        );
    }
    let game = server.side_game(json!({"position": 3, "black_player": "stockfish:3"}));
    game.post("/engine", json!({"engine": "gnuchess"})).refused(400, "invalid_field");
    game.post("/phone-a-friend", json!({"level": 10})).refused(400, "invalid_field");
    game.post("/phone-a-friend", json!({"level": 10, "engine": "stockfish"})).ok();
}

#[test]
fn a_run_takes_starts_or_a_book_and_its_games_can_be_reviewed() {
    let desk = Desk::new();
    let line = "match stockfish:20 sparring:0 --depth 2 --games 4 --max-plies 6 --pgn games.pgn";
    let report = desk.json(&format!("{line} --variant chess960"));
    assert!(
        text(&report["identities"]["a"]).ends_with("in Chess960") && report["endings"]["max_plies"] == 4,
        "{report}"
    );
    let fens: Vec<_> =
        desk.read("games.pgn").lines().filter(|line| line.starts_with("[FEN")).map(String::from).collect();
    assert!(fens[0] == fens[1] && fens[1] != fens[2], "{fens:?}");

    desk.write("book.epd", "1r3k1r/pppppppp/8/8/8/8/PPPPPPPP/1R3K1R w HBhb -\n");
    assert!(
        desk.refused(&format!("{line} --book book.epd"))
            .contains("a book of Chess960, which takes --variant chess960")
    );
    has(
        &desk.json(&format!("{line} --book book.epd --variant chess960")),
        json!({"endings": {"max_plies": 4}}),
    );
    has(&desk.json("review games.pgn --game 1"), json!({"book_plies": 0}));

    let plain = script(
        desk.0.path(),
        "plain",
        "while read -r line; do case $line in uci) echo uciok;; isready) echo readyok;; esac; done",
    );
    assert!(
        desk.refused(&format!("match uci:{plain},name=Old sparring:0 --variant chess960"))
            .contains("Old cannot play Chess960")
    );
}

#[test]
fn an_engine_whose_spec_turns_chess960_on_still_reads_standard_castling() {
    let desk = Desk::new();
    desk.write("castled.pgn", "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O *");
    let engine = script(desk.0.path(), "fish", "PATH=$PATH:/usr/games exec stockfish");
    let players = format!("uci:{engine},option.uci_chess960=true,depth=1 sparring:0");
    let report = desk.json(&format!("match {players} --book castled.pgn --games 2 --max-plies 9"));
    assert_eq!(report["endings"], json!({"max_plies": 2}));
}
