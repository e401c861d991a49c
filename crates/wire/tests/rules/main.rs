//! The rules, through `app::game`.

mod any_commands;
mod pgn_import;
mod replies;
mod typed_moves;
