//! Reading a form of the lab's pages.

use lab_wire::{RunKind, Term, Terms};
use serde_json::{Map, Value};

/// The hidden input that says which form was sent.
pub(super) const KIND: &str = "kind";
/// Added to a player's field for the one beside it, which takes options, or a spec that no list has.
pub(super) const OPTIONS: &str = "_options";
pub(super) const DRY_RUN: &str = "dry_run";
pub(super) const MORE_PLAYERS: &str = "more_players";

/// A form as it was sent.
#[derive(Debug, Clone, Default)]
pub struct Typed(pub Vec<(String, String)>);

impl Typed {
    /// What was typed or ticked under this name, leaving out what is empty.
    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let values = self.0.iter().filter(move |(field, _)| field == name).map(|(_, value)| value.trim());
        values.filter(|value| !value.is_empty())
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.all(name).next().map(String::from)
    }

    pub fn kind(&self) -> RunKind {
        self.get(KIND).and_then(|kind| kind.parse().ok()).unwrap_or(RunKind::Match)
    }

    /// The terms of this kind of run, as the API takes them.
    pub fn terms(&self, kind: RunKind) -> Map<String, Value> {
        Term::gather(&Terms::declared(kind), &|term| self.get(term.name))
    }

    /// The whole request for a new run, as the API takes it.
    pub fn fields(&self) -> Map<String, Value> {
        let mut fields = self.terms(self.kind());
        for name in ["a", "b", "player"] {
            let parts = [self.get(name), self.get(&format!("{name}{OPTIONS}"))];
            let awaits_a_model = self.get(name).is_some_and(|chosen| chosen.ends_with('/'));
            let spec =
                Vec::from_iter(parts.into_iter().flatten()).join(if awaits_a_model { "" } else { "," });
            fields.insert(name.into(), spec.into());
        }
        if self.kind() == RunKind::Tournament {
            let more = self.all(MORE_PLAYERS).flat_map(str::lines).filter(|line| !line.trim().is_empty());
            fields.insert("players".into(), self.all("players").chain(more).collect());
        }
        fields.insert(DRY_RUN.into(), self.get(DRY_RUN).is_some().into());
        fields.insert("text".into(), self.get("text").into());
        fields
    }
}
