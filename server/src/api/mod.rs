//! The REST API. Each handler's doc comment is its entry in `GET /api`.

mod about;
mod description;
mod games;
mod play;
mod reading;
mod settings;
mod steering;

use std::sync::Arc;

use app::{
    game::Command,
    wire::{Detail, ErrorCode, Place, Role, Snapshot, State, StateReply, Verbosity},
};
use axum::{
    Router,
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    hall::{Hall, Visit},
    http::{Failure, Query, bearer_token},
};

const MAIN_TABLE: &str = "/api/game";
const ANY_GAME: &str = "/api/games/{id}";

pub fn router(hall: Arc<Hall>) -> Router {
    Router::from(routes()).with_state(hall)
}

fn routes() -> OpenApiRouter<Arc<Hall>> {
    OpenApiRouter::new()
        .routes(routes!(description::list_routes))
        .routes(routes!(description::openapi_document))
        .routes(routes!(description::reference_page))
        .routes(routes!(about::health))
        .routes(routes!(about::engine_levels))
        .routes(routes!(about::eval_qualities))
        .routes(routes!(about::strategies))
        .routes(routes!(games::start_beside, games::list))
        .nest(MAIN_TABLE, game_routes())
        .nest(ANY_GAME, game_routes())
        // After the nesting, which would overwrite the description of its path.
        .routes(routes!(games::start_main))
}

fn game_routes() -> OpenApiRouter<Arc<Hall>> {
    OpenApiRouter::new()
        .routes(routes!(reading::state))
        .routes(routes!(reading::analysis))
        .routes(routes!(reading::legal_moves))
        .routes(routes!(reading::moves))
        .routes(routes!(reading::wait))
        .routes(routes!(reading::transcript))
        .routes(routes!(play::make_move))
        .routes(routes!(play::suggest))
        .routes(routes!(play::phone_a_friend))
        .routes(routes!(play::resign))
        .routes(routes!(play::draw))
        .routes(routes!(play::undo))
        .routes(routes!(steering::abort))
        .routes(routes!(steering::pause))
        .routes(routes!(steering::resume))
        .routes(routes!(steering::step))
        .routes(routes!(steering::strategy))
        .routes(routes!(settings::level))
        .routes(routes!(settings::engine))
        .routes(routes!(settings::name))
        .routes(routes!(settings::eval_quality))
}

/// What every request brings: the game that it means, its token, and how much detail it wants.
struct Call {
    hall: Arc<Hall>,
    place: Place,
    verbosity: Verbosity,
}

impl FromRequestParts<Arc<Hall>> for Call {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, hall: &Arc<Hall>) -> Result<Self, Failure> {
        let id = Option::<Path<String>>::from_request_parts(parts, hall).await;
        let game = id.map_err(|_| ErrorCode::NoGame.saying("no game has this id"))?.map(|Path(id)| id.into());
        let Query(verbosity) = Query::from_request_parts(parts, hall).await?;
        Ok(Self { hall: hall.clone(), place: Place { game, token: bearer_token(&parts.headers) }, verbosity })
    }
}

impl Call {
    async fn look(&self) -> Result<Visit, Failure> {
        Ok(self.hall.look(&self.place).await?)
    }

    async fn visit(&self) -> Result<Visit, Failure> {
        Ok(self.hall.visit(&self.place).await?)
    }

    fn lean(&self, visit: &Visit, snapshot: &Snapshot) -> State {
        visit.state(snapshot, self.verbosity.detail(Detail::Lean))
    }

    fn full(&self, visit: &Visit, snapshot: &Snapshot) -> State {
        visit.state(snapshot, self.verbosity.detail(Detail::Full))
    }

    /// Runs a command whose whole answer is the new state.
    async fn order(&self, role: Role, command: Command) -> Result<StateReply, Failure> {
        let visit = self.visit().await?;
        let snapshot = visit.order(role, command).await?;
        Ok(StateReply { state: self.lean(&visit, &snapshot) })
    }
}
