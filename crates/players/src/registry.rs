//! From a spec or a name to a player.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use game::{Amendment, MaiaRating, PlayerSpec, SpecError, excerpt};
use models::chat::{ChatModel, Provider};
use serde::Deserialize;
use wire::{ClockRequest, Limits, NamedPlayer, PlayerList};

use crate::{
    Cost, Fault, Player, Resources, Version,
    kinds::{self, find, info, llm},
    naming::{label, limited, shown},
};

pub struct Registry {
    pub resources: Arc<Resources>,
    /// The players of `players.toml`, by name in lower case. Each spec has its name as an option.
    named: BTreeMap<String, PlayerSpec>,
    /// Whether a request may seat a player that calls a paid service, and so spend the operator's money.
    pub requests_may_spend: bool,
}

/// Who has written a spec.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Operator,
    /// A request to the server, which may name no path, URL or key.
    Request,
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Toml(#[from] toml::de::Error),
    #[error(
        "{0:?} cannot be a name: use up to 40 letters, digits, dots, hyphens and underscores, and no kind of player"
    )]
    Name(String),
    #[error("{0}: {1}")]
    Spec(String, SpecError),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlayersFile {
    #[serde(default)]
    /// The specs by name. They are read as text, since the TOML reader would quote the whole line of a spec that is
    /// refused.
    players: BTreeMap<String, String>,
}

impl Registry {
    /// Reads and checks the named players. `file` is the text of the operator's `players.toml`.
    pub fn new(resources: Arc<Resources>, file: &str) -> Result<Self, FileError> {
        let mut named = BTreeMap::new();
        for (name, spec) in toml::from_str::<PlayersFile>(file)?.players {
            let key = name.to_ascii_lowercase();
            let is_word = name.len() <= game::Name::LIMIT
                && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
            if name.is_empty() || !is_word || find(&key).is_some() || named.contains_key(&key) {
                return Err(FileError::Name(name));
            }
            let spec: PlayerSpec = spec.parse().map_err(|fault| FileError::Spec(name.clone(), fault))?;
            named.insert(key, if spec.name().is_some() { spec } else { spec.with("name", name) });
        }

        // The specs are checked only now, since an option of one may name another.
        let registry = Self { resources, named, requests_may_spend: false };
        for (name, spec) in &registry.named {
            registry
                .check(spec, spec, Origin::Operator)
                .map_err(|fault| FileError::Spec(name.clone(), fault))?;
        }
        Ok(registry)
    }

    pub fn list(&self) -> PlayerList {
        let named = |(name, spec): (&String, &PlayerSpec)| NamedPlayer {
            name: name.clone(),
            kind: spec.kind().into(),
        };
        PlayerList { kinds: kinds::kinds().cloned().collect(), named: self.named.iter().map(named).collect() }
    }

    /// The start of a spec, as `llm:openai/`, for each provider that has its key and that a request may use.
    /// It may block for a moment, on the system's secure store.
    pub fn providers_with_a_key(&self) -> Vec<String> {
        let is_usable = |start: &String| {
            let spec =
                format!("{start}any").parse().ok().and_then(|spec| self.resolve(&spec, Origin::Request).ok());
            spec.is_some_and(|spec| self.machine(&spec).is_ok_and(|player| player.check().is_ok()))
        };
        Provider::ALL.iter().map(|provider| format!("{}:{provider}/", llm::ID)).filter(is_usable).collect()
    }

    /// Checks a spec, and gives what it stands for if it is a name. It starts nothing.
    pub fn resolve(&self, typed: &PlayerSpec, origin: Origin) -> Result<PlayerSpec, SpecError> {
        let named = self.named.get(typed.kind()).filter(|_| typed.argument().is_empty());
        let added = Amendment { options: typed.options().to_vec(), ..Amendment::default() };
        let spec = named.map_or(typed.clone(), |named| named.amended(&added));
        self.check(&spec, typed, origin)?;
        Ok(spec)
    }

    /// Like [`Self::resolve`], for a request's seat in a game. A model or a Maia goes by its own name.
    pub fn resolve_seat(&self, typed: &PlayerSpec) -> Result<PlayerSpec, SpecError> {
        let spec = self.resolve(typed, Origin::Request)?;
        let model = spec.argument().rsplit_once('/').map(|(_, model)| model.to_owned());
        let own_name = model.or(spec.maia().map(MaiaRating::title)).filter(|_| spec.name().is_none());
        Ok(own_name.map_or(spec.clone(), |name| spec.with("name", name)))
    }

    /// Checks that `spec` is valid, and that `origin` may write it. `typed` is what led to `spec`. A message quotes
    /// that, since the operator's spec may hold a path.
    fn check(&self, spec: &PlayerSpec, typed: &PlayerSpec, origin: Origin) -> Result<(), SpecError> {
        let unknown = || {
            let names = self.named.keys().map(|name| format!("; {name}")).collect::<String>();
            typed.error(format!("a player is {}{names}", kinds::patterns(origin)))
        };
        let kind =
            find(spec.kind()).filter(|kind| kind.info.argument.is_some() || spec.argument().is_empty());
        let info = &kind.ok_or_else(unknown)?.info;
        if origin == Origin::Request && typed.kind() == info.id && info.names_a_path() {
            return Err(typed
                .error("a request cannot name a program; the operator can give it a name in players.toml"));
        }

        ClockRequest::of(spec).map_err(|fault| fault.about(typed))?;
        for (key, _) in typed.settings().filter(|(key, _)| !key.eq_ignore_ascii_case(ClockRequest::OPTION)) {
            match info.option(key) {
                None => return Err(typed.error(format!("{} has no option {:?}", info.id, excerpt(key)))),
                Some(option) if option.operator_only && origin == Origin::Request => {
                    return Err(typed.error(format!("only the operator may set {:?}", excerpt(key))));
                }
                Some(_) => {}
            }
        }

        self.build(spec).map_err(|fault| fault.about(typed))?;
        if origin == Origin::Request {
            self.check_spending(spec).map_err(|fault| fault.about(typed))?;
        }
        Ok(())
    }

    /// Refuses a paid player, unless requests may spend the operator's money.
    pub fn check_spending(&self, spec: &PlayerSpec) -> Result<(), SpecError> {
        if self.cost(spec).is_paid() && !self.requests_may_spend {
            let fault = "it could spend the operator's money, and this server is open to a network with no access token";
            return Err(shown(spec).error(fault));
        }
        Ok(())
    }

    /// The model of a named `llm:` player, or of `PROVIDER/MODEL`, and what identifies it.
    pub fn chat_model(&self, typed: &str) -> Result<(ChatModel, String), SpecError> {
        let spec = match self.named.get(&typed.trim().to_ascii_lowercase()) {
            Some(named) => named.clone(),
            None => format!("{}:{}", llm::ID, typed.trim().trim_start_matches("llm:")).parse()?,
        };
        if spec.kind() != llm::ID || !spec.argument().contains('/') {
            return Err(shown(&spec).error("a model is PROVIDER/MODEL, or the name of an llm player"));
        }
        self.check(&spec, &shown(&spec), Origin::Operator)?;
        Ok((llm::chat_model(&spec, &self.resources)?, shown(&spec).to_string()))
    }

    pub fn cost(&self, spec: &PlayerSpec) -> Cost {
        self.machine(spec).map_or(Cost::Free, |machine| machine.cost())
    }

    /// Builds a spec's machine. Returns `None` for a person or an agent, whose moves come from outside.
    pub fn build(&self, spec: &PlayerSpec) -> Result<Option<Arc<dyn Player>>, SpecError> {
        let kind = find(spec.kind()).ok_or_else(|| spec.error("this version has no such kind of player"))?;
        kind.machine.map(|machine| machine.build(spec, self)).transpose()
    }

    /// The machine of a seat, whose spec has been checked before.
    pub fn machine(&self, spec: &PlayerSpec) -> Result<Arc<dyn Player>, Fault> {
        let built = self.build(spec).ok().flatten();
        built.ok_or_else(|| Fault::Infrastructure(format!("{} cannot play here", label(spec))))
    }

    /// Refuses a run's limits if this player cannot keep to them.
    pub fn check_limits(&self, spec: &PlayerSpec, shared: Limits) -> Result<(), SpecError> {
        self.build(&limited(spec, shared)).map(drop).map_err(|fault| fault.about(&shown(spec)))
    }

    /// What `spec` means if it was typed in `folder`, and this process works in another.
    pub fn typed_in(&self, spec: PlayerSpec, folder: &Path) -> PlayerSpec {
        match find(spec.kind()).and_then(|kind| kind.machine) {
            Some(machine) => machine.typed_in(spec, folder),
            None => spec,
        }
    }

    pub fn gives_scores(&self, spec: &PlayerSpec) -> bool {
        info(spec).is_some_and(|info| info.gives_scores)
    }

    /// Finds out a player's version. This starts the player's program, if it has one.
    pub async fn version(&self, spec: &PlayerSpec) -> Result<Version, Fault> {
        match self.build(spec).map_err(|fault| Fault::Unfit(fault.about(&shown(spec)).to_string()))? {
            Some(machine) => machine.version().await,
            None => Ok(Version::Plain),
        }
    }
}
