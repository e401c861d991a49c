//! All that a request waits for, so that none of it is on a player's clock.

use std::{net::IpAddr, sync::Arc, time::Duration};

use reqwest::Url;
use serde_json::Value;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, timeout},
};

use super::{
    ChatModel, Provider,
    format::Format,
    trouble::{Remedy, Trouble},
};
use crate::Failure;

const MOST_SLOTS: u64 = 1024;
/// How long a local server has to tell its slots. One that has no such page may well not answer at all.
const PATIENCE_WITH_A_LOCAL_SERVER: Duration = Duration::from_secs(3);

/// The right to send one request.
pub struct RequestPermit {
    /// One of a local server's slots, held so that no request waits in the server's own queue.
    _slot: Option<OwnedSemaphorePermit>,
}

impl ChatModel {
    /// Returns when the next request may go out. It fails only if someone has to mend something.
    pub async fn wait_for_turn(&self) -> Result<RequestPermit, Failure> {
        let slots = self.services.slots(&self.base);
        let slot = match slots.get_or_try_init(|| self.find_slots()).await {
            Ok(Some(slots)) => slots.clone().acquire_owned().await.ok(),
            Ok(None) | Err(()) => None,
        };

        loop {
            self.memory.gate.pass(self.settings.spacing).await;
            match self.memory.listing.get_or_try_init(|| self.find_listing()).await {
                Ok(_) => return Ok(RequestPermit { _slot: slot }),
                Err(Failure::Passing(_)) => {}
                Err(lasting) => return Err(lasting),
            }
        }
    }

    /// Finds out how many requests the server takes at once. Fails if the server cannot say yet, as while it loads its
    /// model.
    async fn find_slots(&self) -> Result<Option<Arc<Semaphore>>, ()> {
        let slots = match self.settings.provider {
            // Ollama does not tell. Its own variable does, where it runs beside us.
            Provider::Ollama if self.base.scheme() == "http" => Some(
                self.services
                    .setting("OLLAMA_NUM_PARALLEL")
                    .and_then(|slots| slots.parse().ok())
                    .unwrap_or(1),
            ),
            Provider::OpenAi | Provider::Anthropic if is_local(&self.base) && self.base.path() == "/v1/" => {
                let connection = self.connection().map_err(drop)?;
                match timeout(PATIENCE_WITH_A_LOCAL_SERVER, connection.look_up("../props")).await {
                    Ok(Ok(llama_cpp)) => llama_cpp["total_slots"].as_u64(),
                    Ok(Err(Trouble { status: Some(503) | None, .. })) => return Err(()),
                    _ => None,
                }
            }
            _ => None,
        };
        Ok(slots.map(|slots: u64| Semaphore::new(slots.clamp(1, MOST_SLOTS) as usize).into()))
    }

    /// Asks the service what the model can do, which only Anthropic tells. A gateway in its format may not, and the
    /// request is then sent as asked.
    async fn find_listing(&self) -> Result<Value, Failure> {
        let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "._-".contains(symbol);
        if self.format != Format::Anthropic || !self.settings.model.chars().all(is_plain) {
            return Ok(Value::Null);
        }

        let connection = self.connection()?;
        let sent = Instant::now();
        match connection.look_up(&format!("models/{}", self.settings.model)).await {
            Ok(listing) => Ok(listing),
            Err(trouble @ Trouble { remedy: Remedy::Wait(_), .. }) if !is_local(&self.base) => {
                Err(self.failure(trouble, connection.key.as_ref(), sent))
            }
            Err(_) => Ok(Value::Null),
        }
    }
}

fn is_local(base: &Url) -> bool {
    let host = base.host_str().unwrap_or_default();
    match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(address)) => address.is_loopback() || address.is_private() || address.is_unspecified(),
        Ok(IpAddr::V6(address)) => address.is_loopback() || address.is_unique_local(),
        Err(_) => !host.contains('.') || host.ends_with(".local"),
    }
}
