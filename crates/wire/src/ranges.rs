//! For `deserialize_with`: the ranges of the whole numbers that several requests take.

use game::{Limit, Setup, Variant};
use serde::Deserializer;

use crate::within;

macro_rules! ranges {
    ($($field:ident: $number:ty, from $least:literal to $most:expr;)*) => {$(
        pub fn $field<'de, D: Deserializer<'de>>(input: D) -> Result<Option<$number>, D::Error> {
            within::<_, _, $least, { $most }>(input)
        }
    )*};
}

ranges! {
    depth: u8, from 1 to 64;
    hints: u32, from 0 to Limit::LARGEST as u64;
    max_plies: usize, from 1 to Setup::MOST_PLIES as u64;
    position: u16, from 0 to Variant::STARTS as u64 - 1;
    search_ms: u64, from 1 to 60_000;
    seed: u64, from 0 to u64::MAX;
    time_margin_ms: u64, from 0 to 60_000;
}
