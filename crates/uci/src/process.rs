//! One running engine.

use std::{io, path::PathBuf, process::Stdio, time::Duration};

use futures::StreamExt;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{
    io::AsyncWriteExt,
    process::{Child, ChildStdin, ChildStdout, Command},
    time::timeout,
};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use crate::{Answer, Job, Line, Output};

/// To start, and again to take its options: a neural net can take this long to load.
const START_UP: Duration = Duration::from_secs(60);
/// How far a search may overrun its time before the process counts as hung.
const GRACE: Duration = Duration::from_secs(2);
const LONGEST_LINE: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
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

/// Dropping it kills the child, and all that the child has started. Asking politely is no use: GNU Chess
/// crashes on `quit` and ignores a closed pipe.
pub struct Process {
    /// What the engine calls itself.
    pub name: String,
    child: Child,
    input: ChildStdin,
    output: FramedRead<ChildStdout, AnyDelimiterCodec>,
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
            child,
            input,
            output: FramedRead::new(
                output,
                AnyDelimiterCodec::new_with_max_length(vec![b'\n'], Vec::new(), LONGEST_LINE),
            ),
        };
        within(START_UP, process.exchange("uci\n", Output::UciOk)).await?;
        Ok(process)
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Sets the options, and clears what the engine has learnt.
    pub async fn begin_anew(&mut self, options: &[(String, String)]) -> Result<(), Error> {
        let set: String =
            options.iter().map(|(name, value)| format!("setoption name {name} value {value}\n")).collect();
        within(START_UP, self.exchange(&format!("{set}ucinewgame\nisready\n"), Output::ReadyOk)).await
    }

    /// After an error the process is of no more use. `on_silence` is called whenever it has printed nothing for a while.
    pub async fn search(
        &mut self,
        job: &Job,
        mut on_line: impl FnMut(Line),
        mut on_silence: impl FnMut(),
    ) -> Result<Answer, Error> {
        self.send(&job.commands()).await?;
        let answer = async {
            let (mut score, mut depth, mut moves) = (None, None, Vec::new());
            loop {
                match timeout(GRACE, self.receive()).await {
                    Err(_) => on_silence(),
                    Ok(Err(error)) => return Err(error),
                    Ok(Ok(Output::Line(line))) => {
                        if line.rank == 1 && (line.exact || score.is_none()) {
                            (score, depth) = (Some(line.score), line.depth);
                            moves.clone_from(&line.moves);
                        }
                        on_line(line);
                    }
                    Ok(Ok(Output::BestMove(best))) => {
                        let best = best.and_then(|best| best.to_move(&job.position()).ok());
                        return Ok(Answer {
                            best: best.ok_or(Error::IllegalMove)?,
                            line: moves,
                            score,
                            depth,
                        });
                    }
                    Ok(Ok(_)) => {}
                }
            }
        };
        within(job.time.longest() + GRACE, answer).await
    }

    /// Ends a search whose answer is no longer wanted.
    pub async fn stop(&mut self) -> Result<(), Error> {
        self.send("stop\n").await?;
        let drained = async {
            while !matches!(self.receive().await?, Output::BestMove(_)) {}
            Ok(())
        };
        within(GRACE, drained).await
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

impl Drop for Process {
    fn drop(&mut self) {
        // The engine may be the child of a wrapper script.
        if let Some(group) = self.child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            kill_process_group(group, Signal::KILL).ok();
        }
    }
}

async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    timeout(limit, work).await.unwrap_or(Err(Error::Overran))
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
