//! `computer-chess experiment`

use std::io::{self, IsTerminal};

use anyhow::{Context, ensure};
use game::{Dollars, Usage};
use jev::Mode;
use lab::experiment::{Experiment, Suite};

use crate::{
    models::Sources,
    output::{Output, progress_bar, say},
};

#[derive(clap::Args)]
pub struct Flags {
    /// Any of mate-in-one, material, blunder-detection, agreement and prompt-shape [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<Experiment>,
    /// For each experiment
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(2..=5000))]
    positions: u16,
    /// Fixes the positions and the order of their moves
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

pub fn run(Flags { only, positions, seed, output }: Flags) -> anyhow::Result<()> {
    let judge = Sources::read().judge()?;
    let suite = Suite::new(if only.is_empty() { Experiment::ALL } else { &only }, positions.into(), seed);
    let Usage { requests, input_tokens, cost_usd, .. } = suite.expected_usage(&judge);
    if judge.mode() == Mode::Live {
        say(format!(
            "This makes {requests} requests to {}: about {input_tokens} tokens, {} at list prices.",
            judge.model(),
            Dollars(cost_usd)
        ));
        if io::stdin().is_terminal() {
            say("Press Enter to go on, or Ctrl-C to stop.");
            ensure!(io::stdin().read_line(&mut String::new())? > 0, "nothing was sent");
        }
    }
    let bar = progress_bar(requests as usize);
    let findings = tokio::runtime::Runtime::new()?.block_on(suite.run(&judge, || bar.inc(1)));
    drop(bar);
    let findings = findings.context("the first request failed, so no more were made")?;
    output.print(&findings, &findings)
}
