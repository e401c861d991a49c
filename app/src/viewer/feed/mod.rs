//! Keeping a page's scene current.
//!
//! A browser allows six connections to a server, so one tab holds a stream for all of them and passes it on.
//! While no stream is up, each visible tab polls.

mod relay;
mod source;

use std::{cell::RefCell, time::Duration};

use leptos::{prelude::*, task::spawn_local};
use relay::Relay;
use source::News;
use wire::{ApiError, Change, ErrorCode, GameId, Mirror, Scene};

use super::{
    browser::on_mount,
    network::{fetch_text, parse},
};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Connecting,
    Streaming,
    Polling,
    Offline,
}

impl Link {
    /// The link's state after a failed request. If the server no longer has what the page shows, the page is
    /// loaded again, and then says so.
    pub fn after(failure: &ApiError) -> Self {
        if matches!(failure.code, ErrorCode::NoGame | ErrorCode::NoMatch) {
            window().location().reload().ok();
        }
        Self::Offline
    }

    pub fn is_live(self) -> bool {
        matches!(self, Self::Streaming | Self::Polling)
    }
}

#[derive(Clone, Copy)]
pub struct Feed {
    /// The game that is followed, or `None` for the main table.
    pub game: StoredValue<Option<GameId>>,
    pub scene: RwSignal<Option<Scene>>,
    pub link: RwSignal<Link>,
    polling: StoredValue<bool>,
    /// When the stream was last heard from, in milliseconds since the epoch. Each tab keeps its own watch, since
    /// the timers of a hidden leader run late.
    last_heard: StoredValue<f64>,
}

impl Feed {
    pub fn new(game: Option<GameId>, scene: Option<Scene>, build: String) -> Self {
        let feed = Self {
            game: StoredValue::new(game),
            scene: RwSignal::new(scene),
            link: RwSignal::new(Link::Connecting),
            polling: StoredValue::new(false),
            last_heard: StoredValue::new(0.0),
        };
        on_mount(move || {
            let mirror = RefCell::new(Mirror::default());
            Relay::join(feed.game.get_value(), build.clone(), move |news| {
                feed.hear(news, &mut mirror.borrow_mut())
            });
            set_interval(move || feed.poll(), POLL_INTERVAL);
        });
        feed
    }

    /// `path`, with the query that picks this feed's game.
    pub fn url(self, path: &str) -> String {
        format!("{path}?game={}", self.game.read_value().as_deref().unwrap_or_default())
    }

    fn hear(self, news: News, mirror: &mut Mirror) {
        match news {
            News::Upgraded => return drop(window().location().reload()),
            News::Lost => {
                *mirror = Mirror::default();
                return self.doubt();
            }
            News::Heartbeat => {}
            News::Change(json) => {
                let is_ours =
                    |change: &Change| change.game == *self.game.read_value() && mirror.can_follow(change);
                if let Some(change) = parse(&json).ok().filter(is_ours) {
                    self.scene.update(|scene| mirror.apply(change, scene));
                }
            }
        }
        self.last_heard.set_value(js_sys::Date::now());
        if mirror.is_following() {
            self.link.set(Link::Streaming);
        }
    }

    fn doubt(self) {
        if self.link.get_untracked() == Link::Streaming {
            self.link.set(Link::Connecting);
        }
    }

    fn poll(self) {
        if source::is_silent(self.last_heard.get_value()) {
            self.doubt();
        }
        let needed = move || self.link.get_untracked() != Link::Streaming;
        if !needed() || document().hidden() || self.polling.get_value() {
            return;
        }

        self.polling.set_value(true);
        spawn_local(async move {
            let fetched = fetch_text(&self.url("/state"), None).await;
            self.polling.set_value(false);
            match fetched {
                _ if !needed() => {}
                Ok(json) => {
                    // Before any game the answer is no scene.
                    self.scene.set(parse(&json).ok());
                    self.link.set(Link::Polling);
                }
                Err(failure) => self.link.set(Link::after(&failure)),
            }
        });
    }
}
