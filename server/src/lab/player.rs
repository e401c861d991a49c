//! A player of a match, as it is typed: `stockfish:20,depth=8`.

use std::{path::Path, str::FromStr, time::Duration};

use app::{
    game::{Engine, Level, Name, Rung, Seat, SeatKind, excerpt},
    wire::{JudgeSettings, Read, SearchSettings, Weights, read, within},
};
use jev::{Pipeline, Signal, Strategy};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use uci::Program;
use utoipa::ToSchema;

const KINDS: &str = "stockfish:LEVEL, gnuchess:LEVEL, jev:PRESET, sparring:RUNG, uci:PATH or agent";
const LONGEST: usize = 2000;
/// How the ladder is written where it stands as an opponent.
const LADDER: &str = "ladder";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Player {
    typed: String,
    name: Option<Name>,
    pub kind: Kind,
    pub effort: Effort,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Engine(Engine, Level),
    Jev(Box<Strategy>),
    Sparring(Rung),
    Uci {
        program: Program,
        options: Vec<(String, String)>,
    },
    Agent,
    /// Whichever rung is nearest to the other player.
    Ladder,
}

/// Limits on each search. Any of them takes the place of a level's own depth and time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Effort {
    /// Engines and Jev search this many plies, 1 to 64.
    #[serde(deserialize_with = "within::<_, _, 1, 64>")]
    pub depth: Option<u8>,
    /// Stockfish searches this many nodes.
    #[serde(deserialize_with = "within::<_, _, 1, 1_000_000_000>")]
    pub nodes: Option<u64>,
    /// Engines and Jev search this long, up to 60000.
    #[serde(deserialize_with = "within::<_, _, 1, 60_000>")]
    pub movetime_ms: Option<u64>,
}

impl Effort {
    pub fn movetime(self) -> Option<Duration> {
        self.movetime_ms.map(Duration::from_millis)
    }

    /// A player's own limits stand whole.
    pub fn or(self, shared: Self) -> Self {
        if self == Self::default() { shared } else { self }
    }
}

impl Player {
    pub fn ladder() -> Self {
        Self { typed: LADDER.into(), name: None, kind: Kind::Ladder, effort: Effort::default() }
    }

    /// The same player with more options, which win over those that it has.
    pub fn with(&self, options: &str) -> Result<Self, String> {
        format!("{},{options}", self.typed).parse()
    }

    pub fn label(&self) -> String {
        match (&self.name, &self.kind) {
            (Some(name), _) => name.to_string(),
            (None, Kind::Uci { program, .. }) => {
                format!("uci:{}", program.path.file_name().unwrap_or_default().to_string_lossy())
            }
            (None, _) => self.typed.clone(),
        }
    }

    pub fn is_agent(&self) -> bool {
        matches!(self.kind, Kind::Agent)
    }

    pub fn has_judge(&self) -> bool {
        matches!(&self.kind, Kind::Jev(strategy) if strategy.pipeline() != Pipeline::CodeOnly)
    }

    /// `rung` is where the ladder stands.
    pub fn seat(&self, shared: Effort, rung: Rung) -> Seat {
        match &self.kind {
            &Kind::Engine(engine, level) => Seat { engine, level, ..Seat::new(SeatKind::Engine) },
            Kind::Jev(strategy) => {
                let (mut strategy, effort) = (**strategy, self.effort.or(shared));
                strategy.search.depth = effort.depth;
                strategy.search.budget = strategy.search.budget.or(effort.movetime());
                Seat { strategy, ..Seat::new(SeatKind::Jev) }
            }
            &Kind::Sparring(rung) => Seat { rung, ..Seat::new(SeatKind::Sparring) },
            Kind::Ladder => Seat { rung, ..Seat::new(SeatKind::Sparring) },
            Kind::Uci { .. } => Seat::new(SeatKind::Uci),
            Kind::Agent => Seat::new(SeatKind::ApiUser),
        }
    }

    fn read(typed: &str) -> Result<Self, String> {
        if typed.len() > LONGEST || typed.contains(char::is_control) {
            return Err(format!("it must be one line of at most {LONGEST} bytes"));
        }
        let (head, mut options) = Options::split(typed)?;
        let (word, argument) =
            head.split_once(':').map_or((head, ""), |(word, rest)| (word.trim(), rest.trim()));
        let name = options.take(|key| key == "name").pop().and_then(|(_, name)| Name::new(name));
        let kind = match (word.to_ascii_lowercase().as_str(), argument) {
            ("agent", "") => Kind::Agent,
            (LADDER, "") => Kind::Ladder,
            ("sparring", rung) => Kind::Sparring(number("its rung", rung)?),
            ("jev", preset) => Kind::Jev(strategy(preset, &mut options)?.into()),
            ("uci", path) if !path.is_empty() => uci(path, &mut options),
            (engine, level) => {
                let engine = engine.parse().map_err(|_| format!("a player is {KINDS}"))?;
                Kind::Engine(
                    engine,
                    if level.is_empty() { Level::DEFAULT } else { number("its level", level)? },
                )
            }
        };
        let searches = matches!(kind, Kind::Engine(..) | Kind::Jev(_) | Kind::Uci { .. });
        let effort = options.read(|key| searches && ["depth", "nodes", "movetime_ms"].contains(&key))?;
        match options.0.first() {
            Some((key, _)) => Err(format!("{word} has no option {:?}", excerpt(key))),
            None => Ok(Self { typed: typed.into(), name, kind, effort }),
        }
    }
}

fn number<T: DeserializeOwned>(what: &str, text: &str) -> Result<T, String> {
    serde_json::from_value(text.into()).map_err(|error| format!("{what} {error}"))
}

fn strategy(preset: &str, options: &mut Options) -> Result<Strategy, String> {
    let switches = ["search_hints", "capture_evidence", "audit_signals", "min_confidence"];
    Ok(Strategy {
        preset: if preset.is_empty() {
            Default::default()
        } else {
            preset.parse().map_err(|error| format!("{error}"))?
        },
        weights: options.read::<Weights>(|key| key.parse::<Signal>().is_ok())?.into(),
        search: options.read::<SearchSettings>(|key| ["budget_ms", "band"].contains(&key))?.into(),
        judge: options.read::<JudgeSettings>(|key| switches.contains(&key))?.into(),
    })
}

fn uci(path: &str, options: &mut Options) -> Kind {
    const OPTION: &str = "option.";
    let args = options.take(|key| key == "arg").into_iter().map(|(_, arg)| arg.into()).collect();
    let named = options.take(|key| key.starts_with(OPTION)).into_iter();
    Kind::Uci {
        program: Program { path: Path::new(path).into(), args },
        options: named.map(|(key, value)| (key[OPTION.len()..].into(), value.into())).collect(),
    }
}

/// The `KEY=VALUE` parts that have not been read yet.
struct Options<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Options<'a> {
    /// Also gives what comes before them, where a path may hold commas.
    fn split(typed: &'a str) -> Result<(&'a str, Self), String> {
        let begins_option =
            |&at: &usize| typed[at + 1..].split(',').next().is_some_and(|part| part.contains('='));
        let end = typed.match_indices(',').map(|(at, _)| at).find(begins_option).unwrap_or(typed.len());
        let parts = typed[end..].split(',').filter(|part| !part.trim().is_empty()).map(|part| {
            let (key, value) = part.split_once('=').ok_or(format!("{:?} is not KEY=VALUE", excerpt(part)))?;
            Ok((key.trim(), value.trim()))
        });
        Ok((typed[..end].trim_end_matches([',', ' ']), Self(parts.collect::<Result<_, String>>()?)))
    }

    fn take(&mut self, wanted: impl Fn(&str) -> bool) -> Vec<(&'a str, &'a str)> {
        self.0.extract_if(.., |(key, _)| wanted(&key.to_ascii_lowercase())).collect()
    }

    /// By the rules of the API's fields of the same names.
    fn read<T: DeserializeOwned>(&mut self, wanted: impl Fn(&str) -> bool) -> Result<T, String> {
        let field = |(key, value): (&str, &str)| {
            (key.to_ascii_lowercase(), value.to_ascii_lowercase().parse().map_or(value.into(), Value::Bool))
        };
        let fields: Map<_, _> = self.take(wanted).into_iter().map(field).collect();
        read(fields).map(|Read { request, .. }| request).map_err(|refusal| refusal.error)
    }
}

impl FromStr for Player {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        Self::read(typed.trim())
            .map_err(|fault| format!("the player {:?} cannot be used: {fault}", excerpt(typed)))
    }
}

impl TryFrom<String> for Player {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}

impl From<Player> for String {
    fn from(player: Player) -> Self {
        player.typed
    }
}
