//! What the commands print: results on standard output, the log on standard error.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::LazyLock,
};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::caller::Message;

#[derive(Clone, Copy, clap::Args)]
pub struct Output {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Talk to the Python module on standard input and output
    #[arg(long, global = true, hide = true)]
    pub stdio: bool,
}

impl Output {
    pub fn is_json(self) -> bool {
        self.json
    }

    pub fn print(self, text: impl Display, json: &impl Serialize) -> anyhow::Result<()> {
        if self.stdio {
            return Ok(Message::Result { json: serde_json::to_value(json)?, text: text.to_string() }.send()?);
        }
        let text = if self.json { serde_json::to_string_pretty(json)? } else { text.to_string() };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}

/// Prints to standard error what is meant for the person at the terminal, and is no part of the result.
pub fn say(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}

/// Asks a question of yes or no, to which Enter alone gives the `usual` answer. `None` if there is no terminal to ask at.
pub async fn ask(question: &str, usual: bool) -> anyhow::Result<Option<bool>> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(None);
    }
    loop {
        write!(io::stderr(), "{question} [{}] ", if usual { "Y/n" } else { "y/N" })?;
        let line = tokio::task::spawn_blocking(|| io::stdin().lines().next()).await?;
        match line.context("the question got no answer")??.trim().to_lowercase().as_str() {
            "" => return Ok(Some(usual)),
            "y" | "yes" => return Ok(Some(true)),
            "n" | "no" => return Ok(Some(false)),
            _ => {}
        }
    }
}

/// A progress bar, which shows only on a terminal.
pub fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {elapsed} {wide_msg}");
    ProgressBar::new(length as u64)
        .with_style(style.unwrap_or(ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

/// Shows how many of the runs in a data folder of an older format have been converted.
pub fn show_conversion(done: usize, all: usize) {
    static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
        say("Converting a data folder of an older format, once.");
        progress_bar(0).with_message("runs")
    });
    BAR.set_length(all as u64);
    BAR.set_position(done as u64);
    if done == all {
        BAR.finish_and_clear();
    }
}

pub fn start_log() {
    // These two log routine work at the level of information.
    let levels = Targets::new()
        .with_default(Level::INFO)
        .with_targets([("rmcp", Level::ERROR), ("rusqlite_migration", Level::ERROR)]);
    tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .with_target(false)
        // Reporting that the log cannot be written would panic, just when the disk is full.
        .log_internal_errors(false)
        .finish()
        .with(levels)
        .init();
}
