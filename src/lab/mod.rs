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

use anyhow::{Context, anyhow};
use lab_wire::SprtTerms;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wire::read;

/// Flags go through the API's own reader, so each limit and default stands once.
fn request<T: DeserializeOwned>(objects: impl IntoIterator<Item = Value>) -> anyhow::Result<T> {
    let fields = objects.into_iter().filter_map(|object| object.as_object().cloned()).flatten();
    Ok(read(fields.collect())?.request)
}

/// `ELO0,ELO1`, then any of `alpha=`, `beta=` and `model=`.
fn sprt(typed: &str) -> anyhow::Result<SprtTerms> {
    let mut unnamed = ["elo0", "elo1"].into_iter();
    let field = |part: &str| {
        let (name, value) = part.split_once('=').or_else(|| Some((unnamed.next()?, part)))?;
        Some((name.to_owned(), value.into()))
    };
    let fields = typed.split([',', ' ']).filter(|part| !part.is_empty()).map(field).collect::<Option<_>>();
    let read = read::<SprtTerms>(fields.context("it is ELO0,ELO1, as 0,10")?)?;
    read.warnings.first().map_or(Ok(read.request.checked()?), |warning| {
        Err(anyhow!("{}", warning.replace(" was ignored", "")))
    })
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
