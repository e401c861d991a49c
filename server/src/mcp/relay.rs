//! MCP over stdio. Every call goes on to a server's `/mcp`, so a person can watch the game there.

use std::{error::Error, time::Duration};

use reqwest::header::{ACCEPT, CONTENT_TYPE};
use rmcp::{
    ServiceExt,
    model::{CallToolResult, JsonObject},
    transport::stdio,
};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;
use wire::ApiError;

use super::{Handler, PATH, ToolName, Workshop, catalogue::in_tool_terms, refusal};
use crate::{Config, Server, StartError, http::access};

type Trouble = Box<dyn Error + Send + Sync>;

/// Serves until the client closes standard input. It joins the server that `config` describes, and becomes that
/// server whenever none is running.
pub async fn relay_stdio(config: Config) -> Result<(), Trouble> {
    let client = reqwest::Client::builder().no_proxy().connect_timeout(Duration::from_secs(5)).build()?;
    let relay = Relay { port: Mutex::new(config.api_port), config, client };
    relay.find_server().await?;
    Handler(relay).serve(stdio()).await?.waiting().await?;
    Ok(())
}

struct Relay {
    config: Config,
    /// It differs from the configured one if that is 0. Locked while a server starts.
    port: Mutex<u16>,
    client: reqwest::Client,
}

impl Relay {
    /// Gives the server's port.
    async fn find_server(&self) -> Result<u16, StartError> {
        let mut port = self.port.lock().await;
        if *port == 0 || tokio::net::TcpStream::connect((self.config.host.as_str(), *port)).await.is_err() {
            let server = Server::bind(self.config.clone()).await?;
            tracing::info!(
                "no server was running, so this is one; watch at http://{}/",
                server.viewer_address()
            );
            *port = server.api_address().port();
            tokio::spawn(server.run(std::future::pending::<()>()));
        }
        Ok(*port)
    }

    async fn forward(&self, tool: ToolName, arguments: JsonObject) -> Result<CallToolResult, Trouble> {
        #[derive(Deserialize)]
        struct Answer {
            result: CallToolResult,
        }
        let (host, port) = (&self.config.host, self.find_server().await?);
        let url = if host.contains(':') {
            format!("http://[{host}]:{port}{PATH}")
        } else {
            format!("http://{host}:{port}{PATH}")
        };
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
        let request = self.client.post(url).header(CONTENT_TYPE, "application/json");
        let request = request.header(ACCEPT, "application/json, text/event-stream").body(call.to_string());
        let tokens = self.config.access_token.iter();
        let body = tokens
            .fold(request, |request, token| request.header(access::HEADER, token.reveal()))
            .send()
            .await?
            .bytes()
            .await?;
        if let Ok(ApiError { error, code }) = serde_json::from_slice(&body) {
            return Ok(refusal(format!("{code}: {}", in_tool_terms(code, error))));
        }
        Ok(serde_json::from_slice::<Answer>(&body)?.result)
    }
}

impl Workshop for Relay {
    async fn call(&self, tool: ToolName, arguments: JsonObject) -> CallToolResult {
        self.forward(tool, arguments).await.unwrap_or_else(|trouble| {
            refusal(format!(
                "the chess server did not answer ({trouble}); call look to see where the game stands"
            ))
        })
    }
}
