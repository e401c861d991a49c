//! What a game's owner does.

use game::Command;
use games::machine_move;
use wire::{LogEntry, Nothing, StateReply, StepReply, StrategyRequest, Verbosity};

use super::ApiCall;
use crate::http::{ApiResult, Body};

/// End the game with no winner.
#[utoipa::path(post, path = "/abort", params(Verbosity), responses((status = OK, body = StateReply)))]
pub async fn abort(call: ApiCall, Body(_, warnings): Body<Nothing>) -> ApiResult<StateReply> {
    Ok(warnings.on(call.order(Command::Abort).await?))
}

/// Halt a game between two machines, and its clock.
#[utoipa::path(post, path = "/pause", params(Verbosity), responses((status = OK, body = StateReply)))]
pub async fn pause(call: ApiCall, Body(_, warnings): Body<Nothing>) -> ApiResult<StateReply> {
    Ok(warnings.on(call.order(Command::Pause).await?))
}

/// Let two paused machines play on.
#[utoipa::path(post, path = "/resume", params(Verbosity), responses((status = OK, body = StateReply)))]
pub async fn resume(call: ApiCall, Body(_, warnings): Body<Nothing>) -> ApiResult<StateReply> {
    Ok(warnings.on(call.order(Command::Resume).await?))
}

/// Have two machines play one move and then stay paused. The move comes back as `engine_move`.
#[utoipa::path(post, path = "/step", params(Verbosity), responses((status = OK, body = StepReply)))]
pub async fn step(call: ApiCall, Body(_, warnings): Body<Nothing>) -> ApiResult<StepReply> {
    let access = call.access().await?;
    let ordered = access.order(Command::Step).await?;
    let next = ordered.game.log().len() + 1;
    let snapshot = access.await_machine(ordered).await;
    let engine_move = machine_move(&snapshot, next).map(LogEntry::from);
    Ok(warnings.on(StepReply { engine_move, state: call.lean(&access, &snapshot) }))
}

/// Change a `jev` seat's preset or weights, from its next move on. The state's `jev` shows them.
#[utoipa::path(
    post, path = "/strategy", params(Verbosity), request_body = StrategyRequest,
    responses((status = OK, body = StateReply)),
)]
pub async fn strategy(
    call: ApiCall,
    Body(request, warnings): Body<StrategyRequest>,
) -> ApiResult<StateReply> {
    let access = call.access().await?;
    let snapshot = access.set_strategy(request).await?;
    Ok(warnings.on(StateReply { state: call.full(&access, &snapshot) }))
}
