//! An agent plays as many games at once as it has slots. Two agents meet in slots of the same number.

use std::collections::{BTreeMap, BTreeSet};

use crate::{RunConfig, format::Fixture};

/// The slots of a run's agents. An agent is known by its place in the run. A person counts as one.
pub struct AgentSlots {
    /// Each agent's slots that are present. A slot is present from a call of `next` until it misses a deadline or the
    /// run stops.
    present: BTreeMap<usize, BTreeSet<u32>>,
    /// The people among the agents. They ask for each game anew, so that none begins while they are away.
    people: BTreeSet<usize>,
    /// The slot and the agents of each game that is in play, or is about to go on.
    taken: BTreeMap<Fixture, (u32, Vec<usize>)>,
    /// The agents and slots that have yet to hear of the end.
    uninformed: BTreeSet<(usize, u32)>,
}

impl AgentSlots {
    pub fn new(config: &RunConfig) -> Self {
        let agents = (0..config.players.len()).filter(|&player| config.is_outsider(player));
        Self {
            present: agents.clone().map(|agent| (agent, BTreeSet::new())).collect(),
            people: agents.clone().filter(|&player| config.kind_of(player).plays_at_board()).collect(),
            taken: BTreeMap::new(),
            uninformed: agents
                .filter(|&player| config.kind_of(player).is_agent())
                .map(|agent| (agent, 0))
                .collect(),
        }
    }

    /// Marks an agent's slot as present, and tells whether it was absent.
    pub fn arrive(&mut self, agent: usize, slot: u32) -> bool {
        if !self.people.contains(&agent) {
            self.uninformed.insert((agent, slot));
        }
        self.present.get_mut(&agent).is_some_and(|slots| slots.insert(slot))
    }

    pub fn is_absent(&self, player: usize) -> bool {
        let is_playing =
            self.people.contains(&player) && self.taken.values().any(|(_, agents)| agents.contains(&player));
        self.present.get(&player).is_some_and(BTreeSet::is_empty) && !is_playing
    }

    /// A slot in which each of `agents` is present and has no game. A game between machines needs none, and gets 0.
    pub fn free(&self, agents: &[usize]) -> Option<u32> {
        let Some(first) = agents.first() else { return Some(0) };
        let is_free = |agent: &usize, slot| {
            self.present.get(agent).is_some_and(|slots| slots.contains(&slot))
                && self.game_of(*agent, slot).is_none()
        };
        self.present.get(first)?.iter().copied().find(|&slot| agents.iter().all(|agent| is_free(agent, slot)))
    }

    pub fn take(&mut self, fixture: Fixture, slot: u32, agents: Vec<usize>) {
        self.taken.insert(fixture, (slot, agents));
    }

    pub fn slot_of(&self, fixture: Fixture) -> Option<u32> {
        self.taken.get(&fixture).map(|&(slot, _)| slot)
    }

    pub fn game_of(&self, agent: usize, slot: u32) -> Option<Fixture> {
        let own = self.taken.iter().find(|(_, (taken, agents))| *taken == slot && agents.contains(&agent));
        own.map(|(&fixture, _)| fixture)
    }

    /// Frees a game's slot. A person becomes absent, and so does an agent that ran out of time: it may have died, and
    /// must not lose one game after another.
    pub fn release(&mut self, fixture: Fixture, late: Option<usize>) {
        let Some((slot, agents)) = self.taken.remove(&fixture) else { return };
        for agent in agents.into_iter().filter(|agent| late == Some(*agent) || self.people.contains(agent)) {
            self.present.entry(agent).or_default().remove(&slot);
        }
    }

    pub fn inform(&mut self, agent: usize, slot: u32) {
        self.uninformed.remove(&(agent, slot));
    }

    pub fn are_all_informed(&self) -> bool {
        self.uninformed.is_empty()
    }
}
