//! Following a game, or the main table from game to game.

use std::sync::Arc;

use futures::future::OptionFuture;
use tokio::sync::watch;
use wire::{ApiError, GameId, Snapshot};

use super::Games;
use crate::{Table, Watcher};

pub struct Follower {
    main: Option<watch::Receiver<Option<Watcher>>>,
    watcher: Option<Watcher>,
}

impl Games {
    pub async fn follow(&self, game: Option<&GameId>) -> Result<Follower, ApiError> {
        Ok(match game {
            Some(id) => Follower { main: None, watcher: Some(self.find_for_request(id).await?.watch()) },
            None => {
                let mut main = self.main.current.subscribe();
                main.mark_changed();
                Follower { main: Some(main), watcher: None }
            }
        })
    }
}

impl Follower {
    /// Counts every change so far as seen.
    pub fn catch_up(&mut self) {
        if let Some(watcher) = &mut self.watcher {
            watcher.catch_up();
        }
    }

    /// Gives the table and its snapshot: at once the first time, and then after each change. `None` before any game.
    pub async fn next(&mut self) -> Option<(Arc<Table>, Arc<Snapshot>)> {
        loop {
            let replaced = OptionFuture::from(self.main.as_mut().map(watch::Receiver::changed));
            let changed = OptionFuture::from(self.watcher.as_mut().map(Watcher::next));
            tokio::select! {
                Some(Some(snapshot)) = changed => return Some((self.watcher.as_ref()?.table.clone(), snapshot)),
                Some(Ok(())) = replaced => {
                    self.watcher = Some(self.main.as_mut()?.borrow_and_update().as_ref()?.table.watch());
                }
                else => std::future::pending().await,
            }
        }
    }
}
