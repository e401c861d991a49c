//! A child is a process group of its own.

use std::{fs::File, io, os::fd::AsFd};

use rustix::process::{Pid, Signal, kill_process_group, setpriority_pgrp};
use tokio::process::{Child, Command};

const LOWEST_PRIORITY: i32 = 19;

/// A child and all that it has started. Dropping it kills them.
pub struct Family(Option<Pid>);

pub fn spawn(command: &mut Command, is_background: bool) -> io::Result<(Child, Family)> {
    // Out of the terminal's reach: Ctrl-C must stop a match, and not make its engines lose by a crash.
    command.process_group(0);
    #[cfg(target_os = "linux")]
    prepare_child(command);
    let child = command.spawn()?;
    let group = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
    if let Some(group) = group.filter(|_| is_background) {
        setpriority_pgrp(Some(group), LOWEST_PRIORITY).ok();
    }
    Ok((child, Family(group)))
}

/// Another handle on a pipe, which needs no runtime.
pub fn duplicate(pipe: &impl AsFd) -> io::Result<File> {
    Ok(pipe.as_fd().try_clone_to_owned()?.into())
}

impl Drop for Family {
    fn drop(&mut self) {
        if let Some(group) = self.0 {
            kill_process_group(group, Signal::KILL).ok();
        }
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn prepare_child(command: &mut Command) {
    let prepare = || {
        // Our allocator turns huge pages off, a child inherits that, and an engine's hash table is faster with them.
        rustix::thread::disable_transparent_huge_pages(false).ok();
        // Covers the one exit in which no destructor runs: SIGKILL.
        Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
    };
    // SAFETY: between fork and exec the closure makes two system calls and allocates nothing.
    unsafe { command.pre_exec(prepare) };
}
