//! All that server and browser share: the rules, the JSON shapes and the viewer.

pub mod game;
mod keyword;
pub mod wire;
