//! Ending an engine. It is sent `quit`, and killed after a moment: GNU Chess crashes on `quit`, and others ignore it.

use std::{
    fs::File,
    io::Write,
    thread,
    time::{Duration, Instant},
};

use child::Family;
use tokio::{process::Child, runtime::Handle, time::timeout};

use crate::Trace;

const TIME_TO_QUIT: Duration = Duration::from_millis(500);
const LOOK_INTERVAL: Duration = Duration::from_millis(2);

/// A child process that is ended when this is dropped.
pub struct Supervised(Option<Running>);

pub struct Running {
    pub child: Child,
    pub _family: Family,
    pub input: File,
    /// The engine's output, kept open so that an engine which prints a farewell is not ended by a broken pipe.
    pub _output: File,
    pub trace: Trace,
}

/// A process that has been sent `quit`, and the time at which it is killed.
struct Quitting(Running, Instant);

impl Supervised {
    pub fn new(running: Running) -> Self {
        Self(Some(running))
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.as_mut().is_none_or(Running::has_ended)
    }

    /// Waits a moment for an exit that is under way.
    pub async fn await_exit(&mut self) {
        if let Some(running) = &mut self.0 {
            running.await_exit().await;
        }
    }

    pub fn quit(&mut self) -> impl Future<Output = ()> + use<> {
        let quitting = self.0.take().map(|mut running| {
            if !running.has_ended() {
                running.trace.log('<', "quit");
                running.input.write_all(b"quit\n").ok();
            }
            Quitting(running, Instant::now() + TIME_TO_QUIT)
        });
        async move {
            if let Some(mut quitting) = quitting {
                quitting.0.await_exit().await;
            }
        }
    }
}

impl Running {
    fn has_ended(&mut self) -> bool {
        let status = self.child.try_wait();
        if let Ok(Some(status)) = status {
            self.trace.ended(status);
        }
        !matches!(status, Ok(None))
    }

    async fn await_exit(&mut self) {
        if let Ok(Ok(status)) = timeout(TIME_TO_QUIT, self.child.wait()).await {
            self.trace.ended(status);
        }
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        let quitting = self.quit();
        if let Ok(runtime) = Handle::try_current() {
            runtime.spawn(quitting);
        }
    }
}

/// Waits for the process until the deadline. This blocks only if its task was never run, which is when the program
/// ends.
impl Drop for Quitting {
    fn drop(&mut self) {
        let Self(running, deadline) = self;
        while !running.has_ended() {
            if Instant::now() >= *deadline {
                return running.trace.log('=', "killed");
            }
            thread::sleep(LOOK_INTERVAL);
        }
    }
}
