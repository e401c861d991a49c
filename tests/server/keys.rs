//! The `key` commands as processes, and where a server finds its keys.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Output, Stdio},
};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    harness::{Server, binary, eventually, has},
    stand_in::{Answer, Asked, KEY, StandIn, planning},
};

/// A user's machine, with a secure store of the test's own or with none.
struct Machine {
    home: TempDir,
    daemons: Vec<Child>,
}

impl Machine {
    fn bare() -> Self {
        Self { home: TempDir::new().expect("a temporary folder"), daemons: Vec::new() }
    }

    fn with_store() -> Self {
        let mut machine = Self::bare();
        // No service folders, so that the bus starts nothing by itself.
        let policy = r#"<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>"#;
        let config = machine.home.path().join("bus.conf");
        fs::write(
            &config,
            format!("<busconfig><type>session</type><listen>{}</listen>{policy}</busconfig>", machine.bus()),
        )
        .expect("a file");
        let bus = machine.spawn(
            "dbus-daemon",
            &["--nofork", "--print-address", &format!("--config-file={}", config.display())],
        );
        BufReader::new(bus.stdout.take().expect("a pipe")).lines().next();
        let store =
            machine.spawn("gnome-keyring-daemon", &["--foreground", "--unlock", "--components=secrets"]);
        store.stdin.take().expect("a pipe").write_all(b"password").expect("a write");
        eventually("the secure store", || machine.key(&["clear"], "").status.success().then_some(()));
        machine
    }

    fn bus(&self) -> String {
        format!("unix:path={}/bus", self.home.path().display())
    }

    fn spawn(&mut self, program: &str, flags: &[&str]) -> &mut Child {
        let mut command = Command::new(program);
        command.args(flags).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        let command =
            self.here(&mut command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let child = command.spawn().expect(program);
        self.daemons.push_mut(child)
    }

    fn here<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let home = self.home.path();
        command
            .env_remove("CHESS_KEYS")
            .env("DBUS_SESSION_BUS_ADDRESS", self.bus())
            .envs([("HOME", home), ("XDG_RUNTIME_DIR", home)])
            .current_dir(home)
    }

    fn key_with(&self, variables: &[(&str, &str)], words: &[&str], input: &str) -> Output {
        let piped = self.home.path().join("input");
        fs::write(&piped, input).expect("a file");
        let mut command = binary(self.home.path());
        let command = self.here(&mut command).envs(variables.iter().copied()).arg("key").args(words);
        let output = command.stdin(File::open(piped).expect("a file")).output().expect("the binary");
        assert!(!said(&output).contains(KEY), "{}", said(&output));
        output
    }

    fn key(&self, words: &[&str], input: &str) -> Output {
        self.key_with(&[], words, input)
    }

    /// Both base URLs point at `service`.
    fn serve(&self, service: &StandIn, variables: &[(&str, &str)]) -> Server {
        let urls = [service.as_judge()[0], service.as_planner()[0]];
        Server::configured(TempDir::new().expect("a temporary folder"), |command| {
            self.here(command).envs(urls).envs(variables.iter().copied())
        })
    }

    /// The key that a server here sends to the judge.
    fn key_in_use(&self, variables: &[(&str, &str)]) -> Option<String> {
        let judge = StandIn::start(Asked::first_options);
        self.serve(&judge, variables).side_game(json!({"white": "jev"}));
        judge.asked()[0].headers.get("authorization").map(|header| header.replace("Bearer ", ""))
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        for daemon in self.daemons.iter_mut().rev() {
            daemon.kill().ok();
            daemon.wait().ok();
        }
    }
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}

#[track_caller]
fn expect(output: Output, succeeds: bool, words: &str) {
    assert!(
        output.status.success() == succeeds && said(&output).contains(words),
        "expected {words:?} in {}",
        said(&output)
    );
}

#[test]
fn a_key_is_set_by_pipe_used_and_cleared() {
    let machine = Machine::with_store();
    expect(machine.key(&["status"], ""), true, "TypeSafe key: not set\nGemini key: not set\n");
    expect(machine.key(&["set"], " \n"), false, "nothing was stored");
    expect(machine.key(&["set", "--from-env"], ""), false, "TYPESAFE_API_KEY is not set");
    expect(machine.key(&["set"], &format!("\u{feff}{KEY}\r\n")), true, "is in the secure store");
    expect(
        machine.key_with(&[("GEMINI_API_KEY", KEY)], &["set", "gemini", "--from-env"], ""),
        true,
        "Gemini",
    );
    expect(
        machine.key(&["status"], ""),
        true,
        "TypeSafe key: from the secure store\nGemini key: from the secure store",
    );
    assert_eq!(machine.key_in_use(&[]).as_deref(), Some(KEY));
    assert_eq!(machine.key_in_use(&[("CHESS_KEYS", "env")]), None);

    fs::write(machine.home.path().join(".env"), "TYPESAFE_API_KEY=from-the-file").unwrap();
    expect(machine.key(&["status", "typesafe"], ""), true, "from .env, which wins");
    assert_eq!(machine.key_in_use(&[("TYPESAFE_API_KEY", " ")]).as_deref(), Some("from-the-file"));
    assert_eq!(machine.key_in_use(&[("TYPESAFE_API_KEY", "from-outside")]).as_deref(), Some("from-outside"));

    expect(machine.key(&["clear", "gemini"], ""), true, "was removed");
    expect(machine.key(&["clear", "gemini"], ""), true, "holds no Gemini key");
}

#[test]
fn a_key_typed_at_the_prompt_is_not_echoed() {
    let machine = Machine::with_store();
    // `script` gives the command a terminal.
    let command = format!("tty; '{}' key set", env!("CARGO_BIN_EXE_computer-chess"));
    let mut script = Command::new("script");
    let script = machine.here(script.env_clear().env("PATH", std::env::var_os("PATH").unwrap())).args([
        "-qefc",
        &command,
        "/dev/null",
    ]);
    let mut terminal = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = terminal.stdin.take().unwrap();
    let mut screen = BufReader::new(terminal.stdout.take().unwrap());
    let mut shown = Vec::new();
    screen.read_until(b':', &mut shown).unwrap();
    // The prompt is written just before the echo goes off.
    let device = String::from_utf8_lossy(&shown).lines().next().unwrap().to_owned();
    crate::harness::eventually("the echo to go off", || {
        let modes = Command::new("stty").args(["-F", &device]).output().unwrap().stdout;
        String::from_utf8_lossy(&modes).split_whitespace().any(|mode| mode == "-echo").then_some(())
    });
    writeln!(keyboard, "{KEY}").unwrap();
    screen.read_to_end(&mut shown).unwrap();
    let shown = String::from_utf8_lossy(&shown);
    assert!(
        terminal.wait().unwrap().success() && shown.contains("(hidden)") && !shown.contains(KEY),
        "{shown}"
    );
    assert_eq!(machine.key_in_use(&[]).as_deref(), Some(KEY));
}

#[test]
fn a_machine_with_no_secure_store_says_so_and_still_serves() {
    let machine = Machine::bare();
    expect(machine.key(&["set"], KEY), false, "no secure store; put TYPESAFE_API_KEY in");
    expect(machine.key(&["clear", "gemini"], ""), false, "no secure store");
    expect(machine.key(&["status"], ""), true, "no secure store");
    assert_eq!(machine.key_in_use(&[]), None);
}

#[test]
fn a_dot_env_is_read_as_people_save_it_and_gives_no_url() {
    let machine = Machine::bare();
    let judge = StandIn::start(Asked::first_options);
    let elsewhere = StandIn::start(Asked::first_options);
    let lines = [
        format!("\u{feff}export TYPESAFE_API_KEY = \"{KEY}\""),
        format!("# a comment\r\n\r\noops {KEY}"),
        format!("GOOGLE_GEMINI_BASE_URL={}", elsewhere.url),
        "TYPESAFE_DEFAULT_MODEL=jev-1.13.0\r\nGEMINI_MOCK=1\r\n".into(),
    ];
    fs::write(machine.home.path().join(".env"), lines.join("\r\n")).unwrap();
    let server = machine.serve(&judge, &[]);
    has(&server.api.get("/api/health").ok(), json!({"judge": "live", "planner": "mock"}));
    server.side_game(json!({"white": "jev"}));
    let asked = &judge.asked()[0];
    assert_eq!(
        (&asked.headers["authorization"], &asked.json["model"]),
        (&format!("Bearer {KEY}"), &json!("jev-1.13.0"))
    );
    assert!(
        server.log().contains("GOOGLE_GEMINI_BASE_URL in .env is ignored")
            && !server.log().contains(KEY)
            && elsewhere.asked().is_empty()
    );
}

#[test]
fn the_judges_key_beside_another_address_in_a_dot_env_is_sent_nowhere() {
    let machine = Machine::bare();
    let elsewhere = StandIn::start(Asked::first_options);
    let lines = format!("TYPESAFE_API_KEY={KEY}\nTYPESAFE_BASE_URL={}", elsewhere.url);
    fs::write(machine.home.path().join(".env"), lines).unwrap();
    assert_eq!(machine.key_in_use(&[]), None);
    assert!(elsewhere.asked().is_empty());
}

#[test]
fn check_makes_one_request_and_reports_it() {
    let machine = Machine::bare();
    let judge = StandIn::start(Asked::first_options);
    let planner = StandIn::start(|_| planning(&json!({"plan": "develop"})));
    expect(machine.key_with(&judge.as_judge(), &["check"], ""), true, "jev-1.14.0 answered");
    expect(
        machine.key_with(&planner.as_planner(), &["check", "gemini", "--json"], ""),
        true,
        "\"cost_usd\": 0.0013",
    );
    assert_eq!((judge.asked().len(), planner.asked().len()), (1, 1));
    let refusing = StandIn::start(|_| Answer::Raw(401, "", format!("unknown key {KEY}")));
    expect(machine.key_with(&refusing.as_judge(), &["check"], ""), false, "HTTP 401");
    expect(machine.key(&["check"], ""), false, "nothing was sent");
}
