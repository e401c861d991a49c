//! Reading a reply as it comes: server-sent events, lines of JSON, or one body of JSON.

use std::time::Duration;

use reqwest::{Response, header::CONTENT_TYPE};
use serde_json::Value;
use tokio::time::timeout;

use super::trouble::{Remedy, Trouble};
use crate::http;

/// The most bytes that a reply may have. An event has some 250 around each token, so this is twice the longest answer
/// of any model.
const LARGEST_REPLY: usize = 64 << 20;
const LARGEST_EVENT: usize = 8 << 20;

#[derive(PartialEq)]
enum Framing {
    ServerSent,
    Lines,
    /// One body of JSON. Some servers answer in one piece, whatever was asked.
    Whole,
}

pub struct Events {
    response: Response,
    silence: Duration,
    framing: Framing,
    /// The line that has begun, or all of a whole body.
    unfinished: Vec<u8>,
    /// The data of the server-sent event that has begun.
    data: Vec<u8>,
    bytes: usize,
    has_ended: bool,
}

impl Events {
    pub fn of(response: Response, silence: Duration) -> Result<Self, Trouble> {
        let kind =
            response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let framing = match kind.to_ascii_lowercase() {
            kind if kind.contains("event-stream") => Framing::ServerSent,
            kind if kind.contains("ndjson") => Framing::Lines,
            kind if kind.contains("json") => Framing::Whole,
            _ => {
                return Err(Trouble {
                    said: format!("its reply is of the type {kind:?}, not JSON"),
                    remedy: Remedy::CheckUrl,
                    status: None,
                });
            }
        };
        Ok(Self {
            response,
            silence,
            framing,
            unfinished: Vec::new(),
            data: Vec::new(),
            bytes: 0,
            has_ended: false,
        })
    }

    /// Reads the next bytes, and returns the events that they complete, which may be none. Returns `None` once the
    /// reply has ended.
    pub async fn next(&mut self) -> Result<Option<Vec<Value>>, Trouble> {
        if self.has_ended {
            return Ok(None);
        }

        let chunk =
            timeout(self.silence, self.response.chunk()).await.map_err(|_| Trouble::silence(self.silence))?;
        let Some(chunk) = chunk.map_err(|error| Trouble::passing(http::describe(error)))? else {
            self.has_ended = true;
            return self.finish().map(Some);
        };

        self.bytes += chunk.len();
        let mut events = Vec::new();
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished.extend_from_slice(piece);
            if self.bytes > LARGEST_REPLY || self.unfinished.len() + self.data.len() > LARGEST_EVENT {
                return Err(Trouble::endless());
            }
            if piece.ends_with(b"\n") && self.framing != Framing::Whole && !self.has_ended {
                events.extend(self.end_line()?);
            }
        }
        Ok(Some(events))
    }

    fn end_line(&mut self) -> Result<Vec<Value>, Trouble> {
        let line = std::mem::take(&mut self.unfinished);
        match (&self.framing, line.trim_ascii()) {
            (Framing::Lines | Framing::Whole, json) => parse(json),
            (Framing::ServerSent, b"") => self.end_event(),
            (Framing::ServerSent, field) => {
                self.data.extend_from_slice(field.strip_prefix(b"data:").unwrap_or_default());
                Ok(Vec::new())
            }
        }
    }

    fn end_event(&mut self) -> Result<Vec<Value>, Trouble> {
        let data = std::mem::take(&mut self.data);
        if data.trim_ascii() == b"[DONE]" {
            self.has_ended = true;
            return Ok(Vec::new());
        }
        parse(&data)
    }

    /// Parses what is left when the reply ends. A server may close the connection without the blank line that ends its
    /// last event.
    fn finish(&mut self) -> Result<Vec<Value>, Trouble> {
        Ok([self.end_line()?, self.end_event()?].concat())
    }
}

fn parse(json: &[u8]) -> Result<Vec<Value>, Trouble> {
    let values = serde_json::Deserializer::from_slice(json).into_iter();
    values.collect::<Result<_, _>>().map_err(|_| Trouble::passing("its reply is broken JSON"))
}

/// Reads the start of a body that is not a stream, such as that of a refusal.
pub async fn head_of(mut response: Response, silence: Duration) -> String {
    const ENOUGH: usize = 256 << 10;
    let mut bytes = Vec::new();
    while bytes.len() < ENOUGH
        && let Ok(Ok(Some(chunk))) = timeout(silence, response.chunk()).await
    {
        bytes.extend_from_slice(&chunk);
    }
    String::from_utf8_lossy(&bytes).into()
}
