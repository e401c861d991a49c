//! Keeping a page's scene current.
//!
//! A browser allows six connections to a server, so one tab holds a stream for all of them and passes it on.
//! While no stream is up, each visible tab polls.

mod relay;
mod source;

use std::{cell::RefCell, time::Duration};

use leptos::{prelude::*, task::spawn_local};
use relay::{News, Relay};

use super::browser::{fetch_text, on_mount, parse};
use crate::wire::{ApiError, GameId, Mirror, Scene};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Connecting,
    Streaming,
    Polling,
    Offline,
}

#[derive(Clone, Copy)]
pub struct Feed {
    /// `None` is the main table.
    pub game: StoredValue<Option<GameId>>,
    pub scene: RwSignal<Option<Scene>>,
    pub link: RwSignal<Link>,
    polling: StoredValue<bool>,
}

impl Feed {
    pub fn new(game: Option<GameId>, scene: Option<Scene>, build: String) -> Self {
        let feed = Self {
            game: StoredValue::new(game),
            scene: RwSignal::new(scene),
            link: RwSignal::new(Link::Connecting),
            polling: StoredValue::new(false),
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

    /// One scene, as the holder of `token` may see it.
    pub async fn fetch(self, token: Option<&str>) -> Result<Option<Scene>, ApiError> {
        // Before any game the answer is no scene.
        Ok(parse(&fetch_text(&self.url("/state"), token).await?).ok())
    }

    fn hear(self, news: News, mirror: &mut Mirror) {
        match news {
            News::Change(change) if change.game == *self.game.read_value() && mirror.can_follow(&change) => {
                self.scene.update(|scene| mirror.apply(change, scene));
                self.link.set(Link::Streaming);
            }
            News::Change(_) => {}
            News::Lost if self.link.get_untracked() == Link::Streaming => self.link.set(Link::Connecting),
            News::Lost => {}
            News::Upgraded => drop(window().location().reload()),
        }
    }

    fn poll(self) {
        let needed = move || self.link.get_untracked() != Link::Streaming;
        if !needed() || document().hidden() || self.polling.get_value() {
            return;
        }
        self.polling.set_value(true);
        spawn_local(async move {
            let fetched = self.fetch(None).await;
            self.polling.set_value(false);
            match fetched {
                _ if !needed() => {}
                Ok(scene) => {
                    self.scene.set(scene);
                    self.link.set(Link::Polling);
                }
                Err(_) => self.link.set(Link::Offline),
            }
        });
    }
}
