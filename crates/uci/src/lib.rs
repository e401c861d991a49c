//! Chess engines as child processes that speak UCI.
//!
//! [`Pool::lease`] gives a process that is started and set up, and [`Lease::search`] a [`SearchResult`] whose move is
//! known to be legal. A process that fails or overruns is ended.

mod job;
mod options;
mod output;
mod pool;
mod process;
mod supervised;
mod trace;

pub use job::{Job, SearchResult, Time};
pub use options::{CHESS960, Declared, check_option};
pub use output::{InfoLine, Output, Score};
pub use pool::{Lease, Pool, Session};
pub use process::{EngineFailure, Error, Program, Supervision};
pub use trace::{LastWords, Log, Trace};
