//! One running engine.

use std::{io, path::PathBuf, process::Stdio, time::Duration};

use futures::StreamExt;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, ChildStdin, ChildStdout, Command},
    time::timeout,
};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use crate::{Answer, Job, output::Output};

const START_UP: Duration = Duration::from_secs(5);
/// How far a search may overrun its time before the process counts as hung.
const GRACE: Duration = Duration::from_secs(2);
const LONGEST_LINE: usize = 1 << 20;

#[derive(Debug, Clone)]
pub struct Program {
    pub path: PathBuf,
    pub args: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it could not be started: {0}")]
    Start(io::Error),
    #[error("its process ended")]
    Ended,
    #[error("it did not answer in time")]
    Overran,
    #[error("it answered with a move that is not legal")]
    IllegalMove,
    #[error("it printed a line that does not end")]
    EndlessLine,
}

/// Dropping it kills the child. Asking politely is no use: GNU Chess crashes on `quit` and ignores a closed pipe.
pub struct Process {
    /// What the engine calls itself.
    pub name: String,
    _child: Child,
    input: ChildStdin,
    output: FramedRead<ChildStdout, AnyDelimiterCodec>,
    pub(crate) session: Option<u64>,
}

impl Process {
    pub async fn start(program: &Program) -> Result<Self, Error> {
        let mut command = Command::new(&program.path);
        command.args(&program.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Out of the terminal's reach: Ctrl-C must stop a match, and not make its engines lose by a crash.
        command.process_group(0);
        #[cfg(target_os = "linux")]
        prepare_child(&mut command);
        let mut child = command.kill_on_drop(true).spawn().map_err(Error::Start)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(Error::Ended)?;
        let mut process = Self {
            name: String::new(),
            _child: child,
            input,
            output: FramedRead::new(
                output,
                AnyDelimiterCodec::new_with_max_length(vec![b'\n'], Vec::new(), LONGEST_LINE),
            ),
            session: None,
        };
        within(START_UP, process.exchange("uci\n", Output::UciOk)).await?;
        Ok(process)
    }

    /// Searches until the job's limits, or until `cancelled`. After an error the process is of no more use.
    pub async fn search(&mut self, job: &Job, cancelled: impl Future<Output = ()>) -> Result<Answer, Error> {
        if self.session.replace(job.session) != Some(job.session) {
            let prepare = format!("{}ucinewgame\nisready\n", job.option_commands());
            within(START_UP, self.exchange(&prepare, Output::ReadyOk)).await?;
        }
        self.send(&job.search_commands()).await?;
        tokio::select! {
            answer = within(job.time.longest() + GRACE, self.answer(job)) => answer,
            () = cancelled => {
                self.send("stop\n").await?;
                within(GRACE, self.answer(job)).await
            }
        }
    }

    async fn answer(&mut self, job: &Job) -> Result<Answer, Error> {
        let mut score = None;
        loop {
            match self.receive().await? {
                Output::Score { score: latest, exact } if exact || score.is_none() => score = Some(latest),
                Output::BestMove(best) => {
                    let best = best.and_then(|best| best.to_move(&job.position()).ok());
                    return Ok(Answer { best: best.ok_or(Error::IllegalMove)?, score });
                }
                _ => {}
            }
        }
    }

    async fn exchange(&mut self, lines: &str, expected: Output) -> Result<(), Error> {
        self.send(lines).await?;
        loop {
            match self.receive().await? {
                output if output == expected => return Ok(()),
                Output::Name(name) => self.name = name,
                _ => {}
            }
        }
    }

    /// One write for whole lines: GNU Chess takes a partial line for a complete one.
    async fn send(&mut self, lines: &str) -> Result<(), Error> {
        self.input.write_all(lines.as_bytes()).await.map_err(|_| Error::Ended)
    }

    async fn receive(&mut self) -> Result<Output, Error> {
        loop {
            let line = self.output.next().await.ok_or(Error::Ended)?.map_err(|_| Error::EndlessLine)?;
            if let Some(output) = Output::parse(&String::from_utf8_lossy(&line)) {
                return Ok(output);
            }
        }
    }
}

async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    timeout(limit, work).await.unwrap_or(Err(Error::Overran))
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn prepare_child(command: &mut Command) {
    use rustix::{
        process::{Signal, set_parent_process_death_signal},
        thread::disable_transparent_huge_pages,
    };

    let prepare = || {
        // Our allocator turns huge pages off, a child inherits that, and an engine's hash table is faster with them.
        disable_transparent_huge_pages(false).ok();
        // Covers the one exit in which no destructor runs: SIGKILL.
        Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
    };
    // SAFETY: between fork and exec the closure makes two system calls and allocates nothing.
    unsafe { command.pre_exec(prepare) };
}
