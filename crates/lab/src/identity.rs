//! Who exactly plays a run, so that a result is never credited to someone else.

use std::fmt;

use game::{Engine, Occupant, PlayerSpec, Rung, Variant};
use lab_wire::{RunKind, TaskTerms};
use players::{Registry, Version, has_tries, shown};
use serde::{Deserialize, Serialize};
use wire::{ApiError, ClockRequest, ErrorCode};

use crate::{RunConfig, config::USUAL_DEADLINE, puzzles::PuzzleSet};

/// What was found out about a run's players when it began. This JSON is stored, so a released name never changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Versions {
    pub players: Vec<Version>,
    /// In a rating, the Stockfish of the upper rungs.
    pub ladder: Option<Version>,
}

/// All that makes one player's results comparable. It shows no path and no secret.
#[derive(Debug, Clone, PartialEq)]
pub struct Identity {
    /// The player under the run's limits. Only an agent or a person keeps a name, which is all that is known of it.
    pub spec: PlayerSpec,
    pub version: Version,
    /// Those of the run's terms that bear on this player.
    pub task: TaskTerms,
    pub variant: Variant,
    /// The version of the player's model that answered first.
    pub model: Option<String>,
}

impl Identity {
    pub fn of(config: &RunConfig, versions: &Versions, player: usize, model: Option<String>) -> Self {
        let seat = config.seat(player);
        let is_agent = config.kind_of(player).is_agent();
        let clock = config.clock_of(player);
        let shared = &config.terms.task;
        let task = TaskTerms {
            // The limit is in the spec.
            limit: None,
            clock,
            time_margin_ms: shared.time_margin_ms.filter(|_| clock.is_some()),
            deadline: shared
                .deadline
                .filter(|&seconds| has_tries(&seat) && !(is_agent && seconds == USUAL_DEADLINE)),
            tries: shared.tries.filter(|_| has_tries(&seat)),
            hints: shared.hints.filter(|_| is_agent),
            aids: shared.aids.filter(|_| is_agent),
        };
        Self {
            spec: if config.is_outsider(player) { seat } else { shown(&seat) },
            version: versions.players[player].clone(),
            task,
            variant: config.terms.game.variant(),
            model,
        }
    }

    /// A rung as a rating meets it: with no clock and no limits.
    pub fn of_rung(config: &RunConfig, versions: &Versions, rung: Rung) -> Self {
        let stockfish = versions.ladder.clone().filter(|_| players::needs_stockfish(rung));
        Self {
            spec: rung.spec(),
            version: stockfish.unwrap_or(Version::Plain),
            task: TaskTerms::default(),
            variant: config.terms.game.variant(),
            model: None,
        }
    }

    /// Each thing in which two identities can differ, in a few words.
    pub fn traits(&self) -> Vec<String> {
        let mut traits =
            vec![PlayerSpec::new(self.spec.kind(), self.spec.argument(), Vec::new()).to_string()];
        traits.extend(self.spec.settings().map(|(key, value)| format!("{key}={value}")));
        match &self.version {
            Version::Plain => {}
            Version::Program { name, sha256 } => traits.extend([name.clone(), format!("sha256 {sha256:.6}")]),
            Version::Described(text) => traits.push(text.clone()),
            Version::Unknown => traits.push("unknown version".into()),
        }
        traits.extend(self.task_in_words());
        if let Some(model) = &self.model {
            traits.push(format!("as {model}"));
        }
        traits
    }

    fn task_in_words(&self) -> Vec<String> {
        let TaskTerms { limit: _, clock, time_margin_ms, deadline, tries, hints, aids } = self.task;
        let parts = [
            hints.map(|hints| format!("with {hints} hints")),
            aids.map(|_| "without aids".into()),
            tries.map(|tries| format!("with {tries} {}", if tries == 1 { "try" } else { "tries" })),
            deadline.map(|seconds| format!("with {seconds} s per move")),
            clock.map(|clock: ClockRequest| format!("at {clock}")),
            time_margin_ms.map(|margin| format!("with a margin of {margin} ms")),
        ];
        parts.into_iter().flatten().collect()
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.spec.name() {
            Some(name) => write!(f, "{} {name}", self.spec.kind())?,
            None if self.spec.kind() == Occupant::AGENT => f.write_str(Occupant::AGENT)?,
            None => self.spec.fmt(f)?,
        }
        self.version.fmt(f)?;
        for term in self.task_in_words() {
            write!(f, ", {term}")?;
        }
        if !self.variant.is_standard() {
            f.write_str(", in Chess960")?;
        }
        match &self.model {
            Some(model) => write!(f, ", answering as {model}"),
            None => Ok(()),
        }
    }
}

impl Versions {
    /// Finds the versions of a new run's players. The run is refused if a player cannot do as it is asked.
    pub async fn of_new_run(config: &RunConfig, registry: &Registry) -> Result<Self, ApiError> {
        let ladder = (config.kind == RunKind::Rating).then(|| Rung::TOP.spec());
        for spec in config.players.iter().chain(&ladder) {
            if let Ok(player) = registry.machine(spec) {
                player.vet(config.terms.game.variant()).await?;
            }
        }
        Self::find(config, registry).await
    }

    /// Finds the versions again for a run that began with these and is to go on. Fails if a player has changed.
    pub async fn confirmed(&self, config: &RunConfig, registry: &Registry) -> Result<Self, ApiError> {
        let found = Self::find(config, registry).await?;
        let identities = |versions: &Self| {
            let players =
                (0..config.players.len()).map(|player| Identity::of(config, versions, player, None));
            Vec::from_iter(players.chain([Identity::of_rung(config, versions, Rung::TOP)]))
        };
        for (was, is) in identities(self).into_iter().zip(identities(&found)) {
            if was != is && was.version != Version::Unknown {
                return Err(ErrorCode::MatchRules.saying(format!(
                    "a player has changed since this run began: it was {was}, and is now {is}; put it back, or begin a new run"
                )));
            }
        }
        Ok(found)
    }

    /// Starts each engine, and so finds out before the first game whether it can play.
    async fn find(config: &RunConfig, registry: &Registry) -> Result<Self, ApiError> {
        if matches!(config.puzzles, Some(PuzzleSet::Fresh)) {
            registry.resources.check(Engine::Stockfish)?;
        }
        let of_player = async |player| registry.version(&config.machine(player, registry)).await;
        let players = futures::future::try_join_all((0..config.players.len()).map(of_player)).await?;
        let ladder = match config.kind {
            // The top rung needs all that any rung does.
            RunKind::Rating => Some(registry.version(&Rung::TOP.spec()).await?),
            _ => None,
        };
        Ok(Self { players, ladder })
    }

    /// The `id name` of the ladder's Stockfish.
    pub fn stockfish(&self) -> Option<&str> {
        self.ladder.as_ref()?.program()
    }
}
