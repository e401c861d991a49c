//! `match`, with real engines and with broken ones.

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{Desk, number, printed, tag};
use crate::harness::{eventually, has, items, read_back, script};

const SCORE: [&str; 9] =
    ["games", "wins", "draws", "losses", "pentanomial", "elo", "elo_low", "los", "endings"];

fn score(report: &Value) -> Vec<&Value> {
    SCORE.iter().map(|&field| &report[field]).collect()
}

#[test]
fn three_shards_merged_equal_the_whole_match() {
    let desk = Desk::new();
    let line = "match stockfish:20,depth=2 jev:code-only,depth=2 --games 12 --seed 5 --max-plies 90";
    let whole = desk.json(&format!("{line} --pgn whole.pgn"));
    let mut merged = Vec::new();
    for shard in 1..=3 {
        has(
            &desk.json(&format!("{line} --shard {shard}/3 --concurrency 1 --pgn {shard}.pgn")),
            json!({"games": 4}),
        );
        merged.extend(desk.games(&format!("{shard}.pgn")));
    }
    merged.sort();
    assert_eq!(merged, desk.games("whole.pgn"));
    assert_eq!(score(&desk.json("report 3.pgn 1.pgn 2.pgn")), score(&whole));

    let opening = |game: usize| merged[game].1.split(" 5.").next();
    assert!(opening(0) == opening(1) && opening(1) != opening(2));
    assert!(!read_back(&desk.read("whole.pgn")).is_empty());
    desk.json(&format!("{line} --shard 0/3 --pgn 0.pgn"));
    has(&desk.json("report 0.pgn 1.pgn 2.pgn 3.pgn"), json!({"games": 12, "skipped_games": 4}));
}

#[test]
fn a_match_that_is_interrupted_and_then_killed_resumes_to_the_same_games() {
    let desk = Desk::new();
    let line = "match sparring:5 sparring:4 --games 40";
    let whole = desk.json(&format!("{line} --pgn whole.pgn --data-dir elsewhere"));
    let resumed = format!("{line} --pgn games.pgn --resume");
    let played = || number(&desk.json("runs")["runs"][0]["games"]);
    for signal in [Signal::INT, Signal::KILL, Signal::KILL] {
        let earlier_file = desk.read("games.pgn");
        let command = desk.begin(&resumed, "Run ");
        let before = played();
        eventually("more games", || (played() >= (before + 2.0).min(40.0)).then_some(()));
        command.signal(signal);
        let (code, report) = command.end();
        if signal == Signal::INT {
            assert_eq!(code, Some(130));
            has(&report, json!({"complete": false, "games": desk.games("games.pgn").len()}));
        } else if report.is_null() {
            assert_eq!(desk.read("games.pgn"), earlier_file);
        }
    }
    assert_eq!(score(&desk.json(&resumed)), score(&whole));
    assert_eq!(desk.games("games.pgn"), desk.games("whole.pgn"));
}

#[test]
fn only_resume_continues_an_earlier_run() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", &fake_engine("echo go >> asked; exit"));
    let asked = |flags: &str| {
        desk.json(&format!("match uci:{engine} sparring:0 {flags}"));
        desk.read("asked").lines().count()
    };
    assert_eq!([asked("--games 2"), asked("--games 4 --resume"), asked("--games 2")], [2, 4, 6]);
}

pub fn fake_engine(on_go: &str) -> String {
    format!(
        "while read -r line; do echo \"$line\" >> heard; case $line in uci) echo uciok;; isready) echo readyok;; go*) {on_go};; esac; done"
    )
}

#[test]
fn a_broken_engine_loses_under_the_right_name() {
    for (on_go, ending) in [
        ("exit 3", "crash"),
        ("cat /dev/zero", "crash"),
        (":", "stall"),
        ("echo bestmove a1a8", "illegal_move"),
    ] {
        let desk = Desk::new();
        let engine = script(desk.0.path(), "engine", &fake_engine(on_go));
        let report =
            desk.json(&format!("match sparring:0 uci:{engine},name=Broken --games 2 --pgn games.pgn"));
        has(
            &report,
            json!({"wins": 2, "elo": null, "endings": {ending: 2}, "without_forfeits": {"games": 0}}),
        );
        has(&report, json!({"players": {"b": "Broken"}, "conduct": {"b": {"forfeits": {ending: 2}}}}));
        assert_eq!(report["conduct"]["a"]["forfeits"], json!({}));
        assert_eq!(desk.json("report games.pgn")["conduct"]["b"]["forfeits"], json!({ending: 2}));
    }
}

#[test]
fn an_outside_engine_hears_its_options_and_limits() {
    for (flags, go) in [
        ("--depth 3", "go depth 3\n"),
        ("--nodes 500", "go nodes 500\n"),
        ("--movetime-ms 7", "go movetime 7\n"),
        ("--clock 5+0.1", "go wtime 5000 btime 5000 winc 100 binc 100\n"),
    ] {
        let desk = Desk::new();
        let engine = script(desk.0.path(), "en,gine", &fake_engine("exit"));
        desk.json(&format!("match uci:{engine},option.Hash=8 sparring:0 --games 2 --concurrency 1 {flags}"));
        let heard = desk.read("heard");
        assert!(heard.contains("setoption name Hash value 8\nucinewgame") && heard.contains(go), "{heard}");
    }
}

#[test]
fn both_engines_play_under_a_clock() {
    let desk = Desk::new();
    let report =
        desk.json("match gnuchess:2 stockfish:1 --games 2 --clock 60+1 --max-plies 20 --pgn games.pgn");
    has(&report, json!({"draws": 2, "endings": {"max_plies": 2}, "elo": 0.0, "elo_low": null}));
    assert!(desk.read("games.pgn").contains("[%clk 0:01:0"));
}

#[test]
fn a_clear_lead_is_adjudicated_and_ends_the_test_early() {
    let desk = Desk::new();
    let report = desk.json("match stockfish:20,depth=7 jev:code-only,depth=1 --sprt 0,200 --win-score 300");
    has(&report, json!({"sprt": {"accepted": "H1"}, "complete": true}));
    assert!(number(&report["games"]) < 100.0 && number(&report["endings"]["adjudicated"]) > 0.0, "{report}");
    assert!(number(&report["sprt"]["llr"]) >= 2.94);
}

#[test]
fn a_book_gives_the_openings_however_it_was_saved() {
    let desk = Desk::new();
    let fens = ["4k3/pp6/8/8/8/8/PP6/4K3 b - -", "4k3/7p/8/8/8/8/7P/4K3 w - -"];
    desk.write(
        "book.epd",
        format!("\u{feff}# two\r\n{} bm a5; id \"one\";\r\n\r\n{} 3 40\r\n", fens[0], fens[1]),
    );
    desk.json("match sparring:0 sparring:0 --games 4 --book book.epd --max-plies 4 --pgn games.pgn");
    let pgn = desk.read("games.pgn");
    let starts: Vec<_> = pgn.split("[Event ").skip(1).map(|game| tag(game, "FEN").to_owned()).collect();
    let [first, second] = [format!("{} 0 1", fens[0]), format!("{} 3 40", fens[1])];
    assert_eq!(starts, [first.clone(), first, second.clone(), second]);
    assert_eq!((tag(&pgn, "White"), tag(&pgn, "Black")), ("sparring:0 (A)", "sparring:0 (B)"));

    desk.write("book.PGN", "1. e4 {best} e5 (1... c5) 2. Nf3\n\n1.d4 d5 *");
    desk.json("match sparring:0 sparring:1 --games 4 --book book.PGN --max-plies 6 --pgn games.pgn");
    let games = desk.games("games.pgn");
    assert!(
        games[1].1.starts_with("1. e4 {book} 1... e5 {book} 2. Nf3 {book}")
            && games[2].1.starts_with("1. d4 {book} 1... d5 {book}"),
        "{games:?}"
    );
}

#[test]
fn bad_input_is_refused_by_name_and_loses_nothing() {
    let desk = Desk::new();
    desk.write("kept.pgn", "kept");
    desk.write("bad.epd", "# No kings\n\n8/8/8/8/8/8/8/4K3 w - -");
    desk.write("bad.pgn", "\n1. e4 e5 2. Ke3 *");
    desk.write("over.pgn", "1. f3 e5 2. g4 Qh4#");
    for (rest, named) in [
        ("leela:3", "\"leela:3\""),
        ("ladder", "no player"),
        ("stockfish:21", "from 0 to 20"),
        ("sparring:99", "its rung"),
        ("jev:bold", "balanced"),
        ("jev,serch=1", "\"serch\""),
        ("jev,search=2", "from 0 to 1"),
        ("uci:./nothing", "./nothing cannot be started"),
        ("uci:cat,arg=/dev/zero", "a line that does not end"),
        ("gnuchess:2 --nodes 100", "cannot count nodes"),
        ("stockfish:2 --stockfish ./nothing", "apt-get install stockfish"),
        ("sparring:1 --games 3", "ask for 2 or 4"),
        ("sparring:1 --book bad.epd", "line 3: this position cannot occur"),
        ("sparring:1 --book bad.pgn", "game 1, line 2: at move 2."),
        ("sparring:1 --book over.pgn", "already over"),
        ("sparring:1 --shard 4/3", "K/N"),
        ("sparring:1 --sprt 5,0", "elo0 must be below"),
        ("sparring:1 --max-plies 8", "8 plies of an opening"),
        ("sparring:1 --win-score 500", "gives none"),
    ] {
        let refusal = desk.refused(&format!("match sparring:0 {rest} --pgn kept.pgn"));
        assert!(refusal.contains(named), "{rest}: {refusal}");
    }
    assert_eq!(desk.read("kept.pgn"), "kept");
    assert!(
        desk.refused("match sparring:0 sparring:1 --pgn no/such.pgn").contains("cannot write no/such.pgn")
    );
}

#[test]
fn a_sweep_plays_each_setting_against_the_baseline() {
    let desk = Desk::new();
    let line = "match jev:tactical,depth=1 sparring:0 --games 2 --max-plies 12 --sweep search=0,1 --sweep kingSafety=0.5";
    let sweep = desk.json(line);
    let settings: Vec<_> = items(&sweep["sweep"]).iter().map(|row| &row["setting"]).collect();
    assert_eq!(settings, ["search=0,kingSafety=0.5", "search=1,kingSafety=0.5"]);
    let table = printed(&mut desk.command(line));
    assert!(
        table.lines().count() == 3 && table.contains("Elo against sparring:0") && table.contains("(mock)"),
        "{table}"
    );
}
