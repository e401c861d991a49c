//! Reviews, by the API and of files.

use serde_json::json;

use super::{Desk, number, printed};
use crate::harness::{Server, has, items, text};

const SCHOLARS_MATE: &str = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#";

#[test]
fn a_review_finds_the_blunder_and_is_kept() {
    let mut server = Server::start();
    let game = server.side_game(json!({}));
    game.get("/review").refused(400, "game_in_progress");
    game.play(SCHOLARS_MATE);
    let review = game.get("/review").ok();
    has(
        &review["plies"][5],
        json!({"ply": 6, "san": "Nf6", "verdict": "blunder", "mate": 1, "score_cp": null}),
    );
    has(&review["plies"][6], json!({"verdict": "best", "best": "Qxf7#", "loss_cp": 0, "mate": 0}));
    assert!(["g6", "Qe7", "Qf6"].contains(&text(&review["plies"][5]["best"])));
    assert!(number(&review["white"]["accuracy"]) > number(&review["black"]["accuracy"]));
    assert!(number(&review["black"]["mean_loss_cp"]) > 300.0);
    assert!(number(&review["black"]["accuracy"]) < 50.0, "a plain mean of its three moves would be above 60");
    has(&review["plies"][6], json!({"line": "4. Qxf7#", "line_uci": "h5f7"}));

    let unreviewed = server.side_game(json!({"pgn": SCHOLARS_MATE}));
    server.stop(rustix::process::Signal::KILL);
    let folder = std::mem::replace(&mut server.folder, tempfile::TempDir::new().unwrap());
    let without = Server::in_folder(folder, &["--stockfish", "/no/stockfish"]);
    assert_eq!(without.api.under(&game.prefix).get("/review").ok(), review);
    assert!(
        without
            .api
            .under(&unreviewed.prefix)
            .get("/review")
            .refused(503, "engine_unavailable")
            .contains("install")
    );
}

#[test]
fn a_file_is_reviewed_game_by_game_beside_its_comments() {
    let desk = Desk::new();
    let good = "[White \"Ada\"]\r\n1. f3 e5 2. g4 {Room for\r\nthe bishop} (2. e4) Qh4# 0-1\r\n\r\n";
    desk.write("one.pgn", format!("\u{feff}{good}"));
    let review = desk.json("review one.pgn");
    has(&review["plies"][2], json!({"verdict": "blunder", "comment": "Room for the bishop"}));
    let words = printed(&mut desk.command("review one.pgn"));
    assert!(words.contains("2. g4??  blunder") && words.contains("Ada: accuracy"), "{words}");

    desk.write("two.pgn", format!("1. e4 e5 2. Ke3 *\n{good}"));
    let both = desk.json("review two.pgn");
    assert!(items(&both["games"]).len() == 1 && text(&both["skipped"][0]["reason"]).contains("Ke3"));
    assert!(desk.refused("review two.pgn --game 1").contains("at move 2."));
    assert!(desk.refused("review one.pgn --stockfish ./nothing").contains("Stockfish was not found"));
}
