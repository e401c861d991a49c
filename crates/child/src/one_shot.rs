//! Running a program that reads its input, prints its answer and exits.

use std::{
    io,
    pin::pin,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use futures::{
    FutureExt,
    future::{FusedFuture, try_join3},
};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::{ChildStdin, Command},
    time::timeout,
};

use crate::{spawn, strays::Mark};

/// How long the pipes are read after the exit. Only a process that could not be killed keeps them open.
const LAST_OUTPUT: Duration = Duration::from_secs(2);

/// The most bytes that a program may print on each stream.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub stdout: usize,
    pub stderr: usize,
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Result<ExitStatus, Error>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it could not be run: {0}")]
    Io(#[from] io::Error),
    #[error("it printed too much")]
    StdoutFlood,
    #[error("it printed too much to its stderr")]
    StderrFlood,
    #[error("it did not exit in time")]
    TimedOut,
}

/// When this returns, or is dropped, the program and all that it has started are killed.
pub async fn run_once(command: Command, input: &[u8], limits: Limits, patience: Duration) -> Outcome {
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let running = run(command, input, limits, &mut stdout, &mut stderr);
    let status = timeout(patience, running).await.unwrap_or(Err(Error::TimedOut));
    Outcome { status, stdout, stderr }
}

async fn run(
    mut command: Command,
    input: &[u8],
    limits: Limits,
    stdout: &mut Vec<u8>,
    stderr: &mut Vec<u8>,
) -> Result<ExitStatus, Error> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mark = Mark::put_on(&mut command);
    let (mut child, family) = spawn(&mut command, false)?;

    let talking = try_join3(
        feed(child.stdin.take(), input),
        collect(child.stdout.take(), stdout, limits.stdout, Error::StdoutFlood),
        collect(child.stderr.take(), stderr, limits.stderr, Error::StderrFlood),
    );
    let mut talking = pin!(talking.fuse());
    let status = tokio::select! {
        Err(error) = &mut talking => return Err(error),
        status = child.wait() => status?,
    };

    // What it has left in the background holds the pipes open.
    drop(family);
    drop(mark);
    if !talking.is_terminated()
        && let Ok(Err(error)) = timeout(LAST_OUTPUT, talking).await
    {
        return Err(error);
    }
    Ok(status)
}

/// A program is free not to read its input, so a broken pipe is no error.
async fn feed(pipe: Option<ChildStdin>, input: &[u8]) -> Result<(), Error> {
    if let Some(mut pipe) = pipe {
        pipe.write_all(input).await.ok();
    }
    Ok(())
}

async fn collect(
    pipe: Option<impl AsyncRead + Unpin>,
    bytes: &mut Vec<u8>,
    limit: usize,
    flood: Error,
) -> Result<(), Error> {
    if let Some(pipe) = pipe {
        pipe.take(limit as u64 + 1).read_to_end(bytes).await?;
    }
    if bytes.len() > limit { Err(flood) } else { Ok(()) }
}
