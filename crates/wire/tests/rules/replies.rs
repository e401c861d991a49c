//! Replies as models write them. The readings are model-labelled.

use game::{
    Game, Moment, Seat, Setup,
    notation::{MoveError, read_reply, uci},
    pgn,
};
use proptest::{prelude::*, test_runner::TestRunner};
use shakmaty::ByColor;

fn reading(moves: &str, reply: &str) -> String {
    let opening = pgn::read(moves).expect("a game").moves;
    let game = Game::new(Setup { opening, ..Setup::new(ByColor::new_with(|_| Seat::agent())) }, Moment(0));
    match read_reply(game.log(), reply) {
        Ok(played) => uci(&shakmaty::Chess::default(), played),
        Err(MoveError::Unreadable(_)) => "unreadable".into(),
        Err(MoveError::Illegal { .. }) => "illegal".into(),
        Err(_) => "ambiguous".into(),
    }
}

#[track_caller]
fn all_read_as(expected: &str, replies: &[&str]) {
    for reply in replies {
        assert_eq!(reading("1. d4 d5", reply), expected, "{reply}");
    }
}

#[test]
fn the_one_move_that_is_named_is_played() {
    all_read_as(
        "b1c3",
        &[
            " nc3\r\n",
            "Let's go with *Nc3*!",
            "♘c3",
            "Nc3 (b1c3)",
            "The knight goes from b1 to c3.",
            "I develop my knight out to c3.",
            "Knight c3",
            "Nc3, attacking d5 and the e4 square.",
            "After 1...d5, Nc3 is the way.",
            "1. d4 d5 2. Nc3",
            "2.Nc3 Nf6 3.Bg5",
            "Nc3\n\nIt prepares e4, where Nf3 would not.",
            "Both c4 and Bf4 are usual.\n\n**Nc3**",
            "c4 or e3?</think>Nc3",
            "<thinking>Move: c4</thinking> Nc3 <think>or e3</think>",
        ],
    );
    assert_eq!(reading("1. d4", "1. d4 Nf6 2. c4"), "g8f6");
    assert_eq!(reading("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5", "Time to castle kingside."), "e1g1");
    assert_eq!(reading("1. e4 d5", "Pawn takes on d5."), "e4d5");
}

#[test]
fn the_last_stated_answer_wins() {
    all_read_as(
        "c2c4",
        &[
            "Nf3 is solid and Bf4 popular.\nFINAL ANSWER: c4",
            "Answer: Nf3. No, on reflection, my move: c4",
            "Last move: d5\nBest move:\n\n`c4`, then Nc3",
            "Final answer: c4. Next I will play Nc3.",
            "If I play e4 it hangs. So I'll play c4, and then I'll play Nc3.",
            "{\"last_move\": \"d5\", \"best_move\": \"c2c4\", \"rejected\": {\"move\": \"e4\"}}",
            "{'move': 'c4', 'why': 'better than e3'}",
            "e3 is meek. \\boxed{c4}",
            "<answer>2. c4</answer> and Nc3 follows",
            "Not e4; the final answer is **c4**.",
        ],
    );
}

#[test]
fn nothing_is_guessed_and_the_legal_one_is_never_picked() {
    all_read_as(
        "unreadable",
        &[
            "Qh5 or c4",
            "Final answer: Ke4 or c4",
            "Bb5+ would be nice, and so would Nf3.",
            "1. Nf3\n2. c4\n3. Bf4",
            "Nf3\nc4",
            "I would not play Nf3.",
            "Nf3 loses. Final answer: resign",
            "Black has a pawn on e7.",
            "<think>Move: c4",
            "Good luck!",
        ],
    );
    all_read_as("illegal", &["c4 is good. Move: Bb5", "bishop to c4", "I play 0-0."]);
    assert_eq!(reading("1. d4 d5 2. Nf3 Nf6", "I choose Nd2."), "ambiguous");
}

#[test]
fn a_stated_answer_is_read_whatever_precedes_it() {
    let text = "(\\PC|[a-h1-8.:{}\"\n ]|move:|I play |Nf3| to |</think>){0,60}";
    let outcome = TestRunner::deterministic().run(&text, |text| {
        reading("1. d4 d5", &text);
        prop_assert_eq!(reading("1. d4 d5", &format!("{}\nFinal answer: c4", text.replace('{', ""))), "c2c4");
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_final_answer_outranks_a_mere_label_in_whatever_form_it_comes() {
    all_read_as(
        "c2c4",
        &[
            "Final answer: c4\n\nThe point of the move: it prepares Nc3.",
            "Final answer: c4\nA word on the best move:\n1. It fights for the centre.",
            "Final answer: e3\nNo, that is meek. Revised answer: c4",
            "Best move: Nf3, I thought at first.\n\n### Final Answer\n\nc4",
            "[THINK]Move: e3, perhaps?[/THINK]c4",
            "Not Nf3, and not e3.\n[MOVE] c2c4 [/MOVE]",
            "Answer: c4 Answer:",
            "Final answer: c4\n\nIf 2...e6, I will play Nc3.",
            "Final answer: c4. After e6, the best move is Nc3.",
            "Final answer: c4. Wait, is it safe? Yes, c4 holds, and Nc3 follows.",
            "Final move:\n```pgn\nc4\n```",
            "Nf3 is safer.\nFinal answer (in algebraic notation): c4",
            "Final answer: c4—the Queen's Gambit",
            "I will play against d5 with c4.",
            "The pawn is loose.\n\n2 c4\n\nAfter 2…e6 comes 3 Nc3, with pressure.",
        ],
    );
}

#[test]
fn a_pieces_letter_stays_with_its_square() {
    all_read_as(
        "b1c3",
        &["Final answer: **N**c3", "Final answer: N c3", "Final answer: c3 with the knight", "`N`c3"],
    );
    let before_promoting = "1. a4 b5 2. axb5 a6 3. bxa6 Bb7 4. axb7 Nc6";
    for reply in ["Final answer: bxa8(N)", "Final answer: bxa8 = N"] {
        assert_eq!(reading(before_promoting, reply), "b7a8n");
    }
    assert_eq!(reading("1. g3 g6 2. Bg2 Bg7 3. Nf3 Nf6", "Final answer: O\u{2011}O"), "e1g1");
}

#[test]
fn doubt_refuses_and_is_no_illegal_move() {
    all_read_as(
        "unreadable",
        &[
            "Final answer: c4\nHmm, no. Move: Nf3",
            "Final answer: c4\n\nWait, no. Nf3 is better.",
            "Black seems weak around h6, I think.",
        ],
    );
}

#[test]
fn the_first_move_of_a_continuation_is_the_move() {
    let opening = game::pgn::read("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5").unwrap();
    let seats = shakmaty::ByColor::new_with(|_| game::Seat::agent());
    let setup = game::Setup { opening: opening.moves, ..game::Setup::new(seats) };
    let game = game::Game::new(setup, game::Moment::default());
    for (continuation, expected) in [
        (" c3 Nf6 5. d4 exd4 6. cx", Some("c2c3")),
        ("c3", Some("c2c3")),
        (" O-O Nf6 5.", Some("e1g1")),
        (" 0-0 Nf6", Some("e1g1")),
        ("\n4.b4!? {the Evans} Bxb4", Some("b2b4")),
        (" {d4 is sharper} $1 d3 (4. d4) Nf6", Some("d2d3")),
        (" Bxf7+ Kxf7 0-1\n\n[Event \"Next\"]\n\n1. d4", Some("c4f7")),
        ("```pgn\n[Event \"Match\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. Nc3```", Some("b1c3")),
        ("<think>d4?</think> Nc3 Nf6", Some("b1c3")),
        // A later move never stands in for the first.
        (" Nf6 5. d3", None),
        (" Perhaps d3", None),
        (" 1-0\n\n1. d4", None),
        (" {a comment on d4 that", None),
    ] {
        let reading = game::notation::FirstMove::of(game.log(), continuation).read(game.log());
        assert_eq!(
            reading.ok().map(|played| uci(game.position(), played)).as_deref(),
            expected,
            "{continuation:?}"
        );
    }
}
