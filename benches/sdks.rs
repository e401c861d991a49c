//! `cargo test --bench sdks`: has each provider's own Python SDK read the tests' stand-in.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/server/stand_in/mod.rs"]
mod stand_in;

use std::process::Command;

use stand_in::{StandIn, reply_to};

fn main() {
    let service = StandIn::start(|asked| {
        reply_to(asked, "Final answer: e4", ["stop", "end_turn", "STOP", "completed"])
    });
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/models/read_with_sdks.py");
    let status = Command::new("python3").args([script, &service.url]).status().expect("Python");
    assert!(status.success());
}
