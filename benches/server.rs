//! `cargo bench --bench server`: the figures of docs/performance.md that need the real engines or a large database.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/server/harness.rs"]
mod harness;

use std::{
    thread,
    time::{Duration, Instant},
};

use harness::{FOOLS_MATE, Server, eventually};
use rustix::process::Signal;
use serde_json::{Value, json};

const OPENING: &str = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7";

fn main() {
    answers_during_a_search();
    engine_replies();
    stored_games();
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn answers_during_a_search() {
    let server = Server::start();
    let (reads, aborts) = (0..11)
        .map(|_| {
            let game = server.side_game(json!({"white": "engine", "black": "engine", "engine": "stockfish", "level": 20, "pace_ms": 0}));
            eventually("the engine", || server.engines().pop());
            thread::sleep(Duration::from_millis(700));
            (timed(|| game.state()), timed(|| game.post("/abort", json!({})).ok()))
        })
        .unzip();
    println!("during a level-20 search: state {:.2?}, abort {:.2?}", median(reads), median(aborts));
}

/// Stockfish answers each of White's moves in `OPENING`, in a game of its own.
fn engine_replies() {
    let server = Server::start();
    let moves: Vec<_> = OPENING.split(' ').collect();
    let reply = |ply: usize| {
        let pgn = Some(moves[..ply].join(" "));
        let game =
            server.side_game(json!({"black": "engine", "engine": "stockfish", "level": 10, "pgn": pgn}));
        timed(|| game.play(moves[ply]))
    };
    let first = reply(0);
    let times: Vec<_> = (0..moves.len()).step_by(2).cycle().take(30).map(reply).collect();
    let mean = times.iter().sum::<Duration>() / 30;
    println!(
        "Stockfish at level 10: median {:.0?}, mean {mean:.0?}, the first with its start {first:.0?}",
        median(times)
    );
}

fn create(server: &Server, count: usize, body: &Value) {
    const CLIENTS: usize = 20;
    thread::scope(|scope| {
        for _ in 0..CLIENTS {
            scope.spawn(|| {
                for _ in 0..count / CLIENTS {
                    server.side_game(body.clone());
                }
            });
        }
    });
}

fn stored_games() {
    for count in [1000, 100_000] {
        let mut server = Server::start();
        create(&server, count, &json!({"pgn": FOOLS_MATE}));
        let (starts, pages) = (0..21)
            .map(|_| {
                server.stop(Signal::TERM);
                (timed(|| server.relaunch()), timed(|| server.api.get("/api/games").ok()))
            })
            .unzip();
        println!(
            "{count} stored games: start-up {:.1?}, first archive page {:.2?}",
            median(starts),
            median(pages)
        );
    }
}
