//! No line from an engine causes a panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|line: &str| drop(uci::Output::parse(line)));
