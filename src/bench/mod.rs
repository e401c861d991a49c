//! `computer-chess bench`. Each part that needs a server starts its own, with storage on and the eval bar off.

mod client;
mod line;
mod load;
mod search;
mod subject;

use std::time::Duration;

use serde_json::{Value, json};

use crate::{
    output::{Output, progress_bar},
    process::{self, Interrupted},
};

#[derive(clap::Args)]
pub struct Flags {
    /// Divide every size by this, for a quick look
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=50))]
    shrink: u8,
    #[command(flatten)]
    output: Output,
}

/// What was measured at one size, in words and in numbers.
struct Figure {
    work: &'static str,
    size: usize,
    text: String,
    numbers: Value,
}

pub fn run(Flags { shrink, output }: Flags) -> anyhow::Result<()> {
    let figures = process::run(async |stop| {
        tokio::select! {
            figures = measure(shrink.into()) => figures,
            () = stop => Err(Interrupted::default().into()),
        }
    })?;

    let line = |Figure { work, size, text, .. }: &Figure| format!("{work:<18}{size:>9}  {text}");
    let entry =
        |Figure { work, size, numbers, .. }: &Figure| json!({"work": work, "size": size, "figures": numbers});
    output.print(
        figures.iter().map(line).collect::<Vec<_>>().join("\n"),
        &json!({"results": figures.iter().map(entry).collect::<Vec<_>>()}),
    )
}

async fn measure(shrink: usize) -> anyhow::Result<Vec<Figure>> {
    let bar = progress_bar(3);
    let mut figures = vec![load::start_up().await?, load::long_game(1000 / shrink).await?];
    for times in [1, 10] {
        bar.inc(1);
        let size = |usual: usize| usual * times / shrink;
        figures.extend([
            search::speed(size(250_000)),
            load::moves(size(64), 40_000 / shrink).await?,
            load::watchers(size(100)).await?,
            load::waiters(size(100)).await?,
            load::open_games(size(400)).await?,
        ]);
    }
    figures[2..].sort_by_key(|figure| figure.work);
    Ok(figures)
}

/// The time, in milliseconds, that this share of `times` keeps within.
fn percentile(times: &mut [Duration], share: f64) -> f64 {
    times.sort();
    let place = (times.len() as f64 * share) as usize;
    times.get(place).or(times.last()).map_or(0.0, |time| time.as_secs_f64() * 1000.0)
}
