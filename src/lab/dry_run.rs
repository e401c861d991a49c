//! `--dry-run`

use lab::Pools;
use serde_json::json;

use super::host::{Host, Wish};
use crate::{output::Output, serve};

#[derive(Clone, Copy, clap::Args)]
#[group(id = "forecasting")]
pub struct Flags {
    /// Show the prompt, the price and the likely cost, and call no model
    #[arg(long, conflicts_with = "resume")]
    pub dry_run: bool,
}

/// Prints the forecast of each run. There are several wishes only in a sweep.
pub fn print(host: &Host, wishes: Vec<Wish>, output: Output) -> anyhow::Result<()> {
    let pools = Pools::read(&serve::reader(Some(host.data_dir().into()))?)?;
    let forecast = |Wish { config, book, .. }| config.forecast(book, &host.players, &pools);
    let forecasts: Vec<_> = wishes.into_iter().map(forecast).collect();
    match forecasts.as_slice() {
        [forecast] => output.print(forecast, forecast),
        several => {
            let texts: Vec<_> = several.iter().map(ToString::to_string).collect();
            output.print(texts.join("\n\n"), &json!({"sweep": several}))
        }
    }
}
