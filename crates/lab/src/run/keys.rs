//! The keys of a run: one for each agent and each person, and one that stops and resumes it.

use std::{fmt, num::NonZeroUsize, str::FromStr};

use game::{Entrant, SeatKind};
use games::keys;
use lab_wire::{MatchKeys, RunKind};
use store::Hashes;
use wire::{ApiError, ErrorCode, Role};

use super::Run;
use crate::{Lab, RunConfig, format::Fixture};

/// Whom a key stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// The agent or the person at this place, from 0. In a centaur it is the agent.
    Seat(usize),
    /// The person of the centaur at this place.
    Decider(usize),
    Stop,
}

const DECIDER: &str = "_person";

/// A key, for whoever is to use it.
pub enum Invitation {
    Agent { name: String },
    Person { name: String },
    Stop,
}

/// Writes the holder as it is stored: a player's place from 1, that with `_person`, or `stop`.
impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seat(player) => (player + 1).fmt(f),
            Self::Decider(player) => write!(f, "{}{DECIDER}", player + 1),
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
        let player = text.trim_end_matches(DECIDER).parse::<NonZeroUsize>()?.get() - 1;
        Ok(if text.ends_with(DECIDER) { Self::Decider(player) } else { Self::Seat(player) })
    }
}

impl Holder {
    /// New keys for the run's agents and people, and if wanted a stop key, with their hashes.
    pub(crate) fn issue(config: &RunConfig, with_stop_key: bool) -> (MatchKeys, Hashes) {
        let players = 0..config.players.len();
        let seats = players.clone().filter(|&player| config.is_outsider(player)).map(Self::Seat);
        let deciders =
            players.filter(|&player| config.kind_of(player) == SeatKind::Centaur).map(Self::Decider);
        let (keys, hashes) = keys::issue(seats.chain(deciders).chain(with_stop_key.then_some(Self::Stop)));
        (keys.into_iter().map(|(holder, key)| (holder.key_name(config), key)).collect(), hashes)
    }

    pub(super) fn player(self) -> Option<usize> {
        match self {
            Self::Seat(player) | Self::Decider(player) => Some(player),
            Self::Stop => None,
        }
    }

    /// What the answer to a request calls this key.
    fn key_name(self, config: &RunConfig) -> String {
        match self {
            Self::Seat(0) if !crate::format::of(config).has_standings() => "a".into(),
            Self::Seat(1) if config.kind == RunKind::Match => "b".into(),
            Self::Decider(player) => Self::Seat(player).key_name(config) + DECIDER,
            _ => self.to_string(),
        }
    }

    /// Whoever makes this player's moves.
    pub(super) fn mover(config: &RunConfig, player: usize) -> Self {
        if config.kind_of(player) == SeatKind::Centaur { Self::Decider(player) } else { Self::Seat(player) }
    }
}

impl Run {
    pub(super) fn holder(&self, key: Option<&str>) -> Result<Holder, ApiError> {
        let missing = || {
            ErrorCode::TokenRequired.saying("send your key of this match as \"Authorization: Bearer KEY\"")
        };
        let is_ours =
            |holder: &Holder| holder.player().is_none_or(|player| player < self.config.players.len());
        keys::role_of(&self.key_hashes, key.ok_or_else(missing)?)
            .filter(is_ours)
            .ok_or_else(|| ErrorCode::WrongToken.saying("this key is not one of this match's"))
    }

    pub fn invitation(&self, key: &str) -> Result<Invitation, ApiError> {
        let name = |player: usize| self.names[player].clone();
        Ok(match self.holder(Some(key))? {
            Holder::Seat(player) if self.config.kind_of(player).is_agent() => {
                Invitation::Agent { name: name(player) }
            }
            Holder::Seat(player) | Holder::Decider(player) => Invitation::Person { name: name(player) },
            Holder::Stop => Invitation::Stop,
        })
    }

    pub(crate) fn has_stop_key(&self) -> bool {
        self.key_hashes.contains_key(&Holder::Stop.to_string())
    }

    /// Whether stopping or resuming the run takes its stop key. A command's run with no agent has no stop key. Whoever
    /// may spend on this server may then stop and resume it.
    pub fn needs_stop_key(&self, lab: &Lab) -> bool {
        let is_open =
            !self.has_stop_key() && !self.config.has_outsider() && lab.games.players().requests_may_spend;
        !is_open && !lab.settings.trusts_callers
    }

    pub(crate) fn check_operator(&self, lab: &Lab, key: Option<&str>, deed: &str) -> Result<(), ApiError> {
        if key.is_none() && !self.needs_stop_key(lab) {
            return Ok(());
        }
        match self.holder(key)? {
            Holder::Stop => Ok(()),
            Holder::Seat(_) | Holder::Decider(_) => Err(ErrorCode::WrongToken
                .saying(format!("an agent's key cannot {deed} its match; this takes the stop key"))),
        }
    }

    /// The hashes of a game's tokens. A player's key is also its token in each of its games.
    pub(super) fn token_hashes(&self, Fixture { pairing, round }: Fixture) -> Hashes {
        let mut hashes = Hashes::new();
        for (side, player) in Entrant::BOTH.into_iter().zip(self.pairings[pairing].lineup.players()) {
            let color = side.color(round);
            for (holder, role) in
                [(Holder::Seat(player), Role::seat(color)), (Holder::Decider(player), Role::person(color))]
            {
                if let Some(hash) = self.key_hashes.get(&holder.to_string()) {
                    hashes.insert(role.to_string(), hash.clone());
                }
            }
        }
        hashes
    }
}
