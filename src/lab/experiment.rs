//! `computer-chess experiment`

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use game::{Dollars, Usage};
use jev::{Mode, services::Judge};
use lab::experiment::{Experiment, Suite};
use players::{Registry, Resources};

use crate::{
    models::Sources,
    output::{Output, progress_bar, say},
    serve,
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
    /// A chat model to score: PROVIDER/MODEL with any options, or the name of an llm player [default: Jev's own judge]
    #[arg(long, value_name = "MODEL")]
    judge: Option<String>,
    /// Your own players, by name [default: players.toml in the platform's config folder]
    #[arg(long, env = "CHESS_PLAYERS", value_name = "FILE")]
    players: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Flags { only, positions, seed, judge, players, output }: Flags) -> anyhow::Result<()> {
    let models = Sources::read().models()?;
    let judge = match judge {
        Some(typed) => {
            let registry =
                Registry::new(Resources::new(Default::default(), models, 1), &serve::players_file(players)?)?;
            Judge::Chat(registry.chat_model(&typed)?.0)
        }
        None => models.judge,
    };
    let suite = Suite::new(if only.is_empty() { Experiment::ALL } else { &only }, positions.into(), seed);

    let Usage { requests, input_tokens, cost_usd, .. } = suite.expected_usage(&judge);
    if judge.mode() == Mode::Live {
        say(format!(
            "This makes {requests} requests to {}: about {input_tokens} tokens in, {} for those.",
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
