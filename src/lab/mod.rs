//! The commands that measure.

pub mod backup;
mod book;
mod dry_run;
pub mod experiment;
pub mod export;
mod host;
pub mod import;
mod input;
pub mod ladder;
pub mod leaderboard;
mod pgn_file;
pub mod play;
mod played;
pub mod profile;
mod progress;
pub mod puzzles;
pub mod rate;
pub mod report;
pub mod review;
pub mod rows;
pub mod runs;
mod terms;
pub mod tournament;

pub fn player_help() -> String {
    format!(
        "{}, then any \",KEY=VALUE\"; or a name from players.toml",
        players::patterns(players::Origin::Operator)
    )
}
