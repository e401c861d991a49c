//! One running engine.

use std::{io, path::PathBuf, pin::pin, process::Stdio, sync::Arc, time::Duration};

use futures::{FutureExt, StreamExt};
use tokio::{
    io::{AsyncRead, AsyncWriteExt},
    process::{ChildStderr, ChildStdin, ChildStdout, Command},
    task::JoinHandle,
    time::{sleep, timeout},
};
use tokio_util::{
    codec::{AnyDelimiterCodec, FramedRead},
    sync::CancellationToken,
};

use crate::{
    Declared, InfoLine, Job, LastWords, Log, Output, SearchResult, Trace,
    options::setoption,
    supervised::{Running, Supervised},
};

/// How long to wait for what an engine that has failed still has on its way through stderr.
const LAST_WORDS: Duration = Duration::from_millis(20);
/// How far a search may overrun its time before the process counts as hung.
const GRACE: Duration = Duration::from_secs(2);
/// How long a hurried engine is given for its first line. Stopped before that, it would name an unsearched move.
const FIRST_LINE: Duration = Duration::from_millis(500);
const MOST_OPTIONS: usize = 100_000;
const LONGEST_LINE: usize = 1 << 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub path: PathBuf,
    pub args: Vec<String>,
    /// The folder that the program runs in.
    pub dir: Option<PathBuf>,
    /// Whether the program gets only the processor time that nothing else wants.
    pub is_background: bool,
}

/// The settings that hold for all engines.
#[derive(Debug, Clone)]
pub struct Supervision {
    /// How long an engine has to start, and again to take its options: a neural net can take long to load.
    pub start_up: Duration,
    pub log: Option<Arc<Log>>,
}

impl Default for Supervision {
    fn default() -> Self {
        Self { start_up: Duration::from_secs(60), log: None }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{error}{}", postscript(last_words))]
pub struct EngineFailure {
    pub error: Error,
    pub last_words: LastWords,
}

fn postscript(LastWords { exit_status, stderr, .. }: &LastWords) -> String {
    let parts = [
        exit_status.map(|status| format!(" ({status})")),
        stderr.back().map(|line| format!("; its stderr ends: {line}")),
    ];
    parts.into_iter().flatten().collect()
}

impl From<Error> for EngineFailure {
    fn from(error: Error) -> Self {
        Self { error, last_words: LastWords::default() }
    }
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

/// A running engine. Dropping it ends the child, and all that the child has started.
pub struct Process {
    /// What the engine calls itself.
    pub name: String,
    pub declared: Vec<Declared>,
    pub trace: Trace,
    pub child: Supervised,
    start_up: Duration,
    input: ChildStdin,
    output: LineReader<ChildStdout>,
    stderr: JoinHandle<()>,
}

type LineReader<R> = FramedRead<R, AnyDelimiterCodec>;

fn lines<R: AsyncRead>(pipe: R) -> LineReader<R> {
    FramedRead::new(pipe, AnyDelimiterCodec::new_with_max_length(vec![b'\n'], Vec::new(), LONGEST_LINE))
}

async fn follow_stderr(stderr: ChildStderr, trace: Trace) {
    let mut lines = lines(stderr);
    while let Some(Ok(line)) = lines.next().await {
        trace.heard_on_stderr(String::from_utf8_lossy(&line).trim_end());
    }
    // After a line that does not end, the rest is discarded. A full pipe would stall the engine.
    tokio::io::copy(&mut lines.into_inner(), &mut tokio::io::sink()).await.ok();
}

impl Process {
    pub async fn start(program: &Program, supervision: &Supervision) -> Result<Self, EngineFailure> {
        let mut process = Self::spawn(program, supervision).map_err(Error::Start)?;
        let greeted = within(supervision.start_up, process.exchange("uci\n", Output::UciOk)).await;
        process.explain(greeted).await.map(|()| process)
    }

    fn spawn(
        Program { path, args, dir, is_background }: &Program,
        Supervision { start_up, log }: &Supervision,
    ) -> io::Result<Self> {
        let mut command = Command::new(path);
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(dir) = dir {
            command.current_dir(dir);
        }

        let (mut child, family) = child::spawn(&mut command, *is_background)?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;

        let label =
            format!("{}[{}]", path.file_name().unwrap_or_default().display(), child.id().unwrap_or(0));
        let trace = Trace::new(label, log.clone());
        let running = Running {
            child,
            _family: family,
            input: child::duplicate(&input)?,
            _output: child::duplicate(&output)?,
            trace: trace.clone(),
        };
        let child = Supervised::new(running);
        let stderr = tokio::spawn(follow_stderr(stderr, trace.clone()));
        Ok(Self {
            name: String::new(),
            declared: Vec::new(),
            trace,
            child,
            start_up: *start_up,
            input,
            output: lines(output),
            stderr,
        })
    }

    /// Adds the engine's last words to an error, after which the process is of no more use.
    pub async fn explain<T>(&mut self, outcome: Result<T, Error>) -> Result<T, EngineFailure> {
        let error = match outcome {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        if matches!(error, Error::Ended) {
            self.child.await_exit().await;
        }
        timeout(LAST_WORDS, &mut self.stderr).await.ok();
        Err(EngineFailure { error, last_words: self.trace.last_words() })
    }

    /// Sets the options, and clears what the engine has learnt.
    pub async fn begin_anew(&mut self, options: &[(String, String)]) -> Result<(), EngineFailure> {
        let set: String =
            options.iter().map(|(name, value)| setoption(&self.declared, name, value)).collect();
        let commands = format!("{set}ucinewgame\nisready\n");
        let ready = within(self.start_up, self.exchange(&commands, Output::ReadyOk)).await;
        self.explain(ready).await
    }

    /// Runs one search. After an error the process is of no more use. `on_silence` is called whenever the engine has
    /// printed nothing for a while. Once `hurry` is cancelled, it is told to give the best move that it has found so
    /// far.
    pub async fn search(
        &mut self,
        job: &Job,
        hurry: &CancellationToken,
        on_line: impl FnMut(InfoLine),
        on_silence: impl FnMut(),
    ) -> Result<SearchResult, Error> {
        self.send(&job.commands()).await?;
        within(job.time.longest() + GRACE, self.await_answer(job, hurry, on_line, on_silence)).await
    }

    async fn await_answer(
        &mut self,
        job: &Job,
        hurry: &CancellationToken,
        mut on_line: impl FnMut(InfoLine),
        mut on_silence: impl FnMut(),
    ) -> Result<SearchResult, Error> {
        let mut leading: Option<InfoLine> = None;
        let mut is_stopped = false;
        let mut impatience = pin!(hurry.cancelled().then(|()| sleep(FIRST_LINE)));
        loop {
            let output = tokio::select! {
                biased;
                () = hurry.cancelled(), if !is_stopped && leading.is_some() => None,
                () = &mut impatience, if !is_stopped => None,
                output = timeout(GRACE, self.receive()) => Some(output),
            };
            match output {
                None => {
                    is_stopped = true;
                    self.send("stop\n").await?;
                }
                Some(Err(_)) => on_silence(),
                Some(Ok(output)) => match output? {
                    Output::Line(line) => {
                        if line.rank == 1 && (line.exact || leading.is_none()) {
                            leading = Some(line.clone());
                        }
                        on_line(line);
                    }
                    Output::BestMove(best) => {
                        let best = best.and_then(|best| best.to_move(&job.position()).ok());
                        return Ok(SearchResult::new(best.ok_or(Error::IllegalMove)?, leading));
                    }
                    _ => {}
                },
            }
        }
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
                Output::Option(option) if self.declared.len() < MOST_OPTIONS => self.declared.push(option),
                _ => {}
            }
        }
    }

    /// Sends whole lines in one write, since GNU Chess takes a partial line for a complete one.
    async fn send(&mut self, lines: &str) -> Result<(), Error> {
        self.trace.sent(lines);
        self.input.write_all(lines.as_bytes()).await.map_err(|_| Error::Ended)
    }

    async fn receive(&mut self) -> Result<Output, Error> {
        loop {
            let line = self.output.next().await.ok_or(Error::Ended)?.map_err(|_| Error::EndlessLine)?;
            let line = String::from_utf8_lossy(&line);
            self.trace.heard(line.trim_end());
            if let Some(output) = Output::parse(&line) {
                return Ok(output);
            }
        }
    }
}

async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    timeout(limit, work).await.unwrap_or(Err(Error::Overran))
}
