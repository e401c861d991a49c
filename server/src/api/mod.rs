//! The REST API. Each handler's doc comment is its entry in `GET /api`.

mod about;
mod description;
mod games;
mod matches;
mod play;
mod reading;
mod routes;
mod settings;
mod steering;

use std::sync::Arc;

use ::games::GameAccess;
use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
use game::Command;
use lab::Lab;
pub use routes::router;
use wire::{Detail, ErrorCode, GameRef, Snapshot, State, StateReply, Verbosity};

use crate::http::{HttpError, Query, bearer_token};

/// What every request brings: the game that it means, its token, and how much detail it wants.
struct ApiCall {
    lab: Arc<Lab>,
    place: GameRef,
    verbosity: Verbosity,
}

impl FromRequestParts<Arc<Lab>> for ApiCall {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, lab: &Arc<Lab>) -> Result<Self, HttpError> {
        let id = Option::<Path<String>>::from_request_parts(parts, lab).await;
        let game = id.map_err(|_| ErrorCode::NoGame.saying("no game has this id"))?.map(|Path(id)| id.into());
        let Query(verbosity) = Query::from_request_parts(parts, lab).await?;
        Ok(Self { lab: lab.clone(), place: GameRef { game, token: bearer_token(&parts.headers) }, verbosity })
    }
}

impl ApiCall {
    /// Finds the game in order to read it. If there is none, the refusal is "not found".
    async fn look(&self) -> Result<GameAccess, HttpError> {
        Ok(self.lab.games.look(&self.place).await?)
    }

    /// Finds the game in order to act on it. If there is none, the request is a bad one.
    async fn access(&self) -> Result<GameAccess, HttpError> {
        Ok(self.lab.games.access(&self.place).await?)
    }

    /// The state in the detail that the request asks for, and lean by default.
    fn lean(&self, access: &GameAccess, snapshot: &Snapshot) -> State {
        access.state(snapshot, self.verbosity.detail(Detail::Lean))
    }

    /// The state in the detail that the request asks for, and full by default.
    fn full(&self, access: &GameAccess, snapshot: &Snapshot) -> State {
        access.state(snapshot, self.verbosity.detail(Detail::Full))
    }

    /// Runs a command whose whole answer is the new state.
    async fn order(&self, command: Command) -> Result<StateReply, HttpError> {
        let access = self.access().await?;
        let snapshot = access.order(command).await?;
        Ok(StateReply { state: self.lean(&access, &snapshot) })
    }
}
