//! What differs between operating systems: keeping a child apart from the terminal, and ending all that it started.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

pub use native::{Family, duplicate, spawn};
