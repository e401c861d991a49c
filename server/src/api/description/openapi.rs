//! Adding to the handlers' own descriptions what they all share: ids, tokens, refusals and examples.

use std::collections::{BTreeMap, BTreeSet};

use axum::http::StatusCode;
use game::{PlayerSpec, SeatKind};
use lab_wire::{ExtentTerms, RunKind};
use serde_json::{Map, Value, json};
use utoipa::{OpenApi as _, openapi::OpenApi};
use wire::{ApiError, ErrorCode, SeatChoice};

use super::{
    document::{entries, items, sentences},
    examples,
};
use crate::{api::routes::ANY_GAME, http::status_of};

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "computer-chess",
        description = "Chess for agents. Every route of the main table, /api/game, also exists for any game under \
            /api/games/{id}. A body is JSON whatever its Content-Type. An unknown field is ignored, and listed under \
            `warnings` in the answer. A refusal changes nothing.",
    ),
    components(schemas(ApiError))
)]
struct DocumentFrame;

pub fn complete(handlers: OpenApi) -> Value {
    let mut document =
        serde_json::to_value(DocumentFrame::openapi().merge_from(handlers)).unwrap_or_default();
    let paths = entries(&document["paths"]).map(|(path, methods)| {
        let path = path.trim_end_matches('/');
        let operations =
            entries(methods).map(|(method, entry)| (method.clone(), operation(path, entry.clone())));
        (path.to_owned(), Value::Object(operations.collect()))
    });
    document["paths"] = Value::Object(paths.collect());
    document["components"]["responses"] = Value::Object(refusals().collect());

    let about = "A seat's token in a private game, or a key of a match.";
    document["components"]["securitySchemes"] = json!({
        "token": {"type": "http", "scheme": "bearer", "description": about},
        "access": {"type": "apiKey", "in": "header", "name": "X-Access-Token", "description": "If the server has one."},
    });
    document["security"] = json!([{}, {"token": []}, {"access": []}, {"token": [], "access": []}]);

    // A flattened option comes out as "this or null", where it means "all of these fields or none".
    document["components"]["schemas"]["State"]["allOf"][0] =
        json!({"oneOf": [{"$ref": "#/components/schemas/Fixed"}, {"not": {"required": ["started"]}}]});
    let parts = document["components"]["schemas"]["Report"]["allOf"].as_array_mut().into_iter().flatten();
    for optional in parts.filter(|part| part["oneOf"].is_array()) {
        *optional = json!({"oneOf": [{"$ref": "#/components/schemas/PuzzleReport"}, {"not": {"required": ["solved"]}}]});
    }

    for kind in RunKind::ALL {
        document["components"]["schemas"][format!("New{kind:?}")] = kind.request_schema();
    }
    document["components"]["schemas"]["Resumption"] = ExtentTerms::request_schema();
    list_seat_types(&mut document["components"]["schemas"]);
    for (name, example) in examples::by_schema() {
        document["components"]["schemas"][name]["examples"] = json!([example]);
    }
    document
}

/// Lists every type of seat in the roster's schema. A game names more types than a request can ask for by `white` and
/// `black`, and only the `players` crate knows them all.
fn list_seat_types(schemas: &mut Value) {
    let choices = SeatChoice::ALL.iter().map(|choice| choice.kind());
    let of_players = players::kinds().map(|kind| PlayerSpec::new(kind.id, "", Vec::new()).seat_kind());
    let all: BTreeSet<_> =
        choices.chain(of_players).chain([SeatKind::PUZZLES]).map(|kind| kind.to_string()).collect();
    let seat = json!({"type": "string", "enum": all});
    schemas["Roster"]["properties"]["players"] = json!({
        "type": "object",
        "description": "The type of each seat.",
        "required": ["white", "black"],
        "properties": {"white": seat, "black": seat},
    });
}

fn operation(path: &str, mut entry: Value) -> Value {
    // A doc comment's first paragraph becomes the summary, however long it is.
    let text = sentences([&entry["summary"], &entry["description"]]);
    entry["summary"] = text.split_inclusive(". ").next().unwrap_or_default().trim().into();
    entry["description"] = text.into();

    if path.starts_with(ANY_GAME) {
        entry["operationId"] = format!("{}_by_id", entry["operationId"].as_str().unwrap_or_default()).into();
    }
    if path.contains("{id}") {
        let id = json!({"name": "id", "in": "path", "required": true, "schema": {"type": "string"}});
        entry["parameters"] = [id].into_iter().chain(items(&entry["parameters"]).cloned()).collect();
    }

    let mut responses = entry["responses"].as_object().cloned().unwrap_or_else(Map::new);
    for success in responses.values_mut() {
        success["description"] = "Done.".into();
    }
    let refer = |(status, _): (String, _)| {
        (status.clone(), json!({"$ref": format!("#/components/responses/{status}")}))
    };
    entry["responses"] = Value::Object(responses.into_iter().chain(refusals().map(refer)).collect());
    entry
}

/// A response for each status, with the codes that it goes with.
fn refusals() -> impl Iterator<Item = (String, Value)> {
    let mut codes: BTreeMap<u16, Vec<&str>> = BTreeMap::new();
    for code in ErrorCode::ALL.iter().filter(|code| code.is_sent_over_rest()) {
        codes.entry(status_of(*code)).or_default().push(code.as_str());
    }
    codes.into_iter().map(|(status, codes)| {
        let reason = StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
        let response = json!({
            "description": format!("{}. Codes: {}.", reason.unwrap_or_default(), codes.join(", ")),
            "content": {"application/json": {"schema": {"$ref": "#/components/schemas/ApiError"}}},
        });
        (status.to_string(), response)
    })
}
