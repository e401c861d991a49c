//! The runtime, limits and signals of a command that runs for long.

use std::{pin::Pin, time::Duration};

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
use tokio::{
    runtime::Builder,
    signal::unix::{SignalKind, signal},
};

/// How long a thread that is blocked, as on standard input, may hold up the exit.
const LAST_WAIT: Duration = Duration::from_millis(500);

/// A page is rendered from one nested value, which a debug build copies at every level.
const STACK_BYTES: usize = 8 << 20;

/// Ready once the process is asked to end, by Ctrl-C or SIGTERM.
pub type Stop = Pin<Box<dyn Future<Output = ()> + Send>>;

/// A command was asked to end before its work was done.
#[derive(Debug, thiserror::Error)]
#[error("interrupted{0}")]
pub struct Interrupted(pub &'static str);

impl Interrupted {
    /// What a shell gives for Ctrl-C.
    pub const STATUS: u8 = 130;
}

/// When `work` is done every task is dropped, which ends the engines and closes the database.
pub fn run<T>(work: impl AsyncFnOnce(Stop) -> anyhow::Result<T>) -> anyhow::Result<T> {
    // Each stream holds a socket, and the usual soft limit of 1024 is below our own.
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).ok();
    let runtime = Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    let outcome = runtime.block_on(async {
        // Caught, this signal turns a file size limit into a failed write, which is answered like a full disk.
        let _file_too_large = signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?;
        let (mut terminate, mut interrupt) =
            (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        work(Box::pin(async move {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
        }))
        .await
    });
    runtime.shutdown_timeout(LAST_WAIT);
    outcome
}
