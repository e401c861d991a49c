//! A position that is read can be written back, and played from.

#![no_main]

use game::{Variant, epd_operands, notation::san, read_epd, read_fen_as, write_fen};
use shakmaty::Position;

libfuzzer_sys::fuzz_target!(|line: &str| {
    epd_operands(line, "bm");
    if let Ok(position) = read_epd(line, Variant::Chess960) {
        assert_eq!(read_fen_as(&write_fen(&position), Variant::Chess960).expect("our own FEN"), position);
        position.legal_moves().into_iter().for_each(|played| assert!(!san(&position, played).is_empty()));
    }
});
