//! Reading the options of a spec.

use std::str::FromStr;

use game::{PlayerSpec, SpecError, UnknownKeyword};

/// Reads an option as text. One with an empty value counts as not given.
pub fn text<'a>(spec: &'a PlayerSpec, key: &str) -> Option<&'a str> {
    spec.option(key).filter(|value| !value.is_empty())
}

pub fn keyword<T: FromStr<Err = UnknownKeyword>>(
    spec: &PlayerSpec,
    key: &str,
) -> Result<Option<T>, SpecError> {
    text(spec, key).map(str::parse).transpose().map_err(|fault| spec.error(format!("{key}: {fault}")))
}

/// Reads an option as a number from `least` to `most`. A price may have its dollar sign.
pub fn number(spec: &PlayerSpec, key: &str, least: f64, most: f64) -> Result<Option<f64>, SpecError> {
    let Some(typed) = text(spec, key) else { return Ok(None) };
    match typed.trim_start_matches('$').parse() {
        Ok(number) if (least..=most).contains(&number) => Ok(Some(number)),
        _ => Err(spec.error(format!("{key}: must be a number from {least} to {most}"))),
    }
}
