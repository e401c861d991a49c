//! `cargo bench -p search [-- TACTICS.epd]`: speed and depth on one thread, and how many of a file's `bm` moves are
//! found in 100 ms each.

use std::{
    error::Error,
    time::{Duration, Instant},
};

use search::{Report, Request};
use shakmaty::{CastlingMode, Chess, fen::Fen, san::SanPlus};

const POSITIONS: [(&str, &str); 4] = [
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"),
    ("Kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"),
    ("middlegame", "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - -"),
    ("endgame", "8/5pk1/6p1/R6p/P6P/6P1/r4PK1/8 w - -"),
];

fn main() -> Result<(), Box<dyn Error>> {
    for (name, fen) in POSITIONS {
        let position = read(fen)?;
        for (top, depth) in [(1, 3), (1, Request::DEEPEST), (12, Request::DEEPEST)] {
            let request = Request { top, depth, ..Request::new(&position, &[]) };
            let (Report { depth, nodes, .. }, time) = timed(request, Duration::from_millis(1400));
            let speed = nodes as f64 / time.as_secs_f64() / 1e6;
            println!(
                "{name:10} top {top:2}: depth {depth:2}, {nodes:7} nodes in {time:8.1?}, {speed:.2} million a second"
            );
        }
    }
    for path in std::env::args().filter(|argument| argument.ends_with(".epd")) {
        let suite = std::fs::read_to_string(&path)?;
        let tactics = suite.lines().filter_map(|line| line.split_once(" bm "));
        let outcomes = tactics.map(|(fen, rest)| solves(&read(fen)?, rest)).collect::<Result<Vec<_>, _>>()?;
        println!("{path}: {} of {}", outcomes.iter().filter(|&&solved| solved).count(), outcomes.len());
    }
    Ok(())
}

fn read(fen: &str) -> Result<Chess, Box<dyn Error>> {
    let fields: Vec<_> = fen.split_whitespace().take(4).collect();
    Ok(fields.join(" ").parse::<Fen>()?.into_position(CastlingMode::Standard)?)
}

fn timed(request: Request, budget: Duration) -> (Report, Duration) {
    let start = Instant::now();
    (request.run(&|| start.elapsed() >= budget), start.elapsed())
}

fn solves(position: &Chess, operations: &str) -> Result<bool, Box<dyn Error>> {
    let found = timed(Request::new(position, &[]), Duration::from_millis(100)).0.best[0].played;
    let mut answers = operations.split(';').take(1).flat_map(str::split_whitespace);
    answers
        .try_fold(false, |solved, san| Ok(solved || san.parse::<SanPlus>()?.san.to_move(position)? == found))
}
