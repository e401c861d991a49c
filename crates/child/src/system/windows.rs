//! A child is a job object of its own.

use std::{fs::File, io, os::windows::io::AsHandle};

use tokio::process::{Child, Command};
use win32job::{ExtendedLimitInfo, Job};

/// Process creation flags. With no console, Ctrl-C stops a match, and does not make its engines lose by a crash.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
const IDLE_PRIORITY_CLASS: u32 = 0x40;

/// A child and all that it has started. Dropping it kills them, and so does any end of this process.
pub struct Family {
    _job: Job,
}

pub fn spawn(command: &mut Command, is_background: bool) -> io::Result<(Child, Family)> {
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    let priority = if is_background { IDLE_PRIORITY_CLASS } else { 0 };
    let child = command.creation_flags(CREATE_NO_WINDOW | priority).kill_on_drop(true).spawn()?;
    if let Some(handle) = child.raw_handle() {
        job.assign_process(handle as isize)?;
    }
    Ok((child, Family { _job: job }))
}

/// Another handle on a pipe, which needs no runtime.
pub fn duplicate(pipe: &impl AsHandle) -> io::Result<File> {
    Ok(pipe.as_handle().try_clone_to_owned()?.into())
}
