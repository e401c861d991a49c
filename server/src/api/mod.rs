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

use app::{
    game::Command,
    wire::{Detail, ErrorCode, Place, Snapshot, State, StateReply, Verbosity},
};
use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
pub use routes::router;

use crate::{
    hall::{Hall, Visit},
    http::{Failure, Query, bearer_token},
};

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
    async fn order(&self, command: Command) -> Result<StateReply, Failure> {
        let visit = self.visit().await?;
        let snapshot = visit.order(command).await?;
        Ok(StateReply { state: self.lean(&visit, &snapshot) })
    }
}
