//! The speed of our own search.

use std::time::Instant;

use game::read_fen;
use search::Request;
use serde_json::json;

use super::Figure;

const POSITIONS: [&str; 4] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
    "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - -",
    "8/5pk1/6p1/R6p/P6P/6P1/r4PK1/8 w - -",
];
const SIGNATURE_DEPTH: u8 = 9;

/// Measures the speed of searching `nodes` nodes in each position. The signature is the count of nodes to a fixed
/// depth, which changes only if the search does.
pub fn speed(nodes: usize) -> Figure {
    let total = |depth, nodes| -> u64 {
        let positions = POSITIONS.into_iter().flat_map(read_fen);
        positions
            .map(|start| Request { depth, nodes, ..Request::new(&start, &[]) }.run(&|| false).nodes)
            .sum()
    };
    let signature = total(SIGNATURE_DEPTH, u64::MAX);
    let began = Instant::now();
    let rate = total(Request::DEEPEST, nodes as u64) as f64 / began.elapsed().as_secs_f64();
    Figure {
        work: "search, nodes",
        size: nodes,
        text: format!("{:.2} million nodes a second; signature {signature}", rate / 1e6),
        numbers: json!({"nodes_per_second": rate.round(), "signature": signature}),
    }
}
