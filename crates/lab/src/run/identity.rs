//! Who exactly plays a run, so that a result is never credited to someone else.

use game::{Amendment, Engine, PlayerSpec, Rung};
use lab_wire::{Both, Entrant};
use players::Registry;
use serde::{Deserialize, Serialize};
use wire::{ApiError, ClockRequest, ErrorCode};

use crate::{RunConfig, puzzles::PuzzleSet};

/// This JSON is stored, so a released name never changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Identities {
    pub players: Both<String>,
    /// The run began before format 6, and its specs mean what they meant then.
    pub is_older: bool,
}

impl Identities {
    /// Starts each engine, and so finds out before the first game whether it can play.
    async fn find(config: &RunConfig, registry: &Registry, is_older: bool) -> Result<Self, ApiError> {
        let identity = async |entrant| {
            if let Some(set) = config.puzzles.as_ref().filter(|_| entrant == Entrant::B) {
                if matches!(set, PuzzleSet::Fresh) {
                    registry.resources.check(Engine::Stockfish)?;
                }
                return Ok(format!("puzzles: {}", set.name()));
            }
            // The top rung stands for the ladder, since it needs all that any rung does.
            let mut identity =
                registry.identity(&machine(config, registry, entrant, Rung::TOP, is_older)?).await?;
            if entrant == Entrant::B && config.is_rating() {
                identity = format!("the ladder, up to {identity}");
            }
            let hints = (config.is_agent(entrant) && config.hints > 0)
                .then(|| format!(", with {} hints", config.hints));
            let aids = (config.is_agent(entrant) && config.unaided).then(|| ", without aids".into());
            let clock = config.clock_of(entrant).map(|clock| format!(", at {clock}"));
            let variant = (!config.variant.is_standard()).then(|| ", in Chess960".into());
            Ok::<_, ApiError>([Some(identity), hints, aids, clock, variant].into_iter().flatten().collect())
        };
        let (a, b) = futures::try_join!(identity(Entrant::A), identity(Entrant::B))?;
        Ok(Self { players: Both { a, b }, is_older })
    }

    /// It is refused if a player cannot do as it is asked. One that has begun goes on as it began.
    pub async fn of_new_run(config: &RunConfig, registry: &Registry) -> Result<Self, ApiError> {
        for entrant in Entrant::BOTH {
            if let Ok(player) = registry.machine(&config.player(entrant, Rung::TOP)) {
                player.vet(config.variant).await?;
            }
        }
        Self::find(config, registry, false).await
    }

    /// For a run that goes on, and `began` with these.
    pub async fn confirm(
        began: Option<&Self>,
        config: &RunConfig,
        registry: &Registry,
    ) -> Result<Self, ApiError> {
        let found = Self::find(config, registry, began.is_none_or(|began| began.is_older)).await?;
        let mut pairs = began.iter().flat_map(|began| began.players.iter().zip(found.players.iter()));
        match pairs.find(|(was, is)| was != is) {
            Some((was, is)) => Err(ErrorCode::MatchRules.saying(format!(
                "a player has changed since this run began: it was {was}, and is now {is}; put it back, or begin a new run"
            ))),
            None => Ok(found.clone()),
        }
    }
}

/// A model's identity is whole only once it has answered, and told its version.
pub fn with_model(identity: &str, version: Option<&str>) -> String {
    version.map_or(identity.into(), |version| format!("{identity}, answering as {version}"))
}

/// An entrant's spec under the run's limits.
pub fn machine(
    config: &RunConfig,
    registry: &Registry,
    entrant: Entrant,
    rung: Rung,
    is_older: bool,
) -> Result<PlayerSpec, ApiError> {
    let mut spec = registry.limited(&config.player(entrant, rung), config.limit)?;
    // A clock is the same clock whether it is the player's or the run's.
    if spec.option(ClockRequest::OPTION).is_some() {
        spec =
            spec.amended(&Amendment { dropped: vec![ClockRequest::OPTION.into()], ..Amendment::default() });
    }
    Ok(if is_older { registry.upgrade(spec) } else { spec })
}
