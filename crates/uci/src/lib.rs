//! Chess engines as child processes that speak UCI.
//!
//! [`Pool::reserve`] gives a [`Slot`], and [`Slot::search`] an [`Answer`] that is known to be legal. A process
//! that fails or overruns is killed and replaced. Whoever must know of a failure keeps a [`Process`] of their own.

mod job;
mod output;
mod pool;
mod process;

pub use job::{Answer, Job, Score, Time};
pub use output::Output;
pub use pool::{Pool, Slot};
pub use process::{Error, Process, Program};
