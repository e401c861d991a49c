//! Noting who reads the eval bar without a browser. It is a trail and no barrier: the reader is always answered.

use std::net::SocketAddr;

use axum::{
    extract::{ConnectInfo, FromRequestParts},
    http::{header, request::Parts},
};
use game::{Command, excerpt};
use games::Table;

/// Describes a client whose User-Agent is not a browser's.
#[derive(Debug, Clone)]
pub struct Audit(Option<String>);

impl<S: Sync> FromRequestParts<S> for Audit {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        let agent =
            parts.headers.get(header::USER_AGENT).map(|agent| String::from_utf8_lossy(agent.as_bytes()));
        let agent = agent.unwrap_or_default();
        let address = parts.extensions.get::<ConnectInfo<SocketAddr>>().map(|info| info.0.ip().to_string());
        let describe = || {
            format!(
                "{} by {}, User-Agent {:?}",
                parts.uri.path(),
                address.unwrap_or_default(),
                excerpt(&agent)
            )
        };
        Ok(Self((!agent.starts_with("Mozilla/")).then(describe)))
    }
}

impl Audit {
    pub async fn note_read(&self, table: &Table) {
        let snapshot = table.snapshot();
        let shows_eval = !snapshot.game.is_over() && !snapshot.game.setup().private;
        if shows_eval && let Some(reader) = &self.0 {
            tracing::warn!("game {}: the eval bar was read at {reader}", snapshot.id);
            table.run(vec![Command::NoteEvalRead]).await.ok();
        }
    }
}
