//! Timing lc0 on the same network.

use std::{
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    time::{Duration, Instant},
};

pub struct Lc0 {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Lc0 {
    pub fn start(program: &str, weights: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.arg(format!("--weights={}", weights.display())).args(["--threads=1", "--nncache=0"]);
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { process, input, output: BufReader::new(output) })
    }

    /// The time from `go` to its answer, with no tree left from before.
    pub fn time_a_move(&mut self, fen: &str, moves: &str) -> io::Result<Duration> {
        self.ask(&format!("ucinewgame\nposition fen {fen} moves {moves}\nisready"), "readyok")?;
        let began = Instant::now();
        self.ask("go nodes 1", "bestmove")?;
        Ok(began.elapsed())
    }

    fn ask(&mut self, commands: &str, answer: &str) -> io::Result<()> {
        writeln!(self.input, "{commands}")?;
        for line in (&mut self.output).lines() {
            if line?.starts_with(answer) {
                return Ok(());
            }
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

impl Drop for Lc0 {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
