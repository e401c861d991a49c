//! What the chat models of one process share: keys, connections and waits.

use std::{
    collections::HashMap,
    fmt,
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::Duration,
};

use reqwest::{Client, Url};

use super::gate::Gate;
use crate::{Failure, Key, http};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A model may think for many minutes, and sends nothing meanwhile.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(1200);
const MOST_GATES: usize = 1000;

/// The operator's settings, by the names of their variables.
pub trait Variables: Send + Sync {
    /// It may block for a moment, on the system's secure store.
    fn key(&self, name: &str) -> Result<Option<Key>, String>;
    fn url(&self, name: &str) -> Option<String>;
}

/// By default no variable is set.
#[derive(Default)]
pub struct Services {
    variables: Option<Box<dyn Variables>>,
    keys: Mutex<HashMap<String, Key>>,
    /// For HTTP and for HTTPS, each built on first use.
    clients: [OnceLock<Result<Client, String>>; 2],
    gates: Mutex<HashMap<String, Arc<Gate>>>,
}

impl Services {
    pub fn new(variables: impl Variables + 'static) -> Self {
        Self { variables: Some(Box::new(variables)), ..Self::default() }
    }

    /// One that is missing is sought again next time, so `key set` needs no restart.
    pub(super) fn key(&self, name: &str) -> Result<Option<Key>, Failure> {
        let mut keys = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(variables) = self.variables.as_ref().filter(|_| !keys.contains_key(name)) {
            keys.extend(variables.key(name).map_err(Failure::Lasting)?.map(|key| (name.into(), key)));
        }
        Ok(keys.get(name).cloned())
    }

    /// Once it has been refused.
    pub(super) fn forget_keys(&self) {
        self.keys.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub(super) fn url(&self, name: &str) -> Option<String> {
        self.variables.as_ref()?.url(name)
    }

    pub(super) fn client(&self, base: &Url) -> Result<Client, Failure> {
        let is_https = base.scheme() == "https";
        let build = || {
            let builder =
                http::client_builder(is_https).connect_timeout(CONNECT_TIMEOUT).timeout(REQUEST_TIMEOUT);
            builder.build().map_err(http::describe)
        };
        self.clients[usize::from(is_https)].get_or_init(build).clone().map_err(Failure::Lasting)
    }

    /// Services limit each model by itself.
    pub(super) fn gate(&self, base: &Url, model: &str) -> Arc<Gate> {
        let mut gates = self.gates.lock().unwrap_or_else(PoisonError::into_inner);
        if gates.len() >= MOST_GATES {
            gates.retain(|_, gate| Arc::strong_count(gate) > 1);
        }
        gates.entry(format!("{base} {model}")).or_default().clone()
    }
}

impl fmt::Debug for Services {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Services")
    }
}
