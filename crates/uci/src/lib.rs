//! Chess engines as child processes that speak UCI.
//!
//! [`Pool::lease`] gives a process that is started and set up, and [`Lease::search`] an [`Answer`] that is known to be
//! legal. A process that fails or overruns is ended.

mod job;
mod options;
mod output;
mod pool;
mod process;
mod supervised;
mod trace;

pub use job::{Answer, Job, Score, Time};
pub use options::{CHESS960, Declared, check_option};
pub use output::{Line, Output};
pub use pool::{Lease, Pool, Session};
pub use process::{Error, Failure, Program, Supervision};
pub use trace::{LastWords, Log, Trace};
