//! What the chat models of one process share: keys, connections and waits.

use std::{
    collections::HashMap,
    fmt,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::Duration,
};

use reqwest::{Client, Url};

use tokio::sync::{OnceCell, Semaphore};

use super::memory::ModelMemory;
use crate::{Failure, Key, http, prices::PriceList};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_MEMORIES: usize = 1000;

/// How many requests a server takes at once, once that has been found out. `None` for a service with no such limit.
pub(super) type ServerSlots = OnceCell<Option<Arc<Semaphore>>>;

/// The operator's settings, by the names of their variables.
pub trait Variables: Send + Sync {
    /// Looks up a key. It may block for a moment, on the system's secure store.
    fn key(&self, name: &str) -> Result<Option<Key>, String>;
    /// Reads a variable that is not a key, from the environment only.
    fn setting(&self, name: &str) -> Option<String>;
    /// Where `prices update` keeps what it fetches.
    fn price_file(&self) -> Option<PathBuf>;
}

/// The keys, clients and waits that chat models share. In the default one, no variable is set.
#[derive(Default)]
pub struct Services {
    variables: Option<Box<dyn Variables>>,
    keys: Mutex<HashMap<String, Key>>,
    /// The clients for HTTP and for HTTPS, each built on first use.
    clients: [OnceLock<Result<Client, String>>; 2],
    memories: Mutex<HashMap<String, Arc<ModelMemory>>>,
    fetched_prices: OnceLock<Option<PriceList>>,
    /// Each server's slots, by base URL. Only the operator can name one, so they are few.
    slots: Mutex<HashMap<Url, Arc<ServerSlots>>>,
}

impl Services {
    pub fn new(variables: impl Variables + 'static) -> Self {
        Self { variables: Some(Box::new(variables)), ..Self::default() }
    }

    /// Looks up a key, and remembers it. A missing key is looked for again next time, so `key set` needs no restart.
    pub(super) fn key(&self, name: &str) -> Result<Option<Key>, Failure> {
        let mut keys = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(variables) = &self.variables
            && !keys.contains_key(name)
            && let Some(key) = variables.key(name).map_err(Failure::Lasting)?
        {
            keys.insert(name.into(), key);
        }
        Ok(keys.get(name).cloned())
    }

    /// Forgets every key after one has been refused, so that each is looked up again.
    pub(super) fn forget_keys(&self) {
        self.keys.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub(super) fn setting(&self, name: &str) -> Option<String> {
        self.variables.as_ref()?.setting(name)
    }

    pub(super) fn client(&self, base: &Url) -> Result<Client, Failure> {
        let is_https = base.scheme() == "https";
        let build = || {
            let builder = http::client_builder(is_https).connect_timeout(CONNECT_TIMEOUT);
            builder.build().map_err(http::describe)
        };
        self.clients[usize::from(is_https)].get_or_init(build).clone().map_err(Failure::Lasting)
    }

    /// What has been learnt of `model` at `base`. Each model has its own, since services limit each model by itself.
    pub(super) fn memory(&self, base: &Url, model: &str) -> Arc<ModelMemory> {
        let mut memories = self.memories.lock().unwrap_or_else(PoisonError::into_inner);
        if memories.len() >= MOST_MEMORIES {
            memories.retain(|_, memory| Arc::strong_count(memory) > 1);
        }
        memories.entry(format!("{base} {model}")).or_default().clone()
    }

    pub fn price_list(&self) -> &PriceList {
        let read = || {
            let path = self.variables.as_ref()?.price_file()?;
            let unread =
                |fault| tracing::warn!("{} is ignored, and the bundled prices hold: {fault}", path.display());
            PriceList::read(&path).map_err(unread).ok()?
        };
        self.fetched_prices.get_or_init(read).as_ref().unwrap_or_else(|| PriceList::bundled())
    }

    pub(super) fn slots(&self, base: &Url) -> Arc<ServerSlots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner).entry(base.clone()).or_default().clone()
    }
}

impl fmt::Debug for Services {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Services")
    }
}
