//! Tests of the rules, through the `game` and `wire` crates.

mod any_commands;
mod pgn_import;
mod replies;
mod typed_moves;
