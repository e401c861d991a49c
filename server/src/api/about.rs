//! Routes about the server itself.

use app::{
    game::Engine,
    wire::{Health, LevelScale, Qualities, Strategies},
};
use axum::Json;

use super::Call;

/// The server's version, which engines it can find, and what answers for Jev's models.
#[utoipa::path(get, path = "/api/health", responses((status = OK, body = Health)))]
pub async fn health(call: Call) -> Json<Health> {
    let installed =
        |&engine: &Engine| (engine.to_string(), call.hall.machines().engines.locate(engine).is_ok());
    Json(Health {
        ok: true,
        version: env!("CARGO_PKG_VERSION"),
        engines: Engine::ALL.iter().map(installed).collect(),
        models: call.hall.machines().modes(),
    })
}

/// The difficulty scale, and the engines that share it.
#[utoipa::path(get, path = "/api/engine-levels", responses((status = OK, body = LevelScale)))]
pub async fn engine_levels() -> Json<LevelScale> {
    Json(LevelScale::default())
}

/// The settings of the viewer's eval bar.
#[utoipa::path(get, path = "/api/eval-qualities", responses((status = OK, body = Qualities)))]
pub async fn eval_qualities() -> Json<Qualities> {
    Json(Qualities::default())
}

/// The presets, weights and pipelines of a `jev` seat.
#[utoipa::path(get, path = "/api/strategies", responses((status = OK, body = Strategies)))]
pub async fn strategies() -> Json<Strategies> {
    Json(Strategies::default())
}
