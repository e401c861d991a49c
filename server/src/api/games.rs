//! Starting and listing games.

use app::wire::{Archive, ArchiveQuery, LogEntry, NewGame, Started, Tokens, Verbosity};
use axum::http::StatusCode;

use super::Call;
use crate::{
    hall::{Visit, machine_move},
    http::{Answer, Body, Failure, Query, Reply},
};

type Created = Result<(StatusCode, Reply<Started>), Failure>;

/// Start a game on the main table, in place of the one there. Levels and engines carry over from game to game.
#[utoipa::path(
    post, path = "/api/game", params(Verbosity), request_body = NewGame,
    responses((status = CREATED, body = Started)),
)]
pub async fn start_main(call: Call, Body(request, warnings): Body<NewGame>) -> Created {
    let visit = call.hall.start_main(request).await?;
    Ok((StatusCode::CREATED, warnings.on(Started { id: None, ..opened(&call, &visit, Tokens::new()).await })))
}

/// Start a game beside the main table. Play it under `/api/games/{id}`.
#[utoipa::path(
    post, path = "/api/games", params(Verbosity), request_body = NewGame,
    responses((status = CREATED, body = Started)),
)]
pub async fn start_beside(call: Call, Body(request, warnings): Body<NewGame>) -> Created {
    let (visit, tokens) = call.hall.start_beside(request).await?;
    Ok((StatusCode::CREATED, warnings.on(opened(&call, &visit, tokens).await)))
}

async fn opened(call: &Call, visit: &Visit, tokens: Tokens) -> Started {
    let snapshot = visit.await_opening().await;
    let first = machine_move(&snapshot, snapshot.game.setup().opening.len() + 1);
    let engine_move = first.filter(|_| !snapshot.game.is_between_machines()).map(LogEntry::from);
    Started { id: Some(snapshot.id.clone()), state: call.full(visit, &snapshot), engine_move, tokens }
}

/// List games, newest first.
#[utoipa::path(get, path = "/api/games", params(ArchiveQuery), responses((status = OK, body = Archive)))]
pub async fn list(call: Call, Query(query): Query<ArchiveQuery>) -> Answer<Archive> {
    Ok(call.hall.archive(query.into()).await?.into())
}
