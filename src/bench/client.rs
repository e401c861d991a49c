//! One HTTP connection, as light as can be: it shares the cores with the server that it measures.

use anyhow::{Context, ensure};
use http_body_util::{BodyExt, Full};
use hyper::{
    Method, Request,
    body::{Bytes, Incoming},
    client::conn::http1::{self, SendRequest},
};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::TcpStream;

pub struct Client(SendRequest<Full<Bytes>>);

impl Client {
    pub async fn connect(address: &str) -> anyhow::Result<Self> {
        let socket = TcpStream::connect(address).await?;
        socket.set_nodelay(true)?;
        let (sender, connection) = http1::handshake(TokioIo::new(socket)).await?;
        tokio::spawn(connection);
        Ok(Self(sender))
    }

    /// Sends a GET, or a POST if there is a body, and gives the response's body unread. The client passes for a
    /// browser, whose reading of a stream is not audited.
    pub async fn open(&mut self, path: &str, body: Option<Value>) -> anyhow::Result<Incoming> {
        let request =
            Request::builder().method(if body.is_some() { Method::POST } else { Method::GET }).uri(path);
        let request = request.header("host", "localhost").header("user-agent", "Mozilla/5.0");
        let text = body.map(|body| body.to_string()).unwrap_or_default();

        self.0.ready().await?;
        let response = self.0.send_request(request.body(text.into())?).await?;
        ensure!(response.status().is_success(), "{path} was answered with {}", response.status());
        Ok(response.into_body())
    }

    pub async fn call(&mut self, path: &str, body: Option<Value>) -> anyhow::Result<Bytes> {
        Ok(self.open(path, body).await?.collect().await?.to_bytes())
    }

    /// Starts a game between two agents with these moves already played, and gives its id.
    pub async fn new_game(&mut self, moves: &[String]) -> anyhow::Result<String> {
        let started =
            self.call("/api/games", Some(json!({"black": "api-user", "pgn": moves.join(" ")}))).await?;
        Ok(serde_json::from_slice::<Value>(&started)?["id"].as_str().context("a game has no id")?.into())
    }

    pub async fn play(&mut self, id: &str, played: &str) -> anyhow::Result<()> {
        self.call(&format!("/api/games/{id}/move"), Some(json!({"move": played}))).await.map(drop)
    }
}
