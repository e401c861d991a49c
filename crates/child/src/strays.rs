//! Finding the processes that have left their family, as a daemon does.
//!
//! Each process inherits a mark in its environment, which Linux lets its owner read.

use tokio::process::Command;

const VARIABLE: &str = "COMPUTER_CHESS_MARK";

/// Dropping it kills every process that bears it.
pub struct Mark(String);

impl Mark {
    pub fn put_on(command: &mut Command) -> Self {
        let value = format!("{:032x}", rand::random::<u128>());
        command.env(VARIABLE, &value);
        Self(format!("{VARIABLE}={value}"))
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        // A process may fork between being found and being killed, so the search is repeated.
        const MOST_SEARCHES: usize = 100;
        for _ in 0..MOST_SEARCHES {
            if kill_bearers(self.0.as_bytes()) == 0 {
                return;
            }
        }
    }
}

/// Gives the number of processes that it has killed.
#[cfg(target_os = "linux")]
fn kill_bearers(mark: &[u8]) -> usize {
    use std::fs;

    use rustix::process::{Pid, Signal, kill_process};

    let mut killed = 0;
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let id = entry.file_name().to_str().and_then(|name| name.parse().ok());
        let Some(process) = id.and_then(Pid::from_raw) else { continue };
        let environment = fs::read(entry.path().join("environ")).unwrap_or_default();
        let bears_it = environment.split(|&byte| byte == 0).any(|variable| variable == mark);
        if bears_it && kill_process(process, Signal::KILL).is_ok() {
            killed += 1;
        }
    }
    killed
}

/// On Windows no process can leave its family, and macOS has no `/proc`.
#[cfg(not(target_os = "linux"))]
fn kill_bearers(_mark: &[u8]) -> usize {
    0
}
