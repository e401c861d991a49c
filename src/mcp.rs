//! `computer-chess mcp`

use anyhow::anyhow;
use futures::FutureExt;
use mcp::{Target, Trouble};
use server::{ACCESS_HEADER, Config, Server};

use crate::{process, serve};

pub fn run(flags: serve::Flags) -> anyhow::Result<()> {
    process::run(async |stop| {
        let config = flags.into_config()?;
        let target = Target {
            host: config.host.clone(),
            port: config.api_port,
            access: config.access_token.clone().map(|token| (ACCESS_HEADER, token)),
            start: Box::new(move || start_server(config.clone()).boxed()),
        };
        tokio::select! {
            outcome = mcp::relay_stdio(target) => outcome.map_err(|trouble| anyhow!(trouble)),
            () = stop => Ok(()),
        }
    })
}

async fn start_server(config: Config) -> Result<u16, Trouble> {
    let server = Server::bind(config).await?;
    tracing::info!("no server was running, so this is one; watch at http://{}/", server.viewer_address());
    let port = server.api_address().port();
    tokio::spawn(server.run(std::future::pending::<()>()));
    Ok(port)
}
