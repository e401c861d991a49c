//! The keys of a run: one for each agent, and one that stops and resumes it.

use std::{fmt, num::NonZeroUsize, str::FromStr};

use game::Entrant;
use games::keys;
use lab_wire::{MatchKeys, RunKind};
use store::Hashes;
use wire::{ApiError, ErrorCode, Role};

use super::Run;
use crate::{Lab, RunConfig, format::Fixture};

/// Whom a key stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// The agent at this place, from 0.
    Agent(usize),
    Stop,
}

/// As it is stored: an agent's place from 1, or `stop`.
impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent(player) => (player + 1).fmt(f),
            Self::Stop => f.write_str("stop"),
        }
    }
}

impl FromStr for Holder {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "stop" {
            return Ok(Self::Stop);
        }
        Ok(Self::Agent(text.parse::<NonZeroUsize>()?.get() - 1))
    }
}

impl Holder {
    /// New keys for the run's agents, and if wanted a stop key, with their hashes.
    pub(crate) fn issue(config: &RunConfig, with_stop_key: bool) -> (MatchKeys, Hashes) {
        let agents = (0..config.players.len()).filter(|&player| config.is_agent(player)).map(Self::Agent);
        let (keys, hashes) = keys::issue(agents.chain(with_stop_key.then_some(Self::Stop)));
        (keys.into_iter().map(|(holder, key)| (holder.key_name(config), key)).collect(), hashes)
    }

    /// What the answer to a request calls this key.
    fn key_name(self, config: &RunConfig) -> String {
        match self {
            Self::Agent(0) if !crate::format::of(config).has_standings() => "a".into(),
            Self::Agent(1) if config.kind == RunKind::Match => "b".into(),
            _ => self.to_string(),
        }
    }
}

impl Run {
    pub(super) fn holder(&self, key: Option<&str>) -> Result<Holder, ApiError> {
        let missing = || {
            ErrorCode::TokenRequired.saying("send your key of this match as \"Authorization: Bearer KEY\"")
        };
        keys::role_of(&self.key_hashes, key.ok_or_else(missing)?)
            .ok_or_else(|| ErrorCode::WrongToken.saying("this key is not one of this match's"))
    }

    /// The name of the agent whose key this is. The stop key has none.
    pub fn owner_of(&self, key: &str) -> Result<Option<String>, ApiError> {
        Ok(match self.holder(Some(key))? {
            Holder::Agent(player) => self.names.get(player).cloned(),
            Holder::Stop => None,
        })
    }

    pub(crate) fn has_stop_key(&self) -> bool {
        self.key_hashes.contains_key(&Holder::Stop.to_string())
    }

    /// A command's run with no agent has no stop key. Whoever may spend on this server may then stop and resume it.
    pub fn needs_stop_key(&self, lab: &Lab) -> bool {
        let is_open =
            !self.has_stop_key() && !self.config.has_agent() && lab.games.players().requests_may_spend;
        !is_open && !lab.settings.trusts_callers
    }

    pub(crate) fn check_operator(&self, lab: &Lab, key: Option<&str>, deed: &str) -> Result<(), ApiError> {
        if key.is_none() && !self.needs_stop_key(lab) {
            return Ok(());
        }
        match self.holder(key)? {
            Holder::Stop => Ok(()),
            Holder::Agent(_) => Err(ErrorCode::WrongToken
                .saying(format!("an agent's key cannot {deed} its match; this takes the stop key"))),
        }
    }

    /// An agent's key is also its token in each of its games.
    pub(super) fn token_hashes(&self, Fixture { pairing, round }: Fixture) -> Hashes {
        let seat = |(side, player): (Entrant, usize)| {
            let hash = self.key_hashes.get(&Holder::Agent(player).to_string())?;
            Some((Role::seat(side.color(round)).to_string(), hash.clone()))
        };
        Entrant::BOTH.into_iter().zip(self.pairings[pairing].lineup.players()).filter_map(seat).collect()
    }
}
