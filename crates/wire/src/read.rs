//! Turning a request's JSON into its type, or into a message that names the field at fault.

use game::{PlayerSpec, SpecError, excerpt};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{ApiError, ErrorCode};

const LISTED_UNKNOWN_FIELDS: usize = 10;
const LONGEST_FAULT: usize = 300;

/// A request, and a warning for each field of it that was not understood.
#[derive(Debug)]
pub struct Read<T> {
    pub request: T,
    pub warnings: Vec<String>,
}

impl<T> Read<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Read<U> {
        Read { request: change(self.request), warnings: self.warnings }
    }
}

/// Parses a request's body as one JSON object. An empty body is an empty object.
pub fn read_object(body: &[u8]) -> Result<Map<String, Value>, ApiError> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    if body.trim_ascii().is_empty() {
        return Ok(Map::new());
    }

    let parsed = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(body));
    let fault = match (parsed, serde_json::from_slice::<serde::de::IgnoredAny>(body)) {
        (Ok(Value::Object(fields)), Ok(_)) => return Ok(fields),
        (Ok(_), Ok(_)) => "it must be one object, such as {\"move\": \"e4\"}".into(),
        (Ok(_), Err(trailing)) => trailing.to_string(),
        (Err(error), _) => describe(&error),
    };
    Err(ErrorCode::MalformedJson.saying(format!("the body is not valid JSON for this API: {fault}")))
}

fn drop_nulls(fields: &mut Map<String, Value>) {
    fields.retain(|_, value| !value.is_null());
    fields.values_mut().filter_map(Value::as_object_mut).for_each(drop_nulls);
}

/// Reads a request from its fields. A field that is empty, or null at any depth, counts as absent.
pub fn read<T: DeserializeOwned>(mut fields: Map<String, Value>) -> Result<Read<T>, ApiError> {
    fields.retain(|_, value| value != "");
    drop_nulls(&mut fields);

    let mut warnings = Vec::new();
    let mut warn = |path: serde_ignored::Path| {
        if warnings.len() < LISTED_UNKNOWN_FIELDS {
            warnings.push(format!(
                "unknown field {:?} was ignored",
                excerpt(&path.to_string().replace("?.", ""))
            ));
        }
    };
    match serde_path_to_error::deserialize(serde_ignored::Deserializer::new(Value::Object(fields), &mut warn))
    {
        Ok(request) => Ok(Read { request, warnings }),
        Err(error) => {
            warnings.insert(0, describe(&error));
            Err(ErrorCode::InvalidField.saying(warnings.join("; ")))
        }
    }
}

/// Reads those of a spec's options that are `wanted`, by the rules of the API's fields of the same names.
pub fn read_options<T: DeserializeOwned>(
    spec: &PlayerSpec,
    wanted: impl Fn(&str) -> bool,
) -> Result<T, SpecError> {
    let field = |(key, value): &(String, String)| {
        let value = match value.to_ascii_lowercase().parse::<bool>() {
            Ok(switch) => Value::Bool(switch),
            Err(_) => Value::from(value.as_str()),
        };
        (key.to_ascii_lowercase(), value)
    };
    let fields = spec.settings().map(field).filter(|(key, _)| wanted(key)).collect();
    read(fields).map(|read| read.request).map_err(|refusal| spec.error(refusal))
}

fn describe(error: &serde_path_to_error::Error<serde_json::Error>) -> String {
    let fault: String = error.inner().to_string().chars().take(LONGEST_FAULT).collect();
    match error.path().to_string().as_str() {
        "." | "?" => fault,
        path => format!("{}: {fault}", excerpt(path)),
    }
}
