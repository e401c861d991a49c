//! The runtime, limits and signals of a command that runs for long.

use std::{io, pin::Pin, time::Duration};

use tokio::runtime::Builder;

/// How long a thread that is blocked, as on standard input, may hold up the exit.
const LAST_WAIT: Duration = Duration::from_millis(500);

/// The size of each thread's stack. A page is rendered from one nested value, which a debug build copies at every
/// level.
const STACK_BYTES: usize = 8 << 20;

/// A future that is ready once the process is asked to end, as by Ctrl-C or SIGTERM.
pub type Stop = Pin<Box<dyn Future<Output = ()> + Send>>;

/// A command was asked to end before its work was done.
#[derive(Debug, Default, thiserror::Error)]
#[error("interrupted{0}")]
pub struct Interrupted(pub String);

impl Interrupted {
    /// The exit status that a shell gives for Ctrl-C.
    pub const STATUS: u8 = 130;
}

/// Runs `work` on a new runtime. When it is done every task is dropped, which ends the engines and closes the database.
pub fn run<T>(work: impl AsyncFnOnce(Stop) -> anyhow::Result<T>) -> anyhow::Result<T> {
    #[cfg(unix)]
    allow_more_files();
    let runtime = Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    let outcome = runtime.block_on(async { work(stop_signals()?).await });
    runtime.shutdown_timeout(LAST_WAIT);
    outcome
}

/// Raises the limit on open files. Each stream holds a socket, and the usual soft limit is below our own.
#[cfg(unix)]
fn allow_more_files() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    /// The limit to ask for where there is no hard one. macOS has none, and yet refuses more than this.
    const OPEN_MAX: u64 = 10_240;
    let files = getrlimit(Resource::Nofile);
    let most = files.maximum.or(files.current.map(|current| current.max(OPEN_MAX)));
    setrlimit(Resource::Nofile, Rlimit { current: most, ..files }).ok();
}

#[cfg(unix)]
pub fn stop_signals() -> io::Result<Stop> {
    use std::io::IsTerminal;

    use futures::future::OptionFuture;
    use tokio::signal::unix::{Signal, SignalKind, signal};

    // Caught, this signal turns a file size limit into a failed write, which is answered like a full disk.
    // Its handler stays for the life of the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    // A terminal that is closed hangs up. Under `nohup` there is none, and the signal must stay ignored.
    let has_terminal = io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    let mut hangup = has_terminal.then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(Box::pin(async move {
        tokio::select! {
            Some(_) = OptionFuture::from(hangup.as_mut().map(Signal::recv)) => {}
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }))
}

#[cfg(windows)]
pub fn stop_signals() -> io::Result<Stop> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    let mut interrupt = ctrl_c()?;
    let mut pause_key = ctrl_break()?;
    let mut close = ctrl_close()?;
    Ok(Box::pin(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause_key.recv() => {}
            _ = close.recv() => {}
        }
    }))
}
