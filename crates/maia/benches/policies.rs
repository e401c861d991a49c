//! Compares the networks with another program's policies, and times a move on one core.
//!
//! `cargo bench -p maia -- FOLDER`. The folder holds the networks and `policies.jsonl`, whose lines have `net` (the
//! rating), `fen`, `moves` and `policy` (the chance of some moves), with moves in UCI.

use std::{collections::HashMap, env, error::Error, fs, hint::black_box, path::Path, time::Instant};

use maia::Network;
use serde_json::Value;
use shakmaty::{CastlingMode, Chess, Move, Position, fen::Fen, uci::UciMove};

const ROUNDS: u32 = 20;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().skip(1).find(|argument| !argument.starts_with('-')).ok_or("give the folder")?;
    let folder = Path::new(&folder);
    let mut networks = HashMap::new();
    let mut largest_gap = 0.0_f64;
    let mut times = Vec::new();
    for line in fs::read_to_string(folder.join("policies.jsonl"))?.lines() {
        let case: Value = serde_json::from_str(line)?;
        let file = format!("maia-{}.pb.gz", case["net"]);
        if !networks.contains_key(&file) {
            networks.insert(file.clone(), Network::read(&fs::read(folder.join(&file))?)?);
        }
        let (start, moves) = game_of(&case)?;

        let policy = networks[&file].policy(&start, &moves);
        for (uci, expected) in case["policy"].as_object().ok_or("a line has no policy")? {
            let is_it =
                |(played, _): &&(Move, f32)| played.to_uci(CastlingMode::Standard).to_string() == *uci;
            let (_, chance) = policy.iter().find(is_it).ok_or_else(|| format!("{uci} is not legal"))?;
            largest_gap = largest_gap.max((f64::from(*chance) - expected.as_f64().ok_or("no number")?).abs());
        }

        let began = Instant::now();
        for _ in 0..ROUNDS {
            black_box(networks[&file].policy(&start, &moves));
        }
        times.push(began.elapsed() / ROUNDS);
    }
    times.sort();
    let median = times.get(times.len() / 2).ok_or("the file is empty")?;
    println!(
        "{} positions; chances differ by {largest_gap:.4} at most; a move takes {median:.2?}",
        times.len()
    );
    Ok(())
}

fn game_of(case: &Value) -> Result<(Chess, Vec<Move>), Box<dyn Error>> {
    let fen: Fen = case["fen"].as_str().ok_or("a line has no FEN")?.parse()?;
    let start: Chess = fen.into_position(CastlingMode::Standard)?;
    let mut position = start.clone();
    let mut moves = Vec::new();
    for uci in case["moves"].as_str().unwrap_or_default().split_whitespace() {
        let played = uci.parse::<UciMove>()?.to_move(&position)?;
        position.play_unchecked(played);
        moves.push(played);
    }
    Ok((start, moves))
}
