//! Numbers as clients send them: bare, or in a string.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::{Number, Value};
use utoipa::ToSchema;

use crate::{Level, Limit, Rung, excerpt};

fn number(value: &Value) -> Option<Number> {
    match value {
        Value::Number(number) => Some(number.clone()),
        // The page reads only the server's JSON, so its WASM can do without the tables that parse a float.
        Value::String(text) if cfg!(not(target_arch = "wasm32")) => text
            .trim()
            .parse::<i128>()
            .ok()
            .and_then(Number::from_i128)
            .or_else(|| Number::from_f64(text.trim().parse().ok()?)),
        _ => None,
    }
}

fn whole<'de, D: Deserializer<'de>, T: TryFrom<i128>>(
    input: D,
    range: RangeInclusive<i128>,
) -> Result<T, D::Error> {
    let value = Value::deserialize(input)?;
    let exact =
        |number: Number| number.as_i128().or(number.as_f64().filter(|n| n.fract() == 0.0).map(|n| n as i128));
    let found = number(&value).and_then(exact).filter(|whole| range.contains(whole));
    found.and_then(|whole| whole.try_into().ok()).ok_or_else(|| {
        let least = range.start();
        let most = range.end();
        let sent = excerpt(&value.to_string());
        Error::custom(format!("must be a whole number from {least} to {most}, not {sent}"))
    })
}

/// For `deserialize_with`: a whole number from `LEAST` to `MOST`.
pub fn within<'de, D: Deserializer<'de>, T: TryFrom<i128>, const LEAST: u64, const MOST: u64>(
    input: D,
) -> Result<Option<T>, D::Error> {
    let value = Option::<Value>::deserialize(input)?;
    value.map(|value| whole(value, LEAST.into()..=MOST.into()).map_err(Error::custom)).transpose()
}

/// For `deserialize_with`: any finite number.
pub fn finite<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    let value = Value::deserialize(input)?;
    let found = number(&value).and_then(|number| number.as_f64());
    found.ok_or_else(|| Error::custom(format!("must be a number, not {}", excerpt(&value.to_string()))))
}

/// A number from 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, ToSchema)]
pub struct Fraction(pub f64);

impl<'de> Deserialize<'de> for Fraction {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match finite(input)? {
            number @ 0.0..=1.0 => Ok(Self(number)),
            number => Err(Error::custom(format!("must be from 0 to 1, not {}", Value::from(number)))),
        }
    }
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(output)
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let level = whole(input, (*Self::RANGE.start()).into()..=(*Self::RANGE.end()).into())?;
        Self::new(level).ok_or_else(|| Error::custom("is not a level"))
    }
}

impl Serialize for Rung {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(output)
    }
}

impl<'de> Deserialize<'de> for Rung {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(whole(input, 0..=Self::TOP.get().into())?).ok_or_else(|| Error::custom("is not a rung"))
    }
}

/// A limit as a number, in which -1 stands for no limit.
impl From<Limit> for i64 {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::AtMost(count) => count.into(),
            Limit::Unlimited => -1,
        }
    }
}

impl From<i64> for Limit {
    fn from(count: i64) -> Self {
        count.try_into().map_or(Self::Unlimited, Self::AtMost)
    }
}

impl Serialize for Limit {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        i64::from(*self).serialize(output)
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        whole::<D, i64>(input, -1..=Self::LARGEST.into()).map(Self::from)
    }
}
