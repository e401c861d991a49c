//! Sharing the machine among searches.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use uci::{Lease, Pool, Session, Supervision};

use crate::Fault;

/// What a search is for. Each priority has cores and processes of its own, so none ever queues behind another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    /// A search that a person or an agent waits for.
    Attended,
    /// A game between two machines.
    Unattended,
    /// Runs between machines, and reviews.
    Lab,
    EvalBar,
    /// The analysis board, whose engines give way to every other program.
    Analysis,
}

/// The cores and engine processes of one priority.
pub struct CoreShare {
    pub size: usize,
    cores: Arc<Semaphore>,
    pub pool: Arc<Pool>,
}

/// The right to one search.
pub struct Core(OwnedSemaphorePermit);

impl CoreShare {
    pub fn new(cores: usize, supervision: Supervision) -> Self {
        Self { size: cores, cores: Semaphore::new(cores).into(), pool: Pool::new(supervision).into() }
    }

    pub async fn core(&self) -> Result<Core, Fault> {
        self.cores
            .clone()
            .acquire_owned()
            .await
            .map(Core)
            .map_err(|error| Fault::Infrastructure(error.to_string()))
    }

    pub async fn lease(&self, session: Session, Core(core): Core) -> Result<Lease, uci::EngineFailure> {
        self.pool.lease(session, core).await
    }
}

impl Core {
    /// Runs `search` on this core, off the async threads. `search` is given a test of whether its result is no longer
    /// wanted, and gives `None` if there is no move.
    pub async fn run<T: Send + 'static>(
        self,
        search: impl FnOnce(&dyn Fn() -> bool) -> Option<T> + Send + 'static,
    ) -> Result<T, Fault> {
        let (caller, answer) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let found = search(&|| caller.is_closed());
            drop(self);
            caller.send(found).ok();
        });
        answer.await.ok().flatten().ok_or_else(|| Fault::Infrastructure("the search found no move".into()))
    }
}
