//! The connections that may stay open: event streams and long polls.

use std::sync::Arc;

use futures::{Stream, StreamExt};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use wire::{ApiError, ErrorCode};

pub struct StreamLimiter {
    most: usize,
    places: Arc<Semaphore>,
    closing: CancellationToken,
}

/// The right to keep one stream or long poll open. Dropping it makes room for another.
pub struct StreamPermit {
    _place: OwnedSemaphorePermit,
    closing: CancellationToken,
}

impl StreamLimiter {
    pub(super) fn new(most: usize) -> Self {
        Self { most, places: Semaphore::new(most).into(), closing: CancellationToken::new() }
    }

    pub fn admit(&self) -> Result<StreamPermit, ApiError> {
        let full = |_| {
            ErrorCode::TooManyStreams
                .saying(format!("{} streams and waits are open already; close one and retry", self.most))
        };
        let place = self.places.clone().try_acquire_owned().map_err(full)?;
        Ok(StreamPermit { _place: place, closing: self.closing.clone() })
    }

    pub fn close(&self) {
        self.closing.cancel();
    }
}

impl StreamPermit {
    /// Waits for `news`, or gives `None` if the server stops first.
    pub async fn wait_for<T>(self, news: impl Future<Output = T>) -> Option<T> {
        self.closing.run_until_cancelled(news).await
    }

    /// Passes `events` on until the server stops.
    pub fn carry<S: Stream>(self, events: S) -> impl Stream<Item = S::Item> {
        events.take_until(self.wait_for(std::future::pending::<()>()))
    }
}
