//! `GET /api`: the OpenAPI description of the handlers, cut down to what an agent needs to read.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::document::{DocumentedField, Operation};
use crate::api::routes::{ANY_GAME, MAIN_TABLE};

#[derive(Debug, Serialize)]
pub struct Outline {
    name: &'static str,
    version: &'static str,
    notes: [String; 3],
    endpoints: BTreeMap<String, RouteOutline>,
}

#[derive(Debug, Serialize)]
struct RouteOutline {
    description: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    query: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    body: BTreeMap<String, String>,
}

impl Outline {
    pub fn of(document: &Value) -> Self {
        let endpoints =
            Operation::all(document).map(|operation| (operation.route(), RouteOutline::of(&operation)));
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
                "A refusal is {\"error\", \"code\"} and changes nothing. The tools of MCP are at /mcp."
                    .into(),
            ],
            endpoints: endpoints.collect(),
        }
    }
}

impl RouteOutline {
    fn of(operation: &Operation) -> Self {
        let by_name = |fields: Vec<DocumentedField>| {
            fields.into_iter().map(|field| (field.name.into(), field.text)).collect()
        };
        Self {
            description: operation.text(),
            query: by_name(operation.query()),
            body: by_name(operation.body()),
        }
    }
}
