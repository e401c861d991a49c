//! Starting servers and talking to them.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    ops::Deref,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request, Response};

pub const BROWSER: (&str, &str) = ("user-agent", "Mozilla/5.0");
pub const FOOLS_MATE: &str = "f3 e5 g4 Qh4#";

pub struct Server {
    child: Child,
    pub folder: TempDir,
    launcher: Command,
    pub api: Client,
    pub viewer: Client,
}

impl Server {
    pub fn start() -> Self {
        Self::with_flags(&[])
    }

    pub fn with_flags(flags: &[&str]) -> Self {
        Self::in_folder(TempDir::new().expect("a temporary folder"), flags)
    }

    pub fn in_folder(folder: TempDir, flags: &[&str]) -> Self {
        Self::configured(folder, |command| command.args(flags))
    }

    pub fn with_env(variables: &[(&str, &str)]) -> Self {
        Self::configured(TempDir::new().expect("a temporary folder"), |command| {
            command.envs(variables.iter().copied())
        })
    }

    /// Starts a server whose command `configure` has changed. The eval bar is off unless a test turns it on: it would
    /// only take processor time from the others.
    pub fn configured(folder: TempDir, configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let server = Self::as_it_starts(folder, configure);
        server.api.post("/api/game/eval-quality", json!({"quality": "off"})).ok();
        server
    }

    pub fn as_it_starts(folder: TempDir, configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut launcher = command(folder.path());
        let (child, api, viewer) = launch(folder.path(), configure(&mut launcher));
        Self { child, folder, launcher, api, viewer }
    }

    pub fn stop(&mut self, signal: Signal) {
        kill_process(self.pid(), signal).expect("a running server");
        self.child.wait().expect("an exit");
    }

    pub fn relaunch(&mut self) {
        (self.child, self.api, self.viewer) = launch(self.folder.path(), &mut self.launcher);
    }

    pub fn crash_and_restart(&mut self) {
        self.stop(Signal::KILL);
        self.relaunch();
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// The flag that a command needs to share the server's data folder.
    pub fn data_dir_flag(&self) -> String {
        format!("--data-dir {}", self.folder.path().join("data").display())
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).expect("a log")
    }

    /// The server's live child processes.
    pub fn engines(&self) -> Vec<Pid> {
        let all = fs::read_dir("/proc").expect("/proc").flatten();
        let pids = all.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
        pids.filter(|&pid| parent_of(pid) == Some(self.pid())).collect()
    }

    pub fn main_game(&self, body: Value) -> Client {
        self.api.post("/api/game", body).created();
        self.api.under("/api/game")
    }

    pub fn two_agents(&self) -> Client {
        self.main_game(json!({"white": "api-user", "black": "api-user"}))
    }

    /// Starts a game beside the main one. Both seats are `api-user` unless `body` says otherwise.
    pub fn side_game(&self, body: Value) -> Client {
        let id = &self.api.post("/api/games", merged(json!({"black": "api-user"}), body)).created()["id"];
        self.api.under(&format!("/api/games/{}", text(id)))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// The process's parent, or `None` once the process has ended.
pub fn parent_of(pid: Pid) -> Option<Pid> {
    let stat = fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero())).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    fields.next().filter(|&state| state != "Z")?;
    Pid::from_raw(fields.next()?.parse().ok()?)
}

/// A command that runs the program in `folder`, with a clean environment and no keys.
pub fn binary(folder: &Path) -> Command {
    // With this variable, a benchmark can measure another build, such as a package's.
    let program = std::env::var_os("BENCH_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_computer-chess").into());
    let mut command = Command::new(program);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.env("CHESS_KEYS", "env").env("HOME", folder).current_dir(folder);
    command
}

/// A command that serves on free ports.
pub fn command(folder: &Path) -> Command {
    let mut command = binary(folder);
    command.args(["serve", "--api-port", "0", "--viewer-port", "0", "--data-dir"]).arg(folder.join("data"));
    command
}

fn launch(folder: &Path, command: &mut Command) -> (Child, Client, Client) {
    let log = fs::File::options().create(true).append(true).open(folder.join("log")).expect("a log file");
    let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().expect("the binary");
    let mut lines = BufReader::new(child.stdout.take().expect("a pipe")).lines();
    let mut address = || {
        let line = lines
            .next()
            .and_then(Result::ok)
            .unwrap_or_else(|| panic!("{:?}", fs::read_to_string(folder.join("log"))));
        Client::of(line.split('/').nth(2).expect("an address"))
    };
    let api = address();
    let viewer = address();
    (child, api, viewer)
}

#[derive(Clone)]
pub struct Client {
    pub address: String,
    pub prefix: String,
    headers: Vec<(String, String)>,
    agent: ureq::Agent,
}

impl Client {
    pub fn of(address: impl ToString) -> Self {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = config.timeout_global(Some(Duration::from_secs(90))).build().into();
        Self { address: address.to_string(), prefix: String::new(), headers: Vec::new(), agent }
    }

    pub fn under(&self, prefix: &str) -> Self {
        Self { prefix: prefix.into(), ..self.clone() }
    }

    pub fn with(&self, (name, value): (&str, &str)) -> Self {
        Self { headers: [self.headers.clone(), vec![(name.into(), value.into())]].concat(), ..self.clone() }
    }

    pub fn id(&self) -> String {
        text(&self.state()["id"]).into()
    }

    fn open(&self, method: &str, path: &str, body: &[u8]) -> Result<Response<ureq::Body>, ureq::Error> {
        let request =
            Request::builder().method(method).uri(format!("http://{}{}{path}", self.address, self.prefix));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        if matches!(method, "GET" | "HEAD") {
            self.agent.run(request.body(())?)
        } else {
            self.agent.run(request.body(body)?)
        }
    }

    pub fn try_send(&self, method: &str, path: &str, body: &[u8]) -> Result<Reply, ureq::Error> {
        let (head, body) = self.open(method, path, body)?.into_parts();
        let mut bytes = Vec::new();
        body.into_reader().read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let size = bytes.len();
        let json = serde_json::from_str(&text).unwrap_or_default();
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, text, size, json })
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Reply {
        self.try_send(method, path, body).expect("an answer")
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, b"")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string().as_bytes())
    }

    pub fn state(&self) -> Value {
        self.get("").ok()
    }

    pub fn try_move(&self, typed: &str) -> Reply {
        self.post("/move", json!({"move": typed}))
    }

    /// Plays each of the moves, and gives the state after the last.
    pub fn play(&self, moves: &str) -> Value {
        let mut state = Value::Null;
        for typed in moves.split(' ') {
            state = self.try_move(typed).ok()["state"].take();
        }
        state
    }

    /// Opens a stream, and gives the JSON of each unnamed event.
    pub fn events(&self, path: &str) -> impl Iterator<Item = Value> + use<> {
        let response = self.open("GET", path, b"").expect("a stream");
        assert_eq!(response.status(), 200);
        let lines = BufReader::new(response.into_body().into_reader()).lines().map_while(Result::ok);
        lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub size: usize,
    json: Value,
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        self.json
    }

    #[track_caller]
    pub fn created(self) -> Value {
        assert_eq!(self.status, 201, "{}", self.text);
        self.json
    }

    /// Checks the status and the code, and gives the message.
    #[track_caller]
    pub fn refused(self, status: u16, code: &str) -> String {
        assert_eq!((self.status, self.json["code"].as_str()), (status, Some(code)), "{}", self.text);
        text(&self.json["error"]).into()
    }
}

impl Deref for Reply {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.json
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// An object's keys, in alphabetical order.
pub fn keys(value: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = value.as_object().expect("an object").keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

pub fn merged(mut base: Value, more: Value) -> Value {
    for (name, value) in more.as_object().into_iter().flatten() {
        base[name] = value.clone();
    }
    base
}

/// The body of a request for a move, with both reasonings.
pub fn reasoned(typed: &str) -> Value {
    json!({"move": typed, "tactical_reasoning": "secret tactics", "strategic_reasoning": "secret plan"})
}

/// Marks a field that must not be there, in what [`has`] expects. A field that is expected to be null must be there.
pub const ABSENT: &str = "(absent)";

/// Asserts that `value` has at least the fields of `expected`, at any depth.
#[track_caller]
pub fn has(value: &Value, expected: Value) {
    fn holds(value: &Value, expected: &Value) -> bool {
        match (value, expected) {
            (Value::Object(found), Value::Object(fields)) => fields
                .iter()
                .all(|(name, field)| found.get(name).map_or(field == ABSENT, |found| holds(found, field))),
            (Value::Array(found), Value::Array(items)) => {
                found.len() == items.len() && found.iter().zip(items).all(|(found, item)| holds(found, item))
            }
            _ => value == expected,
        }
    }
    assert!(holds(value, &expected), "expected {expected}\nin {value}");
}

#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        sleep(Duration::from_millis(20));
    }
}

/// Writes an executable shell script, and gives its path.
pub fn script(folder: &Path, name: &str, body: &str) -> String {
    let draft = folder.join("draft");
    let path = folder.join(name);
    fs::write(&draft, format!("#!/bin/sh\n{body}\n")).expect("a script");
    // Copied by another process: a fork elsewhere in this one could hold the draft open, and it would not run.
    assert!(Command::new("cp").arg(&draft).arg(&path).status().expect("cp").success());
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).expect("a mode");
    path.display().to_string()
}

/// The final position of `pgn`, as `pgn-extract` reads it without a complaint.
pub fn read_back(pgn: &str) -> String {
    let folder = TempDir::new().expect("a temporary folder");
    let path = folder.path().join("game.pgn");
    fs::write(&path, pgn).expect("a file");
    let search = format!("{}:/usr/games", std::env::var("PATH").unwrap_or_default());
    let flags = ["--quiet", "--nofauxep", "-C", "-F", "-w200"];
    let output =
        Command::new("pgn-extract").env("PATH", search).args(flags).arg(path).output().expect("pgn-extract");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{pgn}");
    let read = String::from_utf8_lossy(&output.stdout);
    read.rsplit('"').nth(1).unwrap_or_else(|| panic!("{read}\n{pgn}")).into()
}
