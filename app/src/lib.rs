//! The pages, which compile for server and browser.

#![recursion_limit = "256"]

#[cfg(feature = "ssr")]
pub mod lab;
pub mod viewer;
