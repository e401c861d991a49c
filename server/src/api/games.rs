//! Starting and listing games.

use axum::http::StatusCode;
use games::{GameAccess, Naming, machine_move};
use wire::{Archive, ArchiveQuery, LogEntry, NewGame, Started, Tokens, Verbosity};

use super::ApiCall;
use crate::http::{ApiResult, Body, HttpError, JsonReply, Query};

type CreatedGame = Result<(StatusCode, JsonReply<Started>), HttpError>;

/// Start a game on the main table, in place of the one there. Levels and engines carry over from game to game.
#[utoipa::path(
    post, path = "/api/game", params(Verbosity), request_body = NewGame,
    responses((status = CREATED, body = Started)),
)]
pub async fn start_main(call: ApiCall, Body(request, warnings): Body<NewGame>) -> CreatedGame {
    let access = call.lab.games.start_main(request).await?;
    Ok((
        StatusCode::CREATED,
        warnings.on(Started { id: None, ..opened(&call, &access, Tokens::new()).await }),
    ))
}

/// Start a game beside the main table. Play it under `/api/games/{id}`.
#[utoipa::path(
    post, path = "/api/games", params(Verbosity), request_body = NewGame,
    responses((status = CREATED, body = Started)),
)]
pub async fn start_beside(call: ApiCall, Body(request, warnings): Body<NewGame>) -> CreatedGame {
    let (access, tokens) = call.lab.games.start_beside(request).await?;
    Ok((StatusCode::CREATED, warnings.on(opened(&call, &access, tokens).await)))
}

async fn opened(call: &ApiCall, access: &GameAccess, tokens: Tokens) -> Started {
    let snapshot = access.await_opening().await;
    let first = machine_move(&snapshot, snapshot.game.setup().opening.len() + 1);
    let engine_move = first.filter(|_| !snapshot.game.is_between_machines()).map(LogEntry::from);
    Started { id: Some(snapshot.id.clone()), state: call.full(access, &snapshot), engine_move, tokens }
}

/// List games, newest first.
#[utoipa::path(get, path = "/api/games", params(ArchiveQuery), responses((status = OK, body = Archive)))]
pub async fn list(call: ApiCall, Query(query): Query<ArchiveQuery>) -> ApiResult<Archive> {
    Ok(call.lab.games.archive(query, Naming::Whole, None).await?.into())
}
