//! All that server and browser share: the rules, the JSON shapes and the viewer.

#![recursion_limit = "256"]

pub mod game;
pub mod viewer;
pub mod wire;
