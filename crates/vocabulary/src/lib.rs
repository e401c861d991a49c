//! How chess things and fixed words are spelled, for the rules and for Jev alike.

mod chess;
mod keyword;

pub use chess::{endpoints, role_name, san, uci, value, write_fen};
pub use keyword::{UnknownKeyword, excerpt};
