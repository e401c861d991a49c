//! The terms on which a run is played.

mod declared;
mod shorthand;
mod sprt;
mod term;
mod values;

pub use declared::{ExtentTerms, GameTerms, ScheduleTerms, TaskTerms};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};
pub use sprt::{EloScale, SprtTerms};
pub use term::{Input, Term};
pub use values::{Budget, BuiltInBook};
use wire::{ApiError, Read, read};

use crate::RunKind;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub game: GameTerms,
    pub task: TaskTerms,
    pub schedule: ScheduleTerms,
    pub extent: ExtentTerms,
}

impl Terms {
    /// The terms that this kind of run takes.
    pub fn declared(kind: RunKind) -> Vec<Term> {
        let groups = [
            ExtentTerms::declared(),
            ScheduleTerms::declared(),
            GameTerms::declared(),
            TaskTerms::declared(),
        ];
        groups.into_iter().flatten().filter_map(|term| term.in_kind(kind)).collect()
    }

    /// Takes out of `fields` those that are terms of this kind of run, and leaves the rest.
    pub fn take(kind: RunKind, fields: &mut Map<String, Value>) -> Result<Read<Self>, ApiError> {
        let mut reader = GroupReader { kind, fields, warnings: Vec::new() };
        let request = Self {
            game: reader.take(GameTerms::declared())?,
            task: reader.take(TaskTerms::declared())?,
            schedule: reader.take(ScheduleTerms::declared())?,
            extent: reader.take(ExtentTerms::declared())?,
        };
        Ok(Read { request, warnings: reader.warnings })
    }

    /// The fields of a request that would ask for these terms.
    pub fn fields(&self) -> Map<String, Value> {
        let Ok(Value::Object(groups)) = serde_json::to_value(self) else { return Map::new() };
        groups.values().filter_map(Value::as_object).flat_map(Map::clone).collect()
    }
}

/// Reads the terms one group at a time, since Serde's `flatten` would lose the name of a field that is at fault.
struct GroupReader<'a> {
    kind: RunKind,
    fields: &'a mut Map<String, Value>,
    warnings: Vec<String>,
}

impl GroupReader<'_> {
    fn take<T: DeserializeOwned>(&mut self, declared: Vec<Term>) -> Result<T, ApiError> {
        let taken = declared.into_iter().filter_map(|term| term.in_kind(self.kind));
        let own = taken.filter_map(|term| self.fields.remove_entry(term.name)).collect();
        let Read { request, warnings } = read(own)?;
        self.warnings.extend(warnings);
        Ok(request)
    }
}

impl ExtentTerms {
    /// The terms with which a run of any kind can be resumed.
    pub fn for_resuming() -> Vec<Term> {
        // Either of these two says anew when a rating ends.
        let usual = |term: &Term| match term.name {
            "games" => "as it was, or 200 more with a new margin",
            "margin" => "as it was, or none with a new number of games",
            _ => "as it was",
        };
        Self::declared().into_iter().map(|term| term.clone().usually(usual(&term))).collect()
    }

    /// The JSON Schema of a request to resume a run.
    pub fn request_schema() -> Value {
        let properties =
            Self::for_resuming().into_iter().map(|term| (term.name.into(), term.schema(Term::help)));
        json!({"type": "object", "properties": Map::from_iter(properties)})
    }
}
