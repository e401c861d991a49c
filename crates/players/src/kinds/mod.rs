//! Every kind of player.

mod command;
mod function;
mod installed;
mod jev;
pub mod llm;
mod maia;
mod sparring;
mod uci;

use std::sync::LazyLock;

use game::{Engine, Occupant, PlayerSpec, SeatKind, SpecError};
pub use sparring::{describe_rung, needs_stockfish};
use wire::{KindInfo, Limits, OptionInfo};

use crate::{Origin, PlayerKind};

const MACHINES: &[&dyn PlayerKind] = &[
    &installed::Installed(Engine::Stockfish),
    &installed::Installed(Engine::GnuChess),
    &jev::Jev,
    &sparring::Sparring,
    &maia::Maia,
    &uci::Uci,
    &llm::Llm,
    &command::Command,
    &function::Function,
];

/// The kinds whose moves come from outside, each with its label.
const OUTSIDERS: [(&str, &str); 3] = [
    (Occupant::PERSON, "A person, in the browser"),
    (Occupant::CENTAUR, "A person who decides on an agent's suggestions"),
    (Occupant::AGENT, "A program of yours, through the API"),
];

const DEPTH: OptionInfo = OptionInfo::new("depth", "Plies to search, 1 to 64");
const NODES: OptionInfo = OptionInfo::new("nodes", "Nodes to search");
const MOVETIME: OptionInfo = OptionInfo::new("movetime_ms", "Milliseconds to search, up to 60000");

pub struct Kind {
    pub info: KindInfo,
    /// What builds this kind's players, or `None` for a person or an agent.
    pub machine: Option<&'static dyn PlayerKind>,
}

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let machines = MACHINES.iter().map(|&machine| Kind { info: machine.describe(), machine: Some(machine) });
    let outsider = |(id, label)| Kind { info: KindInfo { id, label, ..KindInfo::default() }, machine: None };
    machines.chain(OUTSIDERS.map(outsider)).collect()
});

pub fn find(id: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.info.id == id)
}

pub fn info(spec: &PlayerSpec) -> Option<&'static KindInfo> {
    find(spec.kind()).map(|kind| &kind.info)
}

pub fn kinds() -> impl Iterator<Item = &'static KindInfo> {
    KINDS.iter().map(|kind| &kind.info)
}

/// Lists the specs that `origin` may write, as "stockfish:LEVEL, gnuchess:LEVEL, … or agent".
pub fn patterns(origin: Origin) -> String {
    let allowed = kinds().filter(|info| origin == Origin::Operator || !info.names_a_path());
    // The Python module writes a function's spec, and nobody types one.
    let typed = allowed.filter(|info| info.id != SeatKind::FUNCTION.as_str());
    let mut patterns: Vec<_> = typed.map(KindInfo::pattern).collect();
    let last = patterns.pop().unwrap_or_default();
    format!("{} or {last}", patterns.join(", "))
}

fn limits_without_nodes(spec: &PlayerSpec) -> Result<Limits, SpecError> {
    let limits = Limits::of(spec)?;
    if limits.nodes.is_some() {
        Err(spec.error("it cannot count nodes; give it depth=N"))
    } else {
        Ok(limits)
    }
}

/// Reads a spec's argument as a number. `what` names it in an error.
fn number<T: serde::de::DeserializeOwned>(spec: &PlayerSpec, what: &str) -> Result<T, SpecError> {
    serde_json::from_value(spec.argument().into()).map_err(|error| spec.error(format!("its {what} {error}")))
}
