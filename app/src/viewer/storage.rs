//! What the browser remembers for the page.

use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::{browser::on_mount, network::parse};

/// How long a value is kept, and which tabs see it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// The value is this tab's own, and lasts through reloads.
    ForTab,
    ForBrowser,
}

/// The browser's storage. It is empty on the server, and so until the page is alive. A read is reactive: it
/// follows this page's own writes.
#[derive(Clone, Copy)]
pub struct Storage {
    alive: RwSignal<bool>,
    /// The writes that the browser refused, as one that forbids storing does.
    unsaved: RwSignal<Vec<(Keep, String, Option<String>)>>,
}

impl Storage {
    pub fn new() -> Self {
        let storage = Self { alive: RwSignal::new(false), unsaved: RwSignal::default() };
        on_mount(move || storage.alive.set(true));
        storage
    }

    pub fn get(self, keep: Keep, key: &str) -> Option<String> {
        match self.unsaved.read().iter().rfind(|(kept, known, _)| *kept == keep && known == key) {
            Some((_, _, value)) => value.clone(),
            None if self.alive.get() => area(keep)?.get_item(&full_name(key)).ok()?,
            None => None,
        }
    }

    /// Runs `read` so that the caller reacts to the page's coming alive, but to no write.
    pub fn read_once<T>(self, read: impl FnOnce(Self) -> T) -> T {
        self.alive.get();
        untrack(|| read(self))
    }

    /// Stores `value` under `key`. `None` removes the key.
    pub fn set(self, keep: Keep, key: &str, value: Option<&str>) {
        let saved = area(keep).is_some_and(|area| match value {
            Some(value) => area.set_item(&full_name(key), value).is_ok(),
            None => area.remove_item(&full_name(key)).is_ok(),
        });
        let mut unsaved = self.unsaved.write();
        unsaved.retain(|(kept, known, _)| *kept != keep || known != key);
        if !saved {
            unsaved.push((keep, key.to_owned(), value.map(str::to_owned)));
        }
    }

    pub fn load<T: DeserializeOwned>(self, keep: Keep, key: &str) -> Option<T> {
        parse(&self.get(keep, key)?).ok()
    }

    pub fn save(self, keep: Keep, key: &str, value: &impl Serialize) {
        self.set(keep, key, serde_json::to_string(value).ok().as_deref());
    }
}

fn area(keep: Keep) -> Option<web_sys::Storage> {
    match keep {
        Keep::ForTab => window().session_storage().ok()?,
        Keep::ForBrowser => window().local_storage().ok()?,
    }
}

fn full_name(key: &str) -> String {
    format!("computer-chess.{key}")
}
