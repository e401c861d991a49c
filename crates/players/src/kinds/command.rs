//! `cmd:PATH`: any program. For each try it is run once, reads a model's question, and prints its reply.

use std::{
    env,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use child::{Limits, Outcome};
use futures::{FutureExt, future::BoxFuture};
use game::{Log, PlayerSpec, SpecError, Usage, shortened};
use models::chat::{Answer, Finish, Message, Prompt};
use shakmaty::Color;
use tempfile::TempDir;
use uci::Program;
use wire::{ArgumentInfo, KindInfo, OptionInfo};

use crate::{
    Choice, Cost, DrawAnswer, Expense, Failure, Fault, Meter, Player, PlayerKind, Preview, Ready, Registry,
    Resources, Turn, Version,
    asking::{self, PROMPT, PROMPT_FILE, Questioner},
    hash, label, options, own_search,
    program::{self, ARG, DIR},
};

const TIMEOUT: OptionInfo =
    OptionInfo::new("timeout", "Seconds after which a try counts as a failure of the program").incidental();
/// As long as a model's service may be silent.
const USUAL_TIMEOUT: Duration = Duration::from_secs(1800);
const LIMITS: Limits = Limits { stdout: 1 << 20, stderr: 16 << 20 };
/// In bytes: how much of its stderr a failure quotes.
const QUOTED_STDERR: usize = 1000;
/// With the server's token, a player could stop its own run.
const WITHHELD_VARIABLE: &str = "CHESS_ACCESS_TOKEN";

pub struct Command;

#[derive(Clone)]
struct Script {
    /// For messages, which anyone may read.
    label: String,
    program: Program,
    timeout: Duration,
    questioner: Questioner,
    resources: Arc<Resources>,
}

impl PlayerKind for Command {
    fn describe(&self) -> KindInfo {
        KindInfo {
            id: "cmd",
            label: "Any program, asked as a model is",
            argument: Some(ArgumentInfo { name: "PATH", examples: Vec::new(), is_path: true }),
            options: vec![ARG, DIR, PROMPT, PROMPT_FILE, TIMEOUT],
            gives_scores: false,
        }
    }

    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError> {
        let timeout = options::number(spec, TIMEOUT.id, 0.1, 86_400.0)?;
        Ok(Arc::new(Script {
            label: label(spec),
            program: program::of(spec)?,
            timeout: timeout.map_or(USUAL_TIMEOUT, Duration::from_secs_f64),
            questioner: Questioner::of(spec, &registry.resources)?,
            resources: registry.resources.clone(),
        }))
    }

    fn typed_in(&self, spec: PlayerSpec, folder: &Path) -> PlayerSpec {
        let mut spec = Questioner::typed_in(spec, folder);
        if let Some(dir) = options::text(&spec, DIR.id) {
            spec = spec.with(DIR.id, folder.join(dir).display());
        }
        match program::of(&spec).ok().and_then(|typed| program::locate(&typed, folder).ok()) {
            Some(found) => {
                PlayerSpec::new(spec.kind(), &found.path.to_string_lossy(), spec.options().to_vec())
            }
            None => spec,
        }
    }
}

impl Player for Script {
    fn check(&self) -> Result<(), Fault> {
        self.locate().map(drop)
    }

    /// The program is not started, since that may cost money.
    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>> {
        async move {
            let program = self.locate()?;
            let mut hashes = Vec::new();
            for file in [program.path.clone()].into_iter().chain(scripts_of(&program)) {
                hashes.push(hash::of_file(file).await.map_err(|error| self.failure(error))?);
            }
            Ok(Version::Described(format!("sha256 {}, {}", hashes.join(" and "), self.questioner.version())))
        }
        .boxed()
    }

    fn cost(&self) -> Cost {
        Cost::Unknown
    }

    fn preview(&self, log: &Log) -> Option<Preview> {
        Some(Preview::unpriced(self.questioner.question(log).ok()?))
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        async move {
            let program = self.locate()?;
            let prompt = self.questioner.prompt(&turn)?;
            let script = Self { program, ..self.clone() };
            Ok(Ready::new(move |meter| script.choose(turn, prompt, meter)))
        }
        .boxed()
    }

    fn answer_draw(&self, turn: Turn, color: Color, _: Meter) -> BoxFuture<'_, Result<DrawAnswer, Fault>> {
        own_search::answer_draw(&self.resources, turn, color).boxed()
    }
}

impl Script {
    fn locate(&self) -> Result<Program, Fault> {
        program::locate(&self.program, Path::new("."))
            .map_err(|fault| Fault::Infrastructure(format!("{} {fault}", self.label)))
    }

    async fn choose(self, turn: Turn, prompt: Prompt, meter: Meter) -> Choice {
        // Whoever gives a deadline has said how long a move may take, so it takes the place of the timeout.
        let deadline = asking::time_left(&turn);
        let began = Instant::now();
        let outcome = self.run(&as_one_text(&prompt), deadline.unwrap_or(self.timeout)).await?;
        let took = began.elapsed();

        let finish = match self.finish_of(&outcome, deadline.is_some()) {
            Ok(finish) => finish,
            Err(fault) => {
                let lost = Usage { lost_requests: 1, cost_usd: None, ..Usage::default() };
                meter.record(Expense::Usage(lost)).await?;
                return Err(fault);
            }
        };
        let answer = Answer { finish, ..Answer::unpriced(without_secrets(&outcome.stdout)) };
        let (expense, verdict) = self.questioner.judge(&turn, prompt.latest(), answer, took);
        meter.record(expense).await?;
        verdict.into_choice()
    }

    async fn run(&self, input: &str, patience: Duration) -> Result<Outcome, Fault> {
        let empty_folder = TempDir::with_prefix("computer-chess-").map_err(|error| self.failure(error))?;
        let mut command = tokio::process::Command::new(&self.program.path);
        command.args(&self.program.args);
        command.current_dir(self.program.dir.as_deref().unwrap_or(empty_folder.path()));
        command.env_remove(WITHHELD_VARIABLE).env_remove("PWD").env_remove("OLDPWD");
        Ok(child::run_once(command, input.as_bytes(), LIMITS, patience).await)
    }

    /// Only a flood and a missed deadline are known to be the player's own doing.
    fn finish_of(&self, outcome: &Outcome, has_deadline: bool) -> Result<Finish, Fault> {
        let stderr = quoted(&outcome.stderr);
        match &outcome.status {
            Ok(status) if status.success() => Ok(Finish::Whole),
            Ok(status) => Err(self.failure(format!("{status}{stderr}{}", self.advice()))),
            Err(child::Error::StdoutFlood) => Ok(Finish::CutOff),
            Err(child::Error::TimedOut) if has_deadline => Err(Fault::missed_deadline()),
            // Trying again would only wait as long once more.
            Err(child::Error::TimedOut) => Err(Fault::Service(Failure::Lasting(format!(
                "{} did not exit within its timeout of {} s{stderr}",
                self.label,
                self.timeout.as_secs_f64()
            )))),
            // The file itself was there a moment ago.
            Err(child::Error::Io(error)) if error.kind() == ErrorKind::NotFound => {
                Err(self.failure("the interpreter in its #! line was not found; check that line, and that it has Unix line ends"))
            }
            Err(error) => Err(self.failure(format!("{error}{stderr}"))),
        }
    }

    /// The likeliest cause of a failure, where an argument names a file that the program cannot see.
    fn advice(&self) -> &'static str {
        let is_out_of_sight = |arg: &String| Path::new(arg).is_relative() && Path::new(arg).is_file();
        if self.program.dir.is_none() && self.program.args.iter().any(is_out_of_sight) {
            "; it runs in an empty folder, so give a file's full path, or add dir=."
        } else {
            ""
        }
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::Infrastructure(format!("{} failed: {cause}", self.label))
    }
}

/// The arguments that name a script, which is the player as much as its interpreter is. Other files may be logs.
fn scripts_of(program: &Program) -> impl Iterator<Item = PathBuf> {
    const EXTENSIONS: [&str; 12] =
        ["py", "sh", "js", "mjs", "ts", "rb", "pl", "lua", "jl", "r", "php", "jar"];
    let is_script = |file: &PathBuf| {
        file.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let files = program.args.iter().map(|arg| program.dir.clone().unwrap_or_default().join(arg));
    files.filter(is_script).filter(|file| file.is_file())
}

/// The program remembers nothing, so a later try is told all that has been said in the turn.
fn as_one_text(prompt: &Prompt) -> String {
    let paragraph = |message: &Message| match message {
        Message::User(text) => text.clone(),
        Message::Model(reply) => format!("You answered:\n{}", reply.trim()),
    };
    prompt.messages.iter().map(paragraph).collect::<Vec<_>>().join("\n\n")
}

/// The end of a failure's message: the program's stderr, on one line.
fn quoted(stderr: &[u8]) -> String {
    let text = shortened(&without_secrets(stderr), QUOTED_STDERR).replace(char::is_control, " ");
    match text.trim() {
        "" => String::new(),
        text => format!("; its stderr: {text}"),
    }
}

/// What a program has printed, without colours. It inherits the operator's keys, and this text is stored and published.
fn without_secrets(printed: &[u8]) -> String {
    const SECRET_NAMES: [&str; 4] = ["KEY", "TOKEN", "SECRET", "PASSWORD"];
    const SHORTEST_SECRET: usize = 8;
    let mut text = console::strip_ansi_codes(&String::from_utf8_lossy(printed)).into_owned();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy().to_ascii_uppercase();
        let value = value.to_string_lossy();
        let secret = value.trim();
        if secret.len() >= SHORTEST_SECRET && SECRET_NAMES.iter().any(|word| name.contains(word)) {
            text = text.replace(secret, "[key]");
        }
    }
    text
}
