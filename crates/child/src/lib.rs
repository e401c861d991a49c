//! Child processes that end together with all that they have started.

mod system;

pub use system::{Family, duplicate, spawn};
