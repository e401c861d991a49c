//! Running our own search off the async threads, a bounded number at a time.

use std::sync::Arc;

use app::wire::{ApiError, ErrorCode};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

#[derive(Clone)]
pub struct Cores(Arc<Semaphore>);

/// The right to one search.
pub struct Core {
    _permit: OwnedSemaphorePermit,
}

impl Cores {
    pub fn new(count: usize) -> Self {
        Self(Semaphore::new(count).into())
    }

    pub async fn reserve(&self) -> Result<Core, ApiError> {
        let permit = self.0.clone().acquire_owned().await;
        permit.map(|_permit| Core { _permit }).map_err(|error| ErrorCode::Internal.saying(error))
    }
}

impl Core {
    /// `search` is given a test of whether its result is no longer wanted, and gives `None` if there is no move.
    pub async fn run<T: Send + 'static>(
        self,
        search: impl FnOnce(&dyn Fn() -> bool) -> Option<T> + Send + 'static,
    ) -> Result<T, ApiError> {
        let (caller, answer) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let found = search(&|| caller.is_closed());
            drop(self);
            caller.send(found).ok();
        });
        answer.await.ok().flatten().ok_or_else(|| ErrorCode::Internal.saying("the search found no move"))
    }
}
