//! A player as it is typed: `KIND:ARGUMENT,KEY=VALUE`. What the parts mean is the business of the kind.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Name, excerpt};

const LONGEST: usize = 2000;
const NAME: &str = "name";

/// A parsed spec. It keeps its text as typed, since a run is found again by that text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PlayerSpec(Arc<Parts>);

#[derive(Debug, PartialEq, Eq)]
struct Parts {
    text: String,
    kind: String,
    argument: String,
    options: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the player {spec:?} cannot be used: {fault}")]
pub struct SpecError {
    spec: String,
    fault: String,
}

/// A change to some parts of a spec.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Amendment {
    pub argument: Option<String>,
    /// The keys of options to take away.
    pub dropped: Vec<String>,
    /// The options to add. They replace any with the same keys.
    pub options: Vec<(String, String)>,
}

impl PlayerSpec {
    /// Builds a spec from its parts. An empty `argument` is left out of the text.
    pub fn new(kind: &str, argument: &str, options: Vec<(String, String)>) -> Self {
        let mut text = if argument.is_empty() { kind.to_owned() } else { format!("{kind}:{argument}") };
        for (key, value) in &options {
            text = format!("{text},{key}={value}");
        }
        Self(Arc::new(Parts { text, kind: kind.into(), argument: argument.into(), options }))
    }

    /// The kind of player, in lower case.
    pub fn kind(&self) -> &str {
        &self.0.kind
    }

    pub fn argument(&self) -> &str {
        &self.0.argument
    }

    pub fn options(&self) -> &[(String, String)] {
        &self.0.options
    }

    /// All options but `name`, which every kind takes and none reads.
    pub fn settings(&self) -> impl Iterator<Item = &(String, String)> {
        self.options().iter().filter(|(key, _)| !key.eq_ignore_ascii_case(NAME))
    }

    /// The value of the option `key`, in any letter case. If it is given several times, the last counts.
    pub fn option(&self, key: &str) -> Option<&str> {
        self.options()
            .iter()
            .rfind(|(known, _)| known.eq_ignore_ascii_case(key))
            .map(|(_, value)| value.as_str())
    }

    pub fn name(&self) -> Option<Name> {
        Name::new(self.option(NAME)?)
    }

    pub fn with(&self, key: &str, value: impl ToString) -> Self {
        self.amended(&Amendment { options: vec![(key.into(), value.to_string())], ..Amendment::default() })
    }

    pub fn amended(&self, Amendment { argument, dropped, options }: &Amendment) -> Self {
        let gone = || dropped.iter().chain(options.iter().map(|(key, _)| key));
        let kept =
            self.options().iter().filter(|(key, _)| !gone().any(|gone| gone.eq_ignore_ascii_case(key)));
        Self::new(
            self.kind(),
            argument.as_deref().unwrap_or(self.argument()),
            kept.chain(options).cloned().collect(),
        )
    }

    pub fn error(&self, fault: impl fmt::Display) -> SpecError {
        SpecError::new(&self.0.text, fault)
    }
}

impl SpecError {
    /// The error quotes `typed` without its options, since one may hold a secret.
    fn new(typed: &str, fault: impl fmt::Display) -> Self {
        Self { spec: excerpt(&typed[..options_begin(typed)]), fault: fault.to_string() }
    }

    /// The same error, but quoting `typed`, from which the faulty spec was derived.
    pub fn about(self, typed: &PlayerSpec) -> Self {
        typed.error(self.fault)
    }
}

/// The index at which the options begin. A path may hold commas, so it is the first comma that has a `=` after it.
fn options_begin(text: &str) -> usize {
    let begins_option = |&at: &usize| text[at + 1..].split(',').next().is_some_and(|part| part.contains('='));
    text.match_indices(',').map(|(at, _)| at).find(begins_option).unwrap_or(text.len())
}

/// Whether `value` has unclosed brackets and belongs to a `param.` option. Such a value is JSON, so a comma within
/// its brackets does not end it.
fn is_open_json(key: &str, value: &str) -> bool {
    let is_param = key.to_ascii_lowercase().starts_with("param.");
    is_param && value.matches(['{', '[']).count() > value.matches(['}', ']']).count()
}

impl FromStr for PlayerSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let text = text.trim();
        let error = |fault| SpecError::new(text, fault);
        if text.len() > LONGEST || text.contains(char::is_control) {
            return Err(error(format!("it must be one line of at most {LONGEST} bytes")));
        }

        let end = options_begin(text);
        let mut options: Vec<(String, String)> = Vec::new();
        for part in text[end..].split(',').filter(|part| !part.trim().is_empty()) {
            if let Some((_, json)) = options.last_mut().filter(|(key, value)| is_open_json(key, value)) {
                json.extend([",", part]);
                continue;
            }
            let Some((key, value)) = part.split_once('=') else {
                let before = options.last().map_or("", |(key, _)| key);
                return Err(error(format!("what follows {:?} is not KEY=VALUE", excerpt(before))));
            };
            options.push((key.trim().into(), value.trim().into()));
        }

        let head = text[..end].trim_end_matches([',', ' ']);
        let (kind, argument) = head.split_once(':').unwrap_or((head, ""));
        Ok(Self(Arc::new(Parts {
            text: text.into(),
            kind: kind.trim().to_ascii_lowercase(),
            argument: argument.trim().into(),
            options,
        })))
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.text)
    }
}

impl TryFrom<String> for PlayerSpec {
    type Error = SpecError;

    fn try_from(text: String) -> Result<Self, SpecError> {
        text.parse()
    }
}

impl From<PlayerSpec> for String {
    fn from(spec: PlayerSpec) -> Self {
        spec.to_string()
    }
}
