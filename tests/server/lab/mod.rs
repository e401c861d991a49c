//! Matches, ratings, reviews and experiments.

pub mod agents;
mod backups;
pub mod commands;
mod engine_authors;
mod fairness;
mod files;
mod imported;
mod judges;
mod ladder;
mod leaderboard;
mod openings;
mod operator;
mod people;
mod profiles;
mod publishing;
mod puzzles;
mod ratings;
mod reasons;
mod reports;
mod resuming;
mod reviews;
mod rows;
mod scale;
mod scripts;
mod tournaments;
mod upgrades;

use std::{
    ffi::OsStr,
    fs,
    io::Write,
    process::{Child, Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use crate::harness::{binary, eventually, items};

/// A folder in which to run commands.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    /// A command that runs the program with the arguments in `line`, which is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = binary(self.0.path());
        command.args(line.split(' ')).envs([("CHESS_API_PORT", "0"), ("CHESS_VIEWER_PORT", "0")]);
        command
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.json_with(line, &[])
    }

    #[track_caller]
    pub fn json_with(&self, line: &str, variables: &[(&str, &str)]) -> Value {
        serde_json::from_str(&printed(self.command(line).arg("--json").envs(variables.iter().copied())))
            .expect("JSON")
    }

    /// Runs a command that must fail, and gives its standard error.
    #[track_caller]
    pub fn refused(&self, line: &str) -> String {
        let output = self.command(line).output().expect("the binary");
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(),
            "{line}: {output:?}"
        );
        String::from_utf8_lossy(&output.stderr).into()
    }

    /// Runs a command at a terminal, where `keys` are typed ahead. Gives all that the terminal showed.
    pub fn at_a_terminal(&self, line: &str, keys: &str) -> String {
        let program = self.command(line);
        let words = [program.get_program()].into_iter().chain(program.get_args());
        let words = shlex::try_join(words.filter_map(OsStr::to_str)).expect("a command");
        let variables = program.get_envs().filter_map(|(name, value)| Some((name, value?)));

        let mut script = Command::new("script");
        script.args(["-qec", &words, "/dev/null"]).env_clear().envs(variables).current_dir(self.0.path());
        let mut terminal = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("script");
        let mut keyboard = terminal.stdin.take().expect("a pipe");
        keyboard.write_all(keys.as_bytes()).expect("a terminal");
        String::from_utf8_lossy(&terminal.wait_with_output().expect("an exit").stdout).into()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).expect("a file");
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    /// The first column of what a query finds in a data folder's database.
    pub fn stored(&self, folder: &str, select: &str) -> Vec<String> {
        let database =
            rusqlite::Connection::open(self.0.path().join(folder).join("games.sqlite")).expect("a database");
        let mut select = database.prepare(select).expect("a query");
        select.query_map([], |row| row.get(0)).and_then(Iterator::collect).expect("rows")
    }

    /// Starts a command, and waits until it has said a line with `awaited` in it.
    pub fn begin(&self, line: &str, awaited: &str) -> Begun {
        let log = NamedTempFile::new().expect("a file");
        let mut command = self.command(line);
        command.arg("--json").stdout(Stdio::piped()).stderr(log.reopen().expect("a file"));
        let begun = Begun { child: command.spawn().expect("the binary"), log };
        begun.hear(awaited);
        begun
    }

    /// The round and the moves of each game in a PGN file.
    fn games(&self, name: &str) -> Vec<(String, String)> {
        let game = |text: &str| (tag(text, "Round").into(), text.split("\n\n").nth(1).expect("moves").into());
        self.read(name).split("[Event ").skip(1).map(game).collect()
    }
}

/// A command that is still running.
pub struct Begun {
    child: Child,
    log: NamedTempFile,
}

impl Begun {
    /// The word that follows `words`, once the command has said them.
    #[track_caller]
    pub fn hear(&self, words: &str) -> String {
        eventually(words, || {
            let said = fs::read_to_string(&self.log).ok()?;
            let line = said.split_once(words)?.1.split_once('\n')?.0;
            Some(line.split(' ').next()?.trim_end_matches('.').into())
        })
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).expect("a running command");
    }

    pub fn kill(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }

    /// Waits for the command to end. Gives its exit code, and its report if it printed one.
    pub fn end(mut self) -> (Option<i32>, Value) {
        let report = serde_json::from_reader(self.child.stdout.take().expect("a pipe")).unwrap_or_default();
        (self.child.wait().expect("an exit").code(), report)
    }
}

impl Drop for Begun {
    fn drop(&mut self) {
        self.kill();
    }
}

#[track_caller]
pub fn printed(command: &mut Command) -> String {
    let output = command.output().expect("the binary");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

fn tag<'a>(pgn: &'a str, name: &str) -> &'a str {
    pgn.split(&format!("[{name} \"")).nth(1).and_then(|rest| rest.split('"').next()).unwrap_or_default()
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// A player's row of a leaderboard.
#[track_caller]
pub fn row<'a>(board: &'a Value, name: &str) -> &'a Value {
    let found = items(&board["players"]).iter().find(|row| row["player"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {board}"))
}

/// The names of a leaderboard's rows that are no rungs, in alphabetical order.
pub fn names(board: &Value) -> Vec<&str> {
    let players = items(&board["players"]).iter().filter(|row| row["rung"].is_null());
    let mut names: Vec<_> = players.filter_map(|row| row["player"].as_str()).collect();
    names.sort_unstable();
    names
}
