//! The rules, through `app::game`.

mod any_commands;
mod pgn_import;
mod typed_moves;
