//! Child processes that end together with all that they have started.

mod one_shot;
mod strays;
mod system;

pub use one_shot::{Error, Limits, Outcome, run_once};
pub use system::{Family, duplicate, spawn};
