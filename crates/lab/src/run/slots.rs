//! An agent plays as many games at once as it has slots. Two agents meet in slots of the same number.

use std::collections::{BTreeMap, BTreeSet};

use game::Round;
use lab_wire::{Both, Entrant};

use crate::RunConfig;

pub struct Slots {
    /// `None` for a machine. A slot is present from a call of `next` until it misses a deadline or the server restarts.
    present: Both<Option<BTreeSet<u32>>>,
    /// By the games that are in play, or are about to go on.
    pub taken: BTreeMap<Round, u32>,
    /// Those that have yet to hear of the end.
    uninformed: BTreeSet<(Entrant, u32)>,
}

impl Slots {
    pub fn new(config: &RunConfig) -> Self {
        let agents = Entrant::BOTH.into_iter().filter(|&entrant| config.is_agent(entrant));
        let present = Both::new_with(|entrant| config.is_agent(entrant).then(BTreeSet::new));
        Self { present, taken: BTreeMap::new(), uninformed: agents.map(|agent| (agent, 0)).collect() }
    }

    /// Tells whether it was absent.
    pub fn arrive(&mut self, agent: Entrant, slot: u32) -> bool {
        self.uninformed.insert((agent, slot));
        self.present[agent].as_mut().is_some_and(|slots| slots.insert(slot))
    }

    /// An agent that ran out of time may have died, and must not lose one game after another.
    pub fn release(&mut self, round: Round, late: Option<Entrant>) {
        if let Some((slot, slots)) =
            self.taken.remove(&round).zip(late.and_then(|late| self.present[late].as_mut()))
        {
            slots.remove(&slot);
        }
    }

    pub fn is_absent(&self, entrant: Entrant) -> bool {
        self.present[entrant].as_ref().is_some_and(BTreeSet::is_empty)
    }

    /// Those in which every agent is present and has no game.
    pub fn free(&self) -> impl Iterator<Item = u32> {
        let agents = || self.present.iter().flatten();
        let shared =
            agents().take(1).flatten().filter(move |slot| agents().all(|slots| slots.contains(slot)));
        shared.copied().filter(|&slot| self.taken.values().all(|&taken| taken != slot))
    }

    pub fn inform(&mut self, agent: Entrant, slot: u32) {
        self.uninformed.remove(&(agent, slot));
    }

    pub fn are_all_informed(&self) -> bool {
        self.uninformed.is_empty()
    }
}
