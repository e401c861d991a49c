//! What the commands print: results on standard output, the log on standard error.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
};

use serde::Serialize;
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

#[derive(Clone, Copy, clap::Args)]
pub struct Output {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

impl Output {
    pub fn print(self, text: impl Display, json: &impl Serialize) -> anyhow::Result<()> {
        let text = if self.json { serde_json::to_string_pretty(json)? } else { text.to_string() };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}

pub fn start_log() {
    // rmcp logs every call at the level of information.
    let levels = Targets::new().with_default(Level::INFO).with_target("rmcp", Level::ERROR);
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
