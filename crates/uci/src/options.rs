//! The options that an engine declares, and whether a setting fits them.

use std::ops::RangeInclusive;

pub const CHESS960: &str = "UCI_Chess960";
/// The names of the option for the number of threads, which the protocol leaves open. The second is Toga's.
const THREADS: [&str; 2] = ["Threads", "Number of Threads"];
/// How alike, from 0 to 1, an option's name must be to a mistyped one to be suggested. Below this it would be no help.
const LEAST_LIKENESS: f64 = 0.7;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Declared {
    name: String,
    values: AllowedValues,
    default_number: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum AllowedValues {
    Range(RangeInclusive<i64>),
    OneOf(Vec<String>),
    Any,
}

impl Declared {
    /// Parses a line that begins with `option name`.
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let number = |keyword| rest.split(' ').skip_while(|&word| word != keyword).nth(1)?.parse().ok();
        let values = match (rest.split(' ').next()?, number("min"), number("max")) {
            ("spin", Some(least), Some(most)) => AllowedValues::Range(least..=most),
            ("check", ..) => AllowedValues::OneOf(vec!["true".into(), "false".into()]),
            ("combo", ..) => AllowedValues::OneOf(
                rest.split(" var ")
                    .skip(1)
                    .filter_map(|part| part.split(" default ").next())
                    .map(String::from)
                    .collect(),
            ),
            _ => AllowedValues::Any,
        };
        Some(Self { name: name.into(), values, default_number: number("default") })
    }
}

/// Checks a setting against the declared options. An error says what is wrong, in words that follow the engine's name.
/// As the protocol has it, case does not matter.
pub fn check_option(declared: &[Declared], name: &str, value: &str) -> Result<(), String> {
    let Some(Declared { name, values, .. }) = find(declared, name) else {
        return Err(format!("has no option {name:?}; {}", advice(declared, name)));
    };
    match values {
        AllowedValues::Range(range) if !value.parse().is_ok_and(|number| range.contains(&number)) => {
            Err(format!("takes {name} from {} to {}, not {value:?}", range.start(), range.end()))
        }
        AllowedValues::OneOf(choices) if !choices.iter().any(|choice| choice.eq_ignore_ascii_case(value)) => {
            Err(format!("takes {name} as {}, not {value:?}", choices.join(" or ")))
        }
        _ => Ok(()),
    }
}

/// The `setoption` command, in the engine's own spelling: Ethereal silently ignores `hash`, and Stockfish `True`.
pub(crate) fn setoption(declared: &[Declared], name: &str, value: &str) -> String {
    let option = find(declared, name);
    let choice = option.and_then(|option| match &option.values {
        AllowedValues::OneOf(choices) => choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)),
        AllowedValues::Range(_) | AllowedValues::Any => None,
    });
    let name = option.map_or(name, |option| &option.name);
    let value = choice.map_or(value, String::as_str);
    format!("setoption name {name} value {value}\n")
}

/// How many threads an engine searches with, once it has been sent `settings`.
pub(crate) fn threads(declared: &[Declared], settings: &[(String, String)]) -> usize {
    let is_threads = |name: &str| THREADS.iter().any(|known| known.eq_ignore_ascii_case(name));
    let set = settings.iter().rfind(|(name, _)| is_threads(name)).and_then(|(_, value)| value.parse().ok());
    let default = || declared.iter().find(|option| is_threads(&option.name))?.default_number?.try_into().ok();
    set.or_else(default).unwrap_or(1)
}

fn find<'a>(declared: &'a [Declared], name: &str) -> Option<&'a Declared> {
    declared.iter().find(|option| option.name.eq_ignore_ascii_case(name))
}

fn advice(declared: &[Declared], typed: &str) -> String {
    let names = declared.iter().map(|option| option.name.as_str());
    let likeness = |name: &str| strsim::jaro(&name.to_lowercase(), &typed.to_lowercase());
    match names.clone().max_by(|one, other| likeness(one).total_cmp(&likeness(other))) {
        Some(nearest) if likeness(nearest) >= LEAST_LIKENESS => format!("did you mean {nearest:?}?"),
        _ => format!("it has {}", names.collect::<Vec<_>>().join(", ")),
    }
}
