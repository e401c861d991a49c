//! One connection to the page's stream.

use std::{cell::Cell, collections::BTreeSet, rc::Rc};

use js_sys::Date;
use serde::{Deserialize, Serialize};
use web_sys::{Event, EventSource, MessageEvent};
use wire::{GameId, HEARTBEAT, MAIN_TABLE_KEY};

use crate::viewer::browser::listen;

#[derive(Serialize, Deserialize)]
pub enum News {
    /// The JSON of a `Change`.
    Change(String),
    Heartbeat,
    Lost,
    /// The server runs another build than this page's.
    Upgraded,
}

/// A connection to the server's event stream. Dropping it closes the connection.
pub struct StreamConnection {
    events: EventSource,
    last_heard: Rc<Cell<f64>>,
}

impl StreamConnection {
    /// Opens a stream of `games`, and passes its news to `tell`. Gives `None` if there is nothing to follow, or the
    /// browser has no event streams.
    pub fn open(
        games: BTreeSet<Option<GameId>>,
        build: String,
        tell: impl Fn(News) + Clone + 'static,
    ) -> Option<Self> {
        let keys: Vec<_> = games.iter().map(|game| game.as_deref().unwrap_or(MAIN_TABLE_KEY)).collect();
        if keys.is_empty() {
            return None;
        }

        let events = EventSource::new(&format!("/stream?games={}", keys.join(","))).ok()?;
        let source = Self { events, last_heard: Rc::new(Cell::new(Date::now())) };
        source.on("ping", |_| Some(News::Heartbeat), tell.clone());
        source.on("hello", move |served| (served != build).then_some(News::Upgraded), tell.clone());
        source.on("message", |json| Some(News::Change(json.into())), tell.clone());
        let events = source.events.clone();
        listen(&source.events, "error", move |_: Event| {
            // The relay reconnects, and sooner than the browser would.
            events.close();
            tell(News::Lost);
        });
        Some(source)
    }

    fn on(&self, event: &str, read: impl Fn(&str) -> Option<News> + 'static, tell: impl Fn(News) + 'static) {
        let last_heard = self.last_heard.clone();
        listen(&self.events, event, move |message: MessageEvent| {
            last_heard.set(Date::now());
            if let Some(news) = read(&message.data().as_string().unwrap_or_default()) {
                tell(news);
            }
        });
    }

    pub fn is_dead(&self) -> bool {
        self.events.ready_state() == EventSource::CLOSED || is_silent(self.last_heard.get())
    }
}

/// Whether two heartbeats have been missed.
pub fn is_silent(last_heard: f64) -> bool {
    Date::now() - last_heard > 2.5 * HEARTBEAT.as_millis() as f64
}

impl Drop for StreamConnection {
    fn drop(&mut self) {
        self.events.close();
    }
}
