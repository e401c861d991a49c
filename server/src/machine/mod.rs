//! The parts of the server that think: engine seats, hints and the eval bar.

mod engines;
mod evaluator;
mod thinker;

pub use engines::{EnginePaths, Engines, Purpose, Question};
pub use evaluator::Evaluator;
use futures::future::BoxFuture;
pub use thinker::{Thinker, Thought};

/// Work that may or may not be under way. Replacing or clearing it cancels it.
type Work<T> = Option<BoxFuture<'static, T>>;

/// Waits for the work's result, or for ever if there is no work. Safe to cancel.
async fn outcome<T>(work: &mut Work<T>) -> T {
    let Some(running) = work else { return std::future::pending().await };
    let result = running.await;
    *work = None;
    result
}
