//! What an engine has said: its last words, for when it fails, and every line for a log.

use std::{
    collections::VecDeque,
    fmt,
    fs::File,
    io::Write,
    process::ExitStatus,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

const KEPT_STDERR_LINES: usize = 5;
/// The most bytes that are kept of a line.
const LONGEST_KEPT_LINE: usize = 300;

/// A file that gets every line to and from every engine.
#[derive(Debug)]
pub struct Log {
    file: File,
    began: Instant,
}

#[derive(Debug, Clone, Default)]
pub struct LastWords {
    /// The engine's last line on its standard output, since it was last sent anything.
    pub line: Option<String>,
    pub exit_status: Option<ExitStatus>,
    pub stderr: VecDeque<String>,
}

/// The record of what one process has said. It outlives the process.
#[derive(Clone)]
pub struct Trace(Arc<Shared>);

struct Shared {
    label: String,
    log: Option<Arc<Log>>,
    last_words: Mutex<LastWords>,
}

impl Log {
    pub fn new(file: File) -> Self {
        Self { file, began: Instant::now() }
    }
}

impl Trace {
    pub(crate) fn new(label: String, log: Option<Arc<Log>>) -> Self {
        Self(Arc::new(Shared { label, log, last_words: Mutex::default() }))
    }

    pub fn last_words(&self) -> LastWords {
        self.kept().clone()
    }

    pub(crate) fn sent(&self, lines: &str) {
        self.kept().line = None;
        for line in lines.lines() {
            self.log('<', line);
        }
    }

    pub(crate) fn heard(&self, line: &str) {
        if !line.is_empty() {
            self.kept().line = Some(head(line));
        }
        self.log('>', line);
    }

    pub(crate) fn heard_on_stderr(&self, line: &str) {
        self.log('!', line);
        let stderr = &mut self.kept().stderr;
        if !line.is_empty() {
            stderr.push_back(head(line));
        }
        if stderr.len() > KEPT_STDERR_LINES {
            stderr.pop_front();
        }
    }

    pub(crate) fn ended(&self, status: ExitStatus) {
        if self.kept().exit_status.replace(status).is_none() {
            self.log('=', status);
        }
    }

    /// Adds a line to the log, in one write, which keeps the engines' lines apart. Errors are ignored, since a log that
    /// cannot be written must not cost a game.
    pub(crate) fn log(&self, mark: char, text: impl fmt::Display) {
        if let Some(Log { file, began }) = self.0.log.as_deref() {
            let line = format!("{:.3} {} {mark} {text}\n", began.elapsed().as_secs_f64(), self.0.label);
            (&*file).write_all(line.as_bytes()).ok();
        }
    }

    fn kept(&self) -> MutexGuard<'_, LastWords> {
        self.0.last_words.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn head(line: &str) -> String {
    line[..line.floor_char_boundary(LONGEST_KEPT_LINE)].replace(char::is_control, " ")
}
