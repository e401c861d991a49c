//! What is known of an engine that has lost by a fault of its own. This JSON is also stored.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Incident {
    /// The position in which the engine was to move.
    pub fen: String,
    /// The last line that the engine printed in that search, such as an illegal `bestmove`.
    pub line: Option<String>,
    /// How the engine exited, as `exit status: 3` or `signal: 11 (SIGSEGV)`. Null if it was still running.
    pub exit_status: Option<String>,
    /// The last lines of the engine's stderr.
    pub stderr: Vec<String>,
}

impl Incident {
    /// The PGN's tags for the position, the line, the exit status and stderr.
    const TAGS: [&str; 4] = ["ForfeitFEN", "ForfeitLine", "ForfeitExit", "ForfeitStderr"];
    const BETWEEN_LINES: &str = " | ";

    pub fn tags(&self) -> impl Iterator<Item = (&'static str, String)> {
        let values =
            [Some(self.fen.clone()), self.line.clone(), self.exit_status.clone(), self.stderr_in_one_line()];
        Self::TAGS.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?)))
    }

    pub fn from_tags(tag: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let [fen, line, exit_status, stderr] = Self::TAGS.map(tag);
        let stderr =
            stderr.iter().flat_map(|lines| lines.split(Self::BETWEEN_LINES)).map(String::from).collect();
        Some(Self { fen: fen?, line, exit_status, stderr })
    }

    fn stderr_in_one_line(&self) -> Option<String> {
        (!self.stderr.is_empty()).then(|| self.stderr.join(Self::BETWEEN_LINES))
    }
}

impl fmt::Display for Incident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in {}, ", self.fen)?;
        match &self.line {
            Some(line) => write!(f, "its last line was \"{line}\""),
            None => f.write_str("it printed nothing"),
        }?;
        if let Some(status) = &self.exit_status {
            write!(f, "; {status}")?;
        }
        if let Some(stderr) = self.stderr_in_one_line() {
            write!(f, "; stderr: {stderr}")?;
        }
        Ok(())
    }
}
