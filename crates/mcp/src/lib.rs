//! The Model Context Protocol: tools that an agent plays with, over streamable HTTP and over stdio.

mod arguments;
mod catalogue;
mod matches;
mod output;
mod relay;
mod tools;

use std::sync::Arc;

use axum::Router;
use catalogue::{INSTRUCTIONS, ToolName};
use lab::Lab;
pub use relay::{Target, Trouble, relay_stdio};
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use wire::ApiError;

pub const PATH: &str = "/mcp";

/// The route that serves MCP over HTTP. It keeps no sessions: each call names its game, so a client carries on after a
/// restart.
pub fn router(lab: Arc<Lab>) -> Router {
    // The port's own guard has checked the Host.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let handler = move || Ok(Handler(lab.clone()));
    Router::new().route_service(
        PATH,
        StreamableHttpService::new(handler, Arc::new(NeverSessionManager::default()), config),
    )
}

/// Where a tool's work is done: in this process, or by the server that it has joined.
trait Workshop: Send + Sync + 'static {
    fn call(&self, tool: ToolName, arguments: JsonObject) -> impl Future<Output = CallToolResult> + Send;
}

impl Workshop for Arc<Lab> {
    async fn call(&self, tool: ToolName, arguments: JsonObject) -> CallToolResult {
        match tools::call(self, tool, arguments).await {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(ApiError { error, code }) => {
                refusal(format!("{code}: {}", catalogue::in_tool_terms(code, error)))
            }
        }
    }
}

fn refusal(line: impl ToString) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(line.to_string())])
}

struct Handler<W>(W);

impl<W: Workshop> ServerHandler for Handler<W> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("computer-chess", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(ToolName::ALL.iter().map(|tool| tool.describe()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = request
            .name
            .parse()
            .map_err(|unknown| ErrorData::invalid_params(format!("the tool {unknown}"), None))?;
        Ok(self.0.call(tool, request.arguments.unwrap_or_default()).await.into())
    }
}
