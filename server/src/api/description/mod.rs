//! The API describing itself: one OpenAPI document made from the handlers, and two ways to read it.

mod document;
mod examples;
mod openapi;
mod outline;
mod page;

use axum::{Json, response::Html};
use outline::Outline;
use serde_json::Value;

/// The whole OpenAPI document. It is seldom read, so it is made anew each time and not kept in memory.
fn whole() -> Value {
    openapi::complete(super::routes::openapi())
}

/// Every route with its fields, for an agent to read.
#[utoipa::path(get, path = "/api", responses((status = OK, body = Object)))]
pub async fn list_routes() -> Json<Outline> {
    Json(Outline::of(&whole()))
}

/// The whole API as OpenAPI 3.1, with the shape of every answer.
#[utoipa::path(get, path = "/api/openapi.json", responses((status = OK, body = Object)))]
pub async fn openapi_document() -> Json<Value> {
    Json(whole())
}

/// The API reference as a page for people. It works offline.
#[utoipa::path(get, path = "/api/docs", responses((status = OK, body = String, content_type = "text/html")))]
pub async fn reference_page() -> Html<String> {
    Html(page::render(&whole()))
}
