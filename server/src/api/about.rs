//! Routes about the server itself.

use axum::{Json, http::StatusCode};
use game::Engine;
use wire::{Health, LevelScale, PlayerList, Qualities, Strategies};

use super::ApiCall;

/// The server's version, which engines it can find, and what answers for Jev's models. 503 while it cannot save.
#[utoipa::path(get, path = "/api/health", responses((status = OK, body = Health), (status = SERVICE_UNAVAILABLE, body = Health)))]
pub async fn health(ApiCall { lab, .. }: ApiCall) -> (StatusCode, Json<Health>) {
    let resources = &lab.games.players().resources;
    let error = lab.games.store().check_health(games::now()).await.err().map(|error| error.to_string());
    let health = Health {
        ok: error.is_none(),
        error,
        version: env!("CARGO_PKG_VERSION"),
        engines: Engine::ALL
            .iter()
            .map(|&engine| (engine.to_string(), resources.check(engine).is_ok()))
            .collect(),
        models: resources.modes(),
    };
    (if health.ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, Json(health))
}

/// The kinds of player that a spec can name, and the operator's own players.
#[utoipa::path(get, path = "/api/players", responses((status = OK, body = PlayerList)))]
pub async fn players(call: ApiCall) -> Json<PlayerList> {
    Json(call.lab.games.players().list())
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
