//! Reading a term that is an object in JSON, and one word in a flag or a form.

use std::{fmt, marker::PhantomData, str::FromStr};

use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, Visitor, value::MapAccessDeserializer},
};
use wire::ApiError;

struct ObjectOrText<T>(PhantomData<T>);

/// Reads a term from an object or from its one-word form, for `deserialize_with`.
pub fn object_or_text<'de, D, T>(input: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + FromStr<Err = ApiError>,
{
    input.deserialize_any(ObjectOrText(PhantomData)).map(Some)
}

impl<'de, T: Deserialize<'de> + FromStr<Err = ApiError>> Visitor<'de> for ObjectOrText<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    /// Parses the one-word form. The request's reader puts the field's name before an error, so the name that
    /// the parser gave is taken off.
    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(|ApiError { error, .. }| {
            E::custom(error.split_once(": ").map_or(error.as_str(), |(_, fault)| fault))
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }
}
