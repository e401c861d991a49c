//! `computer-chess mcp`

use anyhow::anyhow;

use crate::{process, serve};

pub fn run(flags: serve::Flags) -> anyhow::Result<()> {
    process::run(async |stop| {
        tokio::select! {
            outcome = server::relay_stdio(flags.into_config()?) => outcome.map_err(|trouble| anyhow!(trouble)),
            () = stop => Ok(()),
        }
    })
}
