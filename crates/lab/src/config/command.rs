//! A run as the command that plays it, for a reader to repeat.

use game::PlayerSpec;
use lab_wire::{ExtentTerms, Input, RunKind, ScheduleTerms, SprtTerms, Terms};
use players::{needs_the_operator, public_options, shown};
use serde_json::Value;

use super::{RunConfig, Shard};

impl RunConfig {
    /// The command line that plays this run. It shows no path and no secret, so a player that has either goes by its
    /// name, with its other options.
    pub(crate) fn command(&self) -> String {
        let verb = if self.kind == RunKind::Rating { "rate" } else { self.kind.as_str() };
        let mut words: Vec<_> = ["computer-chess", verb].map(String::from).into();
        words.extend(self.players.iter().map(as_typed));
        words.extend(self.flags());
        if let ([Some(level)], None) = (self.known_levels.as_slice(), self.terms.extent.start) {
            words.extend(["--start".into(), level.to_string()]);
        }
        if self.book.is_some() {
            words.extend(["--book".into(), "FILE".into()]);
        }
        if self.shard != Shard::WHOLE {
            words.extend(["--shard".into(), self.shard.as_typed()]);
        }
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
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

    fn flags(&self) -> Vec<String> {
        let given = self.terms.fields();
        let mut words = Vec::new();
        for term in Terms::declared(self.kind) {
            let Some(whole) = given.get(term.name) else { continue };
            for leaf in term.leaves() {
                let value = if matches!(term.input, Input::Parts(_)) { &whole[leaf.name] } else { whole };
                if !value.is_null() {
                    words.push(format!("--{}", leaf.flag()));
                    words.extend(self.flag_value(leaf.name, value));
                }
            }
        }
        words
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

fn as_typed(spec: &PlayerSpec) -> String {
    match spec.name() {
        Some(name) if needs_the_operator(spec) => {
            let options = public_options(spec).map(|(key, value)| format!(",{key}={value}"));
            [name.to_string()].into_iter().chain(options).collect()
        }
        Some(name) => shown(spec).with("name", name).to_string(),
        None => shown(spec).to_string(),
    }
}
