//! A position that is read can be written back, and played from.

#![no_main]

use game::{notation::san, read_epd, read_fen, write_fen};
use shakmaty::Position;

libfuzzer_sys::fuzz_target!(|line: &str| {
    if let Ok(position) = read_epd(line) {
        assert_eq!(read_fen(&write_fen(&position)).expect("our own FEN"), position);
        position.legal_moves().into_iter().for_each(|played| assert!(!san(&position, played).is_empty()));
    }
});
