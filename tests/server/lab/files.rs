//! Files as they are published, and as they are damaged.

use std::io::{Cursor, Write};

use niffler::{Format, Level};
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{Desk, tag};
use crate::harness::{Server, has, text};

fn game(round: u32, (white, black): (&str, &str), result: &str, moves: &str) -> String {
    format!(
        "[Event \"Cup\"]\n[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{moves}\n\n"
    )
}

fn packed(format: Format, text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    niffler::get_writer(Box::new(&mut bytes), format, Level::One)
        .expect("a packer")
        .write_all(text.as_bytes())
        .expect("room");
    bytes
}

/// In two parts, each after a skippable frame that holds its size.
fn packed_as_by_pzstd(text: &str) -> Vec<u8> {
    let (tags, moves) = text.split_at(text.find("\n\n").expect("a blank line"));
    let frames = [tags, moves].map(|part| packed(Format::Zstd, part));
    let announced =
        |frame: Vec<u8>| [[0x184D_2A50, 4, frame.len() as u32].map(u32::to_le_bytes).concat(), frame];
    frames.map(announced).concat().concat()
}

fn zipped(text: &str) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("README.txt", "Games."), ("games.pgn", text)] {
        archive.start_file(name, SimpleFileOptions::default()).expect("an entry");
        archive.write_all(text.as_bytes()).expect("room");
    }
    archive.finish().expect("an archive").into_inner()
}

#[test]
fn a_file_reads_the_same_however_it_is_packed_or_encoded() {
    let desk = Desk::new();
    let pgn = game(1, ("Zoë", "Kim \"K\" Li"), "1–0", "1. f4 e6 2. g3± Nc6 1–0");
    desk.write("plain.pgn", &pgn);
    let report = desk.json("report plain.pgn");
    has(&report, json!({"players": {"a": "Zoë", "b": "Kim \"K\" Li"}, "wins": 1}));
    let wide: Vec<_> =
        format!("\u{feff}{}", pgn.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("a.gz", packed(Format::Gzip, &pgn)),
        ("b", packed(Format::Zstd, &pgn)),
        ("c.zip", zipped(&pgn)),
        ("d.txt", wide),
        ("e.pgn.zst", packed_as_by_pzstd(&pgn)),
    ] {
        desk.write(name, bytes);
        assert_eq!(desk.json(&format!("report {name}")), report, "{name}");
        desk.json(&format!("match sparring:0 sparring:0 --games 2 --max-plies 5 --book {name}"));
    }
    desk.write("old.pgn", encoding_rs::WINDOWS_1252.encode(&pgn).0);
    assert!(desk.refused("report old.pgn").contains("--encoding"));
    assert_eq!(desk.json("report old.pgn --encoding latin1"), report);
    desk.write("book.bin", [0x46, 0x3b, 0x96, 0x18, 0x16, 0x91, 0xfc, 0x9c]);
    assert!(desk.refused("match sparring:0 sparring:0 --book book.bin").contains("Polyglot"));
}

#[test]
fn a_download_that_was_cut_short_is_not_blamed_on_its_encoding() {
    let desk = Desk::new();
    let rows: String = (0..20_000).map(|number| format!("{number},no puzzle\n")).collect();
    let whole = packed(Format::Gzip, &rows);
    desk.write("cut.gz", &whole[..whole.len() / 2]);
    for command in ["puzzles sparring:0 --file", "match sparring:0 sparring:0 --book", "report"] {
        let refusal = desk.refused(&format!("{command} cut.gz"));
        assert!(refusal.contains("cannot read cut.gz: incomplete"), "{command}: {refusal}");
    }
    desk.write("old.csv", b"PuzzleId,FEN\nZo\xeb,\n");
    assert!(desk.refused("puzzles sparring:0 --file old.csv").contains("--encoding"));
}

#[test]
fn a_damaged_or_empty_game_costs_only_itself() {
    let desk = Desk::new();
    let games = [
        ("1-0", ""),
        ("1-0", "1. d4 {cut"),
        ("0-1", "1. g4 {x} e5 2. f3 Qh4#0-1"),
        ("1-0", "1. e4 (1. d4 1-0"),
        ("1-0", "1. c4 -- 1-0"),
    ];
    desk.write("games.pgn", games.map(|(result, moves)| game(1, ("A", "B"), result, moves)).concat());
    has(
        &desk.json("report games.pgn"),
        json!({"games": 3, "endings": {"checkmate": 1}, "skipped": [{"game": 2, "line": 9}, {"game": 4, "line": 25}]}),
    );
    has(
        &desk.json("review games.pgn"),
        json!({"games": [{"game": 1}, {"game": 3}], "skipped": [{"line": 9}, {"line": 25}, {"line": 33}]}),
    );
    assert!(
        desk.refused("review games.pgn --game 5")
            .contains("at move 1... \"--\" is not a move: it is a null move")
    );
}

#[test]
fn a_pair_shares_its_opening() {
    let desk = Desk::new();
    for mark in ["{book}", ""] {
        let games = (1..=8).map(|round: u32| {
            let players = if round % 2 == 1 { ("A", "B") } else { ("B", "A") };
            let result = if round == 2 {
                "*"
            } else if round.div_ceil(2).is_multiple_of(2) {
                "1-0"
            } else {
                "0-1"
            };
            game(
                round,
                players,
                result,
                &format!("1. {}3 {mark} e5 {mark} {result}", ["a", "b", "c", "d"][(round as usize - 1) / 2]),
            )
        });
        desk.write("games.pgn", games.collect::<String>());
        has(&desk.json("report games.pgn"), json!({"games": 7, "pentanomial": [0, 0, 3, 0, 0]}));
    }
    desk.write(
        "games.pgn",
        game(1, ("A", "B"), "1-0", "1. e4 e5 1-0") + &game(1, ("B", "A"), "1-0", "1. d4 d5 1-0"),
    );
    has(&desk.json("report games.pgn"), json!({"basis": "games"}));
}

#[test]
fn a_book_keeps_its_counters_and_names_what_it_leaves_out() {
    let desk = Desk::new();
    desk.write(
        "book.pgn",
        "# Endings\r7k/8/8/8/8/8/8/K7 w - -\r7k/8/8/8/8/8/8/KQ6 b - - hmvc 12; fmvn 40;\r",
    );
    let output = desk
        .command("match sparring:0 sparring:0 --games 2 --max-plies 2 --book book.pgn --pgn games.pgn")
        .output()
        .expect("the binary");
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 2: the game is already over"));
    assert_eq!(tag(&desk.read("games.pgn"), "FEN"), "7k/8/8/8/8/8/8/KQ6 b - - 12 40");
}

#[test]
fn a_nested_null_counts_as_absent() {
    let body = json!({"a": "agent", "b": "sparring:0", "sprt": {"elo0": 0, "elo1": 5, "alpha": null}, "clock": {"initial": 60, "increment": null}});
    let started = Server::start().api.post("/api/matches", body).created();
    assert_eq!((text(&started["status"]), &started["report"]["sprt"]["alpha"]), ("running", &json!(0.05)));
}

#[test]
fn games_are_told_apart_where_nothing_stands_between_them() {
    let desk = Desk::new();
    let results_only = [("1-0", "Eva", "Kai"), ("0-1", "Kai", "Eva"), ("1/2-1/2", "Eva", "Kai")].map(
        |(result, white, black)| format!("[Result \"{result}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n"),
    );
    let whole = [
        game(1, ("Eva", "Kai"), "1-0", "1. c4 c5 1-0"),
        game(2, ("Kai", "Eva"), "0-1", "1. c4 c5 {see [Note \"a\"]} 0-1 {flag}"),
        game(3, ("Eva", "Kai"), "1/2-1/2", "1. c4 c5"),
    ];
    let joined = whole.each_ref().map(|game| game.trim_end());
    for text in [
        results_only.concat(),
        results_only.concat().replace('\n', ""),
        joined.concat(),
        joined.join("\u{feff}"),
        whole.concat().replace("[Result", "[Annotator \"A\"]\n[Annotator \"B\"]\n[Result"),
    ] {
        desk.write("games.pgn", &text);
        let expected =
            json!({"players": {"a": "Eva"}, "wins": 2, "draws": 1, "losses": 0, "skipped_games": 0});
        has(&desk.json("report games.pgn"), expected);
    }
}

#[test]
fn a_suite_may_have_a_title_and_loose_operations() {
    let desk = Desk::new();
    let mate = "k7/8/1K6/8/8/8/8/7R w - -";
    let operations = [
        "bm Rh8 #; id \"a\";",
        "am Rh7 ?? ;",
        "bm Rh8# id \"c\"",
        "bm Rh8# dm 1",
        "id \"bm; am\" bm Rh8 ! c1 \"a note\"",
    ];
    let lines = operations.map(|operations| format!("{mate} {operations}\n")).concat();
    desk.write("drills.epd", format!("Rook mates, from https://example.org/a/b\n\n{lines}"));

    for (command, expected) in [
        ("puzzles jev:code-only --file", json!({"puzzles": 5, "solved": 5})),
        ("match jev:code-only sparring:0 --games 2 --book", json!({"games": 2})),
    ] {
        let output = desk.command(&format!("{command} drills.epd --json")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains("line 1:") && said.matches("Left out").count() == 1, "{said}");
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        has(&report, expected);
    }
}

#[test]
fn rounds_with_a_dot_pair_up_in_whatever_order_they_finished() {
    let desk = Desk::new();
    let games = [("2.1", "0-1"), ("1.2", "0-1"), ("1.1", "1-0"), ("2.2", "1-0")].map(|(round, result)| {
        let players = if round.ends_with(".1") { ("Eva", "Kai") } else { ("Kai", "Eva") };
        game(0, players, result, &format!("1. Nf3 Nf6 {result}")).replace("\"0\"", &format!("\"{round}\""))
    });
    desk.write("games.pgn", games.concat());
    has(&desk.json("report games.pgn"), json!({"basis": "pairs", "pentanomial": [1, 0, 0, 0, 1]}));
}

#[test]
fn a_skipped_game_leaves_a_table_on_the_ladders_scale() {
    let desk = Desk::new();
    desk.json("match sparring:2 sparring:1 --games 2 --pgn games.pgn");
    let table = desk.json("report --table games.pgn");
    let unfinished = format!("[LadderCourse \"none\"]\n{}", game(1, ("Eva", "Kai"), "*", "1. e4 *"));
    desk.write("more.pgn", desk.read("games.pgn") + &unfinished);
    assert_eq!(desk.json("report --table more.pgn")["standings"], table["standings"]);
    assert_eq!(table["standings"][0]["group"], 0);
}
