use game::{notation::uci, pgn, write_fen};

fn moves(text: &str) -> String {
    let game = pgn::read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    game.moves.iter().map(|&played| uci(&game.start, played)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_game_reads_the_same_however_it_was_saved() {
    for text in [
        "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O",
        "\u{feff}[Event \"A [b] \\\"c\\\"\"]\r\n\r\n[Site \"?\"]\r\n\r\n\r\n1.e4 e5\r\n\r\n2.Nf3 Nc6 3.Bc4 Bc5 4.0-0 *\r\n",
        "[Event \"x\"]\r[Result \"1-0\"]\r\r1. e4 e5 ; rest\r2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0 {White left}",
        "1. e4 {best (by test} 1... e5 $1 (1... c5 2. Nf3 {)} (2. c3) d6) 2. Nf3!? Nc6?! ± 3. Bc4 +/- Bc5 4. O-O ½-½",
        "% exported\ne2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1",
        "e4, e5, Nf3, Nc6, Bc4, Bc5, O-O",
        "1 e4 e5 2 ♘f3 ♞c6 3\u{a0}Bc4 3 ... Bc5 4 O–O 1/2-1/2\u{1a}",
        "[Event \"a\"][Variant \"Standard\"] 1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 0–1",
    ] {
        assert_eq!(moves(text), "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1", "{text:?}");
    }
}

#[test]
fn a_fen_tag_may_put_black_on_move() {
    let fen = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 41";
    let text = format!("[SetUp \"1\"]\n[FEN \"{fen}\"]\n\n41... Kd7 42. e4");
    assert_eq!(write_fen(&pgn::read(&text).unwrap().start), fen);
    assert_eq!(moves(&text), "e8d7 e2e4");
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, words) in [
        ("1. e4 e5 2. Nf3 Nf3", "move 2... Nf3 is not legal"),
        ("1. e4 -- 2. d4", "move 1... \"--\" is not a move"),
        ("1. e4 e5 1-0\n\n[Event \"next\"]\n1. d4 *", "several games"),
        ("[Event \"a\"]\n1. e4 e5\n[Event \"b\"]\n1. d4", "several games"),
        ("1. e4 e5 * 1. d4", "several games"),
        ("1. e4 e5 2. Nf3 Nc6\n\n1. d4 d5", "several games"),
        ("1. e4 {oops", "'{'"),
        ("1. e4 (1. d4", "'('"),
        ("{just a comment}", "no game"),
        ("[Variant \"Atomic\"] 1. e4", "Atomic"),
        ("[FEN \"8/8/8/8/8/8/8/K7 w - - 0 1\"]", "king is missing"),
    ] {
        let message = pgn::read(text).unwrap_err().to_string();
        assert!(message.contains(words), "{text:?}: {message}");
    }
}

#[test]
fn a_name_keeps_its_quotes_backslashes_and_brackets() {
    for name in [r#"B\"]t 7"#, r#"A "B""#, r"A\", "]t 7", "A”] 7", r#"A\\"] 1. d4"#] {
        let escaped = name.replace('\\', r"\\").replace('"', r#"\""#);
        let game = pgn::read(&format!("[White \"{escaped}\"][Black \"C\"]\n1. e4")).unwrap();
        assert_eq!((game.players.white.as_deref(), game.moves.len()), (Some(name), 1));
    }
}
