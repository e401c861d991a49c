//! A run as the command that plays it, for a reader to repeat.

use game::{PlayerSpec, SeatKind};
use lab_wire::{ExtentTerms, Input, RunKind, ScheduleTerms, SprtTerms, Terms};
use players::{needs_the_operator, public_options, shown};
use serde_json::Value;

use super::{RunConfig, Shard};

/// A flag's name, and its value unless it is a switch.
type Flag = (String, Option<String>);

/// Whom a command is written for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Typist {
    /// The operator, whose `players.toml` knows the path or the address behind a name.
    Operator,
    /// A stranger, to whom such a name means nothing, or another player.
    Reader,
}

impl RunConfig {
    /// The command line that plays this run. It shows no path and no secret.
    pub(crate) fn command(&self, typist: Typist) -> String {
        self.command_with(typist, &[])
    }

    /// The same with further `switches`. A run of a Python function gets its call in place of a command line.
    pub(crate) fn command_with(&self, typist: Typist, switches: &[&str]) -> String {
        let verb = if self.kind == RunKind::Rating { "rate" } else { self.kind.as_str() };
        let mut flags = self.flags();
        flags.extend(switches.iter().map(|&switch| (switch.into(), None)));
        if self.has_function() {
            return python_call(verb, &self.players, flags, typist);
        }

        let mut words: Vec<_> = ["computer-chess", verb].map(String::from).into();
        words.extend(self.players.iter().map(|spec| as_typed(spec, typist)));
        for (flag, value) in flags {
            words.push(format!("--{flag}"));
            words.extend(value);
        }
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    /// The flags that stand for more than the run's terms.
    fn other_flags(&self) -> Vec<Flag> {
        let mut flags = Vec::new();
        if let ([Some(level)], None) = (self.known_levels.as_slice(), self.terms.extent.start) {
            flags.push(("start".into(), Some(level.to_string())));
        }
        if self.book.is_some() {
            flags.push(("book".into(), Some("FILE".into())));
        }
        if self.shard != Shard::WHOLE {
            flags.push(("shard".into(), Some(self.shard.as_typed())));
        }
        flags
    }

    /// The config for a rating of one of the run's players, in the same games and with the same task.
    pub(crate) fn rating_of(&self, player: usize) -> Self {
        let terms = Terms {
            schedule: ScheduleTerms::default(),
            extent: ExtentTerms::default(),
            ..self.terms.clone()
        };
        Self {
            kind: RunKind::Rating,
            players: vec![self.players[player].clone()],
            terms,
            shard: Shard::WHOLE,
            known_levels: Vec::new(),
            ..self.clone()
        }
    }

    fn flags(&self) -> Vec<Flag> {
        let given = self.terms.fields();
        let mut flags = Vec::new();
        for term in Terms::declared(self.kind) {
            let Some(whole) = given.get(term.name) else { continue };
            for leaf in term.leaves() {
                let value = if matches!(term.input, Input::Parts(_)) { &whole[leaf.name] } else { whole };
                if !value.is_null() {
                    flags.push((leaf.flag(), self.flag_value(leaf.name, value)));
                }
            }
        }
        flags.extend(self.other_flags());
        flags
    }

    /// The word that follows a term's flag, or `None` for a switch, which takes no value.
    fn flag_value(&self, term: &str, value: &Value) -> Option<String> {
        let test = |SprtTerms { elo0, elo1, alpha, beta, model }| {
            format!("{elo0},{elo1},alpha={alpha},beta={beta},model={model}")
        };
        match (term, value) {
            ("clock", _) => self.terms.task.clock.map(|clock| clock.to_string()),
            ("sprt", _) => self.terms.extent.sprt.map(test),
            (_, Value::Bool(_)) => None,
            (_, Value::String(word)) => Some(word.clone()),
            (_, number) => Some(number.to_string()),
        }
    }
}

fn as_typed(spec: &PlayerSpec, typist: Typist) -> String {
    match spec.name() {
        Some(name) if typist == Typist::Operator && needs_the_operator(spec) => {
            let options = public_options(spec).map(|(key, value)| format!(",{key}={value}"));
            [name.to_string()].into_iter().chain(options).collect()
        }
        Some(name) => shown(spec).with("name", name).to_string(),
        None => shown(spec).to_string(),
    }
}

/// A string in JSON is also one in Python.
fn python_call(verb: &str, players: &[PlayerSpec], flags: Vec<Flag>, typist: Typist) -> String {
    let quoted = |text: &str| Value::from(text).to_string();
    let mut arguments = Vec::new();
    let mut keywords = Vec::new();
    for (spec, keyword) in players.iter().zip(["name", "name_b"]) {
        if spec.seat_kind() == SeatKind::FUNCTION {
            arguments.push("FUNCTION".into());
            keywords.push(format!("{keyword}={}", quoted(spec.option("name").unwrap_or_default())));
        } else {
            arguments.push(quoted(&as_typed(spec, typist)));
        }
    }
    if players.iter().any(|spec| spec.seat_kind() == SeatKind::FUNCTION && spec.continues_pgn()) {
        keywords.push("prompt=\"pgn\"".into());
    }
    for (flag, value) in flags {
        let literal = match value {
            None => "True".into(),
            Some(number) if number.parse::<u64>().is_ok() => number,
            Some(text) => quoted(&text),
        };
        keywords.push(format!("{}={literal}", flag.replace('-', "_")));
    }
    format!("computer_chess.{verb}({})", [arguments, keywords].concat().join(", "))
}
