//! What the author of an engine needs of a match runner.

use std::fs;

use serde_json::{Value, json};

use super::{Desk, commands::fake_engine, number, printed, tag};
use crate::harness::{Server, eventually, has, script, text};

const SHORT: &str = "--games 2 --concurrency 1 --book start";

fn stockfish(desk: &Desk) -> String {
    script(desk.0.path(), "fish", "PATH=$PATH:/usr/games exec stockfish")
}

fn logged(desk: &Desk, mark: &str) -> Vec<String> {
    desk.read("log")
        .lines()
        .filter_map(|line| Some(line.split_once(&format!("] {mark}"))?.1.into()))
        .collect()
}

#[test]
fn a_forfeit_tells_the_line_the_position_the_exit_status_and_stderr() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let crash = json!({"reason": "crash", "line": "info depth 1", "exit_status": "exit status: 3", "stderr": ["index \"9\" out of range"]});
    for (on_go, incident) in [
        ("echo info depth 1; echo 'index \"9\" out of range' >&2; exit 3", crash),
        (
            "echo bestmove e2e5",
            json!({"reason": "illegal_move", "line": "bestmove e2e5", "exit_status": null}),
        ),
    ] {
        let desk = Desk::new();
        let line = format!(
            "match uci:{} sparring:0 {SHORT} --pgn games.pgn",
            script(desk.0.path(), "engine", &fake_engine(on_go))
        );
        let report = desk.json(&line);
        has(&report["incidents"][0], incident.clone());
        has(&report["incidents"][0], json!({"round": "1.1", "player": "uci:engine", "fen": start}));
        assert_eq!(desk.json("report games.pgn")["incidents"], report["incidents"]);
        assert!(printed(&mut desk.command(&format!("{line} --resume"))).contains(text(&incident["line"])));
    }
}

#[test]
fn a_tournaments_forfeit_names_its_pairing() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", &fake_engine("exit 3"));
    let report =
        printed(&mut desk.command(&format!("tournament uci:{engine} sparring:0 sparring:1 {SHORT}")));
    for opponent in ["sparring:0", "sparring:1"] {
        let line = format!("Game 1.1 of uci:engine vs {opponent}: uci:engine lost (crash)");
        assert!(report.contains(&line), "{report}");
    }
    assert!(!report.contains("out by up to 0"), "{report}");
}

#[test]
fn a_tournaments_page_lists_forfeits_below_its_tables() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", &fake_engine("exit 3"));
    desk.write("players.toml", format!("[players]\nbroken = 'uci:{engine}'"));
    let server = Server::in_folder(desk.0, &["--players", "players.toml"]);
    let body = json!({"players": ["broken", "sparring:0", "sparring:1"], "games": 2, "max_plies": 20});
    let path = format!("/matches/{}", text(&server.api.post("/api/tournaments", body).created()["id"]));
    eventually("a forfeit below the tables", || {
        let page = server.viewer.get(&path).text;
        let tables = page.find("Points against")?;
        let forfeit = page.find("Game 1.1 of broken vs sparring:1")?;
        (tables < forfeit).then_some(())
    });
}

#[test]
fn an_engine_that_hangs_on_the_clock_leaves_its_last_words_and_a_margin_spares_a_slow_one() {
    let desk = Desk::new();
    let on_go = "n=$((n+1)); [ $n = 1 ] && echo bestmove g1f3 && continue; echo thinking >&2; sleep 2; echo bestmove f3g1";
    let engine = script(desk.0.path(), "engine", &fake_engine(on_go));
    let line = format!("match uci:{engine},clock=1,restart=true sparring:0 {SHORT} --max-plies 3");
    has(&desk.json(&line)["incidents"][0], json!({"reason": "timeout", "stderr": ["thinking"]}));
    has(&desk.json(&format!("{line} --time-margin 30000"))["endings"], json!({"max_plies": 1}));
}

#[test]
fn an_engine_with_a_thread_for_every_core_searches_alone() {
    let on_go = "mkdir searching || echo shared >> searches; sleep 0.2; rmdir searching; echo done >> searches; echo bestmove 0000";
    for (default, setting) in [(1024, ""), (1, ",option.threads=1024")] {
        let desk = Desk::new();
        let declaration = format!("echo option name Threads type spin default {default} min 1 max 1024");
        let engine = script(desk.0.path(), "engine", &format!("{declaration}; {}", fake_engine(on_go)));
        desk.json(&format!("match uci:{engine}{setting} sparring:0 --games 4 --concurrency 4 --book start"));
        assert_eq!(desk.read("searches"), "done\n".repeat(4));
    }
}

#[test]
fn more_games_at_a_time_than_cores_bring_a_warning() {
    for (concurrency, is_warned) in [(server::cores(), false), (server::cores() + 1, true)] {
        let line =
            format!("match sparring:0 sparring:0 --games {} --concurrency {concurrency}", 2 * concurrency);
        let output =
            Desk::new().command(&format!("{line} --book start --max-plies 2")).output().expect("the binary");
        assert!(output.status.success(), "{output:?}");
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("may lose on time"), is_warned);
    }
}

#[test]
fn an_engine_that_cannot_start_says_why() {
    let desk = Desk::new();
    let engine = script(desk.0.path(), "engine", "echo no net found >&2; exit 2");
    assert!(
        desk.refused(&format!("match uci:{engine} sparring:0"))
            .contains("(exit status: 2); its stderr ends: no net found")
    );
    let silent = script(desk.0.path(), "silent", "sleep 600");
    assert!(
        desk.refused(&format!("match uci:{silent} sparring:0 --startup 1"))
            .contains("did not answer in time")
    );
}

#[test]
fn options_are_checked_against_what_the_engine_declares() {
    let desk = Desk::new();
    let refused =
        |option: &str| desk.refused(&format!("match uci:{},option.{option} sparring:0", stockfish(&desk)));
    assert!(refused("Treads=4").contains("has no option \"Treads\"; did you mean \"Threads\"?"));
    assert!(refused("hash=0").contains("takes Hash from 1 to"));
    assert!(refused("Ponder=yes").contains("true or false"));
}

#[test]
fn an_option_takes_effect_in_whatever_case_it_is_typed() {
    let desk = Desk::new();
    let player = format!("uci:{},depth=1,option.uci_showwdl=True", stockfish(&desk));
    desk.json(&format!("match {player} sparring:0 --games 2 --book start --max-plies 2 --engine-log log"));
    assert!(logged(&desk, "< ").contains(&"setoption name UCI_ShowWDL value true".into()));
    assert!(logged(&desk, "> ").iter().any(|line| line.contains(" wdl ")));
}

#[test]
fn the_log_shows_each_players_clock_its_restarts_and_its_quit() {
    let desk = Desk::new();
    fs::create_dir(desk.0.path().join("home")).unwrap();
    script(
        &desk.0.path().join("home"),
        "own",
        "echo in ${PWD##*/} >&2; PATH=$PATH:/usr/games exec stockfish",
    );
    let player = "uci:./own,dir=home,restart=true,depth=2,option.Hash=8,clock=2/1:00+0.5";
    let terms = "--games 2 --concurrency 1 --max-plies 14 --clock 100 --engine-log log --pgn games.pgn";
    let report = desk.json(&format!("match {player} sparring:0 {terms}"));
    assert!(text(&report["identities"]["a"]).ends_with(", at 2/60+0.5"), "{report}");
    let searches = logged(&desk, "< go depth 2 ");
    assert_eq!(searches[0], "wtime 60000 btime 100000 winc 500 binc 0 movestogo 2");
    assert!(searches[1].ends_with("movestogo 1") && searches[2].ends_with("movestogo 2"), "{searches:?}");
    assert!(searches[2].split(' ').nth(1).unwrap().parse::<u32>().unwrap() > 100_000, "{searches:?}");
    // One each to check its options and to learn its name, and one for each game.
    assert_eq!(
        [
            logged(&desk, "! in home").len(),
            logged(&desk, "< quit").len(),
            logged(&desk, "= exit status: 0").len()
        ],
        [4; 3]
    );

    let pgn = desk.read("games.pgn");
    assert_eq!(
        ["WhiteTimeControl", "BlackTimeControl", "WhiteEngineOptions"].map(|name| tag(&pgn, name)),
        ["2/60+0.5", "100+0", "Hash=8"]
    );
    assert!(tag(&pgn, "WhiteEngineName").starts_with("Stockfish"));
    assert!(
        pgn.matches("{book}").count() == 16 && pgn.contains(",2]") && pgn.contains("[%clk 0:01:00.000]"),
        "{pgn}"
    );
}

#[test]
fn cutechess_comments_give_the_movers_score() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. f3 e5 2. g4 *");
    desk.json("match stockfish:20 stockfish:20 --depth 3 --games 2 --book book.pgn --pgn games.pgn --pgn-format cutechess");
    assert!(desk.read("games.pgn").contains("g4 {book} 2... Qh4# {+M1/3 "), "{}", desk.read("games.pgn"));
}

#[test]
fn a_book_is_taken_in_the_order_to_the_depth_and_from_the_start_that_are_asked_for() {
    let desk = Desk::new();
    desk.write(
        "book.pgn",
        ["a", "b", "c", "d", "e", "f", "g", "h"]
            .map(|file| format!("1. {file}3 e5 2. Nc3 Nc6 *\n\n"))
            .concat()
            .replace("c3 e5 2. Nc3", "c3 e5 2. Nf3"),
    );
    let files = |flags: &str| -> String {
        desk.json(&format!("match sparring:0 sparring:0 --games 16 --max-plies 2 --book book.pgn --pgn games.pgn --book-plies 1 {flags}"));
        desk.games("games.pgn").iter().step_by(2).map(|(_, moves)| &moves[3..4]).collect()
    };
    assert_eq!(files("--book-start 7"), "ghabcdef");
    let shuffled = files("--book-order random");
    assert!(shuffled != "abcdefgh" && ('a'..='h').all(|file| shuffled.contains(file)), "{shuffled}");
    assert_eq!(files("--book-order random --book-start 2"), format!("{}{}", &shuffled[1..], &shuffled[..1]));
    assert!(
        desk.refused("match sparring:0 sparring:0 --book book.pgn --book-start 9")
            .contains("only 8 openings")
    );
}

#[test]
fn a_sequential_test_names_fastchesss_scale_and_its_page_plots_the_path() {
    let server = Server::start();
    let body = json!({"a": "sparring:3", "b": "sparring:1", "games": 12, "sprt": {"elo0": 0, "elo1": 10}});
    let path = format!("/matches/{}", text(&server.api.post("/api/matches", body).created()["id"]));
    let view: Value = crate::harness::eventually("the end", || {
        Some(server.api.get(&format!("/api{path}")).ok()).filter(|view| view["complete"] == true)
    });
    assert!(number(&view["report"]["sprt"]["upper"]) > 2.9);
    let page = server.viewer.get(&path).text;
    assert!(
        page.contains("default is model=normalized")
            && page.contains("The log-likelihood ratio; after 12 games"),
        "{page}"
    );
}
