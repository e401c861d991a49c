//! The pages, which compile for server and browser.

#![recursion_limit = "256"]

pub mod viewer;
