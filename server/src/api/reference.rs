//! `GET /api`: the OpenAPI description of the handlers, cut down to what an agent needs to read.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use utoipa::openapi::OpenApi;

use super::{ANY_GAME, MAIN_TABLE};

#[derive(Debug, Serialize)]
pub struct Reference {
    name: &'static str,
    version: &'static str,
    notes: [String; 3],
    endpoints: BTreeMap<String, Endpoint>,
}

#[derive(Debug, Serialize)]
struct Endpoint {
    description: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    query: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    body: BTreeMap<String, String>,
}

impl Reference {
    pub fn of(description: &OpenApi) -> Self {
        let document = serde_json::to_value(description).unwrap_or_default();
        let paths = entries(&document["paths"]).filter(|(path, _)| !path.starts_with(ANY_GAME));
        let endpoints = paths.flat_map(|(path, methods)| {
            entries(methods).map(|(method, operation)| {
                let route = format!("{} {}", method.to_uppercase(), path.trim_end_matches('/'));
                (route, Endpoint::of(operation, &document))
            })
        });
        Self {
            name: "computer-chess",
            version: env!("CARGO_PKG_VERSION"),
            notes: [
                format!(
                    "Start a game with POST {MAIN_TABLE}, then alternate GET {MAIN_TABLE}/wait and POST {MAIN_TABLE}/move."
                ),
                format!(
                    "GET {MAIN_TABLE} and every {MAIN_TABLE}/X also exist for any game, under {ANY_GAME}."
                ),
                "A refusal is {\"error\", \"code\"} and changes nothing.".into(),
            ],
            endpoints: endpoints.collect(),
        }
    }
}

impl Endpoint {
    fn of(operation: &Value, document: &Value) -> Self {
        let body = resolve(&operation["requestBody"]["content"]["application/json"]["schema"], document);
        let query = items(&operation["parameters"]).map(|parameter| {
            let text = describe(parameter["required"] == true, parameter, &parameter["schema"], document);
            (parameter["name"].as_str().unwrap_or_default().to_owned(), text)
        });
        let fields = entries(&body["properties"]).map(|(name, field)| {
            let required = items(&body["required"]).any(|required| required == name);
            (name.clone(), describe(required, field, field, document))
        });
        let description = sentences([&operation["summary"], &operation["description"]]);
        Self { description, query: query.collect(), body: fields.collect() }
    }
}

/// "Required. One of: white, black. The side that acts."
fn describe(required: bool, field: &Value, schema: &Value, document: &Value) -> String {
    // An optional field of a named type is "one of null and that type".
    let inner = items(&schema["oneOf"]).find(|choice| choice["type"] != "null").unwrap_or(schema);
    let words: Vec<_> = items(&resolve(inner, document)["enum"]).filter_map(Value::as_str).collect();
    let choices = (!words.is_empty()).then(|| format!("One of: {}.", words.join(", ")));
    let own_text = if field["description"].is_null() { &inner["description"] } else { &field["description"] };
    sentences([&required.then_some("Required.").into(), &choices.into(), own_text])
}

fn sentences<const N: usize>(parts: [&Value; N]) -> String {
    parts.iter().filter_map(|part| part.as_str()).collect::<Vec<_>>().join(" ").replace('\n', " ")
}

fn resolve<'a>(schema: &'a Value, document: &'a Value) -> &'a Value {
    schema["$ref"]
        .as_str()
        .and_then(|target| document.pointer(target.trim_start_matches('#')))
        .unwrap_or(schema)
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}
