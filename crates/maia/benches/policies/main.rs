//! Compares the networks with another program's policies, and times a move beside lc0's.
//!
//! `taskset -c 0 cargo bench -p maia --bench policies -- FOLDER [LC0]`. The folder holds the networks and
//! `policies.jsonl`, whose lines have `net` (the rating), `fen`, `moves` and `policy` (the chance of some moves), in UCI.

mod lc0;

use std::{
    env,
    error::Error,
    fs,
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use lc0::Lc0;
use maia::Network;
use serde_json::Value;
use shakmaty::{CastlingMode, Chess, Move, Position, fen::Fen, uci::UciMove};

const ROUNDS: usize = 20;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let folder = arguments.next().ok_or("give the folder")?;
    let folder = Path::new(&folder);
    let program = arguments.next();
    let text = fs::read_to_string(folder.join("policies.jsonl"))?;
    let cases = text.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;

    let mut largest_gap = 0.0_f64;
    let mut our_times = Vec::new();
    let mut lc0_times = Vec::new();
    for of_one_net in cases.chunk_by(|one, next| one["net"] == next["net"]) {
        let file = folder.join(format!("maia-{}.pb.gz", of_one_net[0]["net"]));
        let network = Network::read(&fs::read(&file)?)?;
        let mut lc0 = program.as_ref().map(|program| Lc0::start(program, &file)).transpose()?;
        for case in of_one_net {
            let fen = case["fen"].as_str().unwrap_or_default();
            let line = case["moves"].as_str().unwrap_or_default();
            let (start, moves) = game_of(fen, line)?;
            largest_gap = largest_gap.max(gap(&network.policy(&start, &moves), &case["policy"])?);
            for _ in 0..ROUNDS {
                let began = Instant::now();
                black_box(network.policy(&start, &moves));
                our_times.push(began.elapsed());
                lc0_times.extend(lc0.as_mut().map(|lc0| lc0.time_a_move(fen, line)).transpose()?);
            }
        }
    }
    println!("In {} positions the chances differ by {largest_gap:.4} at most.", cases.len());
    print_median("Our", our_times);
    print_median("lc0's", lc0_times);
    Ok(())
}

fn print_median(whose: &str, mut times: Vec<Duration>) {
    times.sort();
    if let Some(median) = times.get(times.len() / 2) {
        println!("{whose} median move takes {median:.2?}.");
    }
}

/// The largest difference between our chance of a move and the expected one.
fn gap(policy: &[(Move, f32)], expected: &Value) -> Result<f64, Box<dyn Error>> {
    let mut largest = 0.0_f64;
    for (uci, theirs) in expected.as_object().ok_or("a line has no policy")? {
        let is_it = |(played, _): &&(Move, f32)| played.to_uci(CastlingMode::Standard).to_string() == *uci;
        let (_, ours) = policy.iter().find(is_it).ok_or_else(|| format!("{uci} is not legal"))?;
        largest = largest.max((f64::from(*ours) - theirs.as_f64().ok_or("a chance is no number")?).abs());
    }
    Ok(largest)
}

fn game_of(fen: &str, line: &str) -> Result<(Chess, Vec<Move>), Box<dyn Error>> {
    let start: Chess = fen.parse::<Fen>()?.into_position(CastlingMode::Standard)?;
    let mut position = start.clone();
    let mut moves = Vec::new();
    for uci in line.split_whitespace() {
        let played = uci.parse::<UciMove>()?.to_move(&position)?;
        position.play_unchecked(played);
        moves.push(played);
    }
    Ok((start, moves))
}
