//! `cargo bench --bench runner`: a match of Stockfish against itself, beside the same searches with nothing around them.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/server/harness.rs"]
mod harness;

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    sync::Mutex,
    thread,
    time::Instant,
};

use game::{
    notation::uci,
    pgn::{self, Imported},
    write_fen,
};
use shakmaty::Position;

const ROUNDS: usize = 3;
const AT_ONCE: usize = 2;
const DEPTH: u8 = 6;

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let folder = folder.path();
    play(folder, "sparring:0 sparring:0 --max-plies 10");
    let opening = |game: &Imported| {
        let mut position = game.start.clone();
        for &played in &game.moves[..8] {
            position = position.play(played).expect("a legal move");
        }
        write_fen(&position) + "\n"
    };
    fs::write(folder.join("book.epd"), games(folder).iter().step_by(2).map(opening).collect::<String>())
        .expect("a book");

    for _ in 0..ROUNDS {
        let ours =
            seconds(|| play(folder, &format!("uci:stockfish uci:stockfish --depth {DEPTH} --book book.epd")));
        let waiting = Mutex::new(games(folder));
        let bare = seconds(|| {
            thread::scope(|scope| {
                for _ in 0..AT_ONCE {
                    scope.spawn(|| replay(&waiting));
                }
            })
        });
        println!("the match {ours:.1} s, its searches alone {bare:.1} s, ratio {:.2}", ours / bare);
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn search_path() -> String {
    format!("{}:/usr/games", std::env::var("PATH").unwrap_or_default())
}

fn play(folder: &Path, terms: &str) {
    let line = format!("match {terms} --games 200 --concurrency {AT_ONCE} --pgn games.pgn");
    let output = harness::binary(folder)
        .env("PATH", search_path())
        .args(line.split(' '))
        .output()
        .expect("the binary");
    assert!(output.status.success(), "{output:?}");
}

fn games(folder: &Path) -> Vec<Imported> {
    let text = fs::read_to_string(folder.join("games.pgn")).expect("the games");
    let sheets = pgn::Reader::new(text.as_bytes()).map(|entry| entry.expect("text").sheet);
    sheets.map(|sheet| sheet.and_then(|sheet| sheet.play()).expect("a game")).collect()
}

fn replay(waiting: &Mutex<Vec<Imported>>) {
    let mut pair = [Stockfish::start(), Stockfish::start()];
    let next = || waiting.lock().expect("a lock").pop();
    while let Some(game) = next() {
        for engine in &mut pair {
            engine.ask("ucinewgame\nisready\n", "readyok");
        }
        let mut position = format!("position fen {} moves", write_fen(&game.start));
        for (ply, &played) in game.moves.iter().enumerate() {
            pair[ply % 2].ask(&format!("{position}\ngo depth {DEPTH}\n"), "bestmove");
            position = format!("{position} {}", uci(&game.start, played));
        }
    }
    for engine in &mut pair {
        engine.0.wait().ok();
    }
}

struct Stockfish(Child, BufReader<ChildStdout>);

impl Stockfish {
    fn start() -> Self {
        let mut command = Command::new("stockfish");
        let mut child = command
            .env("PATH", search_path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Stockfish");
        let output = BufReader::new(child.stdout.take().expect("a pipe"));
        Self(child, output)
    }

    fn ask(&mut self, commands: &str, until: &str) {
        self.0.stdin.as_mut().expect("a pipe").write_all(commands.as_bytes()).expect("a live engine");
        (&mut self.1).lines().map_while(Result::ok).find(|line| line.starts_with(until)).expect("an answer");
    }
}
