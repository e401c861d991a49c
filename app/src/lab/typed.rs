//! Reading a form of the lab's pages.

use game::{Occupant, PlayerSpec};
use lab_wire::{RunKind, Term, Terms};
use serde_json::{Map, Value};
use wire::ApiError;

/// The hidden input that says which form was sent.
pub(super) const KIND: &str = "kind";
/// The suffix that names the input beside a player's, which takes options, or a spec that no list has.
pub(super) const OPTIONS: &str = "_options";
/// The suffix that names the input for a player's model, whose name follows the provider in the spec.
pub(super) const MODEL: &str = "_model";
/// The name that is typed in "Find my rating". No other form has this input.
pub(super) const PERSON: &str = "person";
/// The box with which a person says that the earlier runs under their name are their own.
pub(super) const SAME_PERSON: &str = "same_person";
pub(super) const PLAYERS: &str = "players";
pub(super) const PUZZLE_TEXT: &str = "text";
pub(super) const MISTAKES_OF: &str = "mistakes_of";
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

    pub(super) fn is_of_a_person(&self) -> bool {
        self.0.iter().any(|(field, _)| field == PERSON)
    }

    /// The name in "Find my rating".
    pub fn person(&self) -> Option<String> {
        self.get(PERSON)
    }

    /// Gives the person the `known` name of an earlier run, if they have said that it was theirs.
    pub fn join_namesake(&mut self, known: &str) -> Result<(), ApiError> {
        if self.get(SAME_PERSON).is_none() {
            let advice =
                "someone has played here under this name; choose another, or tick the box if that was you";
            return Err(ApiError::field("player", advice));
        }
        self.0.insert(0, (PERSON.into(), known.into()));
        Ok(())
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
        let kind = self.kind();
        let mut fields = self.terms(kind);
        for name in [kind.player_field(0), kind.player_field(1)] {
            fields.insert(name.into(), self.spec(name).into());
        }
        if kind == RunKind::Tournament {
            let more = self.all(MORE_PLAYERS).flat_map(str::lines).filter(|line| !line.trim().is_empty());
            fields.insert(PLAYERS.into(), self.all(PLAYERS).chain(more).collect());
        }
        fields.insert(DRY_RUN.into(), self.get(DRY_RUN).is_some().into());
        for name in [PUZZLE_TEXT, MISTAKES_OF] {
            fields.insert(name.into(), self.get(name).into());
        }
        fields
    }

    /// The player that was chosen under this name, with its model and its options.
    fn spec(&self, name: &str) -> String {
        if let Some(person) = self.get(PERSON) {
            return PlayerSpec::new(Occupant::PERSON, "", Vec::new()).with("name", person).to_string();
        }

        let model = self.get(&format!("{name}{MODEL}")).unwrap_or_default();
        let chosen =
            self.get(name).map(|chosen| if chosen.ends_with('/') { chosen + &model } else { chosen });
        let parts: Vec<_> = chosen.into_iter().chain(self.get(&format!("{name}{OPTIONS}"))).collect();
        parts.join(",")
    }

    /// Refuses a player that was left blank, in the form's own words.
    pub fn check_players(&self) -> Result<(), ApiError> {
        if self.get(PERSON).is_some_and(|name| name.contains(',')) {
            return Err(ApiError::field("player", "a name cannot have a comma"));
        }

        let kind = self.kind();
        let mut names = [kind.player_field(0), kind.player_field(1)].into_iter();
        match names.find(|name| kind != RunKind::Tournament && self.spec(name).is_empty()) {
            Some(name) if self.is_of_a_person() => {
                Err(ApiError::field(name, "say under which name you play"))
            }
            Some(name) => Err(ApiError::field(name, "choose a player, or type its spec under its options")),
            None => Ok(()),
        }
    }
}
