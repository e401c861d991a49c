//! MCP over stdio. Every call goes on to a server's `/mcp`, so a person can watch the game there.

use std::{error::Error, time::Duration};

use futures::future::BoxFuture;
use models::Key;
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

pub type Trouble = Box<dyn Error + Send + Sync>;

/// The server to join.
pub struct Target {
    pub host: String,
    pub port: u16,
    /// The header that carries the access token, and the token.
    pub access: Option<(&'static str, Key)>,
    /// Starts the server in this process, and gives its port.
    pub start: Box<dyn Fn() -> BoxFuture<'static, Result<u16, Trouble>> + Send + Sync>,
}

/// Serves until the client closes standard input. It starts the server whenever none is running.
pub fn relay_stdio(target: Target) -> BoxFuture<'static, Result<(), Trouble>> {
    Box::pin(async move {
        let client =
            models::client_builder(false).no_proxy().connect_timeout(Duration::from_secs(5)).build()?;
        let relay = Relay { port: Mutex::new(target.port), target, client };
        relay.find_server().await?;
        Handler(relay).serve(stdio()).await?.waiting().await?;
        Ok(())
    })
}

struct Relay {
    target: Target,
    /// The server's port, which differs from the target's if that is 0. It is locked while a server starts.
    port: Mutex<u16>,
    client: reqwest::Client,
}

impl Relay {
    /// Gives the server's port, after starting a server if none is listening.
    async fn find_server(&self) -> Result<u16, Trouble> {
        let mut port = self.port.lock().await;
        if *port == 0 || tokio::net::TcpStream::connect((self.target.host.as_str(), *port)).await.is_err() {
            *port = (self.target.start)().await?;
        }
        Ok(*port)
    }

    async fn forward(&self, tool: ToolName, arguments: JsonObject) -> Result<CallToolResult, Trouble> {
        #[derive(Deserialize)]
        struct Answer {
            result: CallToolResult,
        }
        let host = &self.target.host;
        let port = self.find_server().await?;
        let url = if host.contains(':') {
            format!("http://[{host}]:{port}{PATH}")
        } else {
            format!("http://{host}:{port}{PATH}")
        };

        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
        let request = self.client.post(url).header(CONTENT_TYPE, "application/json");
        let mut request =
            request.header(ACCEPT, "application/json, text/event-stream").body(call.to_string());
        if let Some((header, token)) = &self.target.access {
            request = request.header(*header, token.reveal());
        }

        let body = request.send().await?.bytes().await?;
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
