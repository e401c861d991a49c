//! Whatever is typed, a move that is read is legal.

#![no_main]

use std::sync::LazyLock;

use game::{notation::read_move, read_fen};
use shakmaty::{Chess, Position};

/// With castling, a check, en passant, promotions and twin pieces among them.
static POSITIONS: LazyLock<[Chess; 3]> = LazyLock::new(|| {
    [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
        "1n2k3/P1P5/8/3pP3/8/1N3N2/8/4K3 w - d6",
        "4k3/8/8/8/8/1B6/1p6/r3K2R w K -",
    ]
    .map(|fen| read_fen(fen).expect("a position"))
});

libfuzzer_sys::fuzz_target!(|typed: &str| {
    for position in &*POSITIONS {
        match read_move(position, typed) {
            Ok(played) => assert!(position.is_legal(played)),
            Err(refusal) => assert!(refusal.to_string().len() < 2000),
        }
    }
});
