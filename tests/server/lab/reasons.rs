//! Why a move is a mistake.

use serde_json::{Value, json};

use super::{Desk, printed};
use crate::harness::{Server, has, items, reasoned, text};

/// A position, a move, and the kind and a part of the text of its reason.
const CASES: [(&str, &str, &str, &str); 11] = [
    (
        "rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2",
        "Qg4",
        "hangs_piece",
        "The queen on g4 can be taken by the bishop for nothing.",
    ),
    (
        "r1bqkbnr/pppp1ppp/2n5/4p2Q/4P3/8/PPPP1PPP/RNB1KBNR w KQkq - 2 3",
        "Qxe5+",
        "hangs_piece",
        "after 3... Nxe5, White has lost a queen for a pawn.",
    ),
    ("6k1/5ppp/8/8/8/8/r4PPP/3R2K1 b - - 0 30", "Rb2", "allows_mate", "White can now mate in 1: 31. Rd8#."),
    (
        "3r2k1/5pp1/7p/3N4/8/7P/5PP1/6K1 b - - 0 30",
        "Rc8",
        "allows_fork",
        "Ne7+ forks the king on g8 and the rook on c8",
    ),
    ("8/1r3pp1/3k3p/8/8/7P/5PP1/R5K1 b - - 0 30", "Kc7", "", ""),
    (
        "7r/5pp1/7p/4k3/8/7P/5PP1/1R4K1 b - - 0 30",
        "Re8",
        "allows_skewer",
        "Re1+ skewers the king on e5 and the rook on e8",
    ),
    ("6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w - - 0 30", "h3", "misses_mate", "White could mate in 1: 30. Rd8#."),
    // The game stays won by far, and only the mate makes this a mistake.
    ("7k/8/6K1/8/8/8/8/RQ6 w - - 0 60", "Qb2+", "misses_mate", "White could mate in 1"),
    ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 60", "Qf7", "stalemates", "It is stalemate"),
    (
        "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3",
        "d3",
        "misses_capture",
        "Nxh4 would have taken the queen on h4.",
    ),
    (
        "2r3k1/5pp1/7p/3N4/8/7P/5PP1/6K1 w - - 0 31",
        "g3",
        "misses_fork",
        "Ne7+ forks the king on g8 and the rook on c8",
    ),
];

#[test]
fn a_marked_move_has_its_reason_and_a_sound_one_has_none() {
    let desk = Desk::new();
    desk.write(
        "cases.pgn",
        CASES.map(|(fen, played, ..)| format!("[FEN \"{fen}\"]\n\n{played} *\n\n")).concat(),
    );
    let reviews = desk.json("review cases.pgn");
    assert_eq!(items(&reviews["games"]).len(), CASES.len());
    for ((_, _, kind, words), review) in CASES.into_iter().zip(items(&reviews["games"])) {
        let ply = &review["plies"][0];
        if kind.is_empty() {
            assert_eq!(ply["reason"], Value::Null, "{ply}");
        } else {
            assert!(ply["reason"]["kind"] == kind && text(&ply["reason"]["text"]).contains(words), "{ply}");
            assert!(["mistake", "blunder"].contains(&text(&ply["verdict"])), "{ply}");
        }
    }
    assert_eq!(reviews["games"][3]["plies"][0]["reason"]["arrows"], json!(["d5e7", "e7g8", "e7c8"]));
    assert!(printed(&mut desk.command("review cases.pgn --game 1")).contains(CASES[0].3));
    let pgn = printed(&mut desk.command("review cases.pgn --game 1 --pgn")).replace('\n', " ");
    assert!(pgn.contains(&format!("2. Qg4 $4 {{{} [%cal Rc8g4]}} ( 2. ", CASES[0].3)), "{pgn}");
}

#[test]
fn a_transcript_carries_the_reasons_if_asked() {
    let server = Server::start();
    let game = server.side_game(json!({"pgn": "f3 e5 g4 Qh4"}));
    assert!(!game.get("/transcript").text.contains("mate in"));
    assert!(game.get("/transcript?review=1").text.contains("{Black can now mate in 1: 2... Qh4#."));
}

#[test]
fn a_centaurs_overrides_are_compared_with_its_suggestions() {
    let server = Server::start();
    let game = server
        .main_game(json!({"white": "centaur", "white_name": "Pair", "black": "api-user", "pgn": "e4 d5"}));
    for (suggested, played, reply) in [("Qg4", "exd5", "Qxd5"), ("Nc3", "Qf3", "Qxf3"), ("Nxf3", "a3", "Qc6")]
    {
        game.post("/suggest", reasoned(suggested)).ok();
        server.viewer.post("/game/move", json!({"move": played})).ok();
        game.play(reply);
    }
    game.post("/resign", json!({"player": "white"})).ok();
    let review = game.get("/review").ok();
    let cost = |ply: usize| review["plies"][ply]["overridden"]["cost_cp"].as_i64().expect("a cost");
    assert!(cost(2) < -500 && cost(6) > 500, "{review}");
    has(&server.api.get("/api/players/pair/profile").ok()["overrides"], json!({"better": 1, "worse": 2}));
}
