//! The commands that measure.

mod book;
pub mod experiment;
pub mod export;
mod host;
mod input;
pub mod ladder;
pub mod leaderboard;
mod pgn_file;
pub mod play;
mod progress;
pub mod puzzles;
pub mod rate;
pub mod report;
pub mod review;
pub mod runs;
mod terms;
pub mod tournament;

use anyhow::Context;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wire::read;

/// Flags go through the API's own reader, so each limit and default stands once.
fn request<T: DeserializeOwned>(objects: impl IntoIterator<Item = Value>) -> anyhow::Result<T> {
    let fields = objects.into_iter().filter_map(|object| object.as_object().cloned()).flatten();
    Ok(read(fields.collect())?.request)
}

fn dollars(typed: &str) -> anyhow::Result<f64> {
    typed
        .trim_matches(['$', ' '])
        .parse()
        .ok()
        .filter(|dollars: &f64| dollars.is_finite())
        .context("it is a number, as 5 or 0.25")
}

pub fn player_help() -> String {
    format!(
        "{}, then any \",KEY=VALUE\"; or a name from players.toml",
        players::patterns(players::Origin::Operator)
    )
}
