//! A tool's arguments, read by the rules of a REST body.

use rmcp::model::JsonObject;
use serde::{Deserialize, de::DeserializeOwned};
use shakmaty::Color;
use wire::{ApiError, Read, Side, read};

/// A tool's arguments. Several request types share this one flat object, each taking its own fields.
pub struct Arguments {
    fields: JsonObject,
    /// Warnings about the fields that no type so far has known. `None` until a type has been read.
    warnings: Option<Vec<String>>,
}

impl Arguments {
    pub fn new(fields: JsonObject) -> Self {
        Self { fields, warnings: None }
    }

    pub fn read<T: DeserializeOwned>(&mut self) -> Result<T, ApiError> {
        self.read_with(read)
    }

    pub fn read_with<T>(
        &mut self,
        read: impl FnOnce(JsonObject) -> Result<Read<T>, ApiError>,
    ) -> Result<T, ApiError> {
        let Read { request, mut warnings } = read(self.fields.clone()).map_err(without_warnings)?;
        warnings.retain(|warning| self.warnings.as_ref().is_none_or(|earlier| earlier.contains(warning)));
        self.warnings = Some(warnings);
        Ok(request)
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(|value| !value.is_null() && value != "")
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        if let Some(value) = self.fields.remove(from) {
            self.fields.insert(to.into(), value);
        }
    }

    /// The side that the caller plays.
    pub fn color(&mut self) -> Result<Color, ApiError> {
        #[derive(Deserialize)]
        struct CallerSide {
            color: Side,
        }
        Ok(self.read::<CallerSide>()?.color.color())
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.unwrap_or_default()
    }
}

/// Cuts the remarks about unknown fields from a refusal, since a field that one type does not know may belong to
/// another.
fn without_warnings(mut refusal: ApiError) -> ApiError {
    refusal.error.truncate(refusal.error.find("; unknown field").unwrap_or(refusal.error.len()));
    refusal
}
