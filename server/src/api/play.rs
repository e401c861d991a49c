//! What a player does.

use game::{Command, Door};
use games::{AcceptedMove, machine_move};
use wire::{
    DrawReply, DrawRequest, HintReply, HintRequest, LogEntry, MoveReply, MoveRequest, PlayerRequest,
    StateReply, SuggestReply, Suggestion, Verbosity,
};

use super::ApiCall;
use crate::http::{ApiResult, Body};

/// Play a move for the side to move. An engine's reply comes back as `engine_move`. A trainee must have asked
/// for a hint, while it has any, and must send both reasonings, or it loses at once: look for `forfeited`.
#[utoipa::path(
    post, path = "/move", params(Verbosity), request_body = MoveRequest,
    responses((status = OK, body = MoveReply)),
)]
pub async fn make_move(call: ApiCall, Body(request, warnings): Body<MoveRequest>) -> ApiResult<MoveReply> {
    let access = call.access().await?;
    let AcceptedMove { snapshot, ply, repeated } = access.play(request, Door::Api).await?;
    let Some(played) = ply.and_then(|ply| snapshot.game.log().get(ply)).map(LogEntry::from) else {
        let by = snapshot.game.turn().into();
        let reasons = snapshot.game.forfeit_reasons().iter().map(|reason| reason.reason().into()).collect();
        return Ok(warnings.on(MoveReply::Forfeited {
            forfeited: true,
            by,
            reasons,
            state: call.lean(&access, &snapshot),
        }));
    };

    let snapshot = if repeated { snapshot } else { access.await_machine(snapshot).await };
    let engine_move = machine_move(&snapshot, played.ply + 1).map(|reply| LogEntry::from(reply).into());
    Ok(warnings.on(MoveReply::Played {
        played: played.into(),
        engine_move,
        state: call.lean(&access, &snapshot),
    }))
}

/// Suggest a move to a centaur's person, in place of any earlier suggestion. Both reasonings are required.
#[utoipa::path(
    post, path = "/suggest", params(Verbosity), request_body = MoveRequest,
    responses((status = OK, body = SuggestReply)),
)]
pub async fn suggest(call: ApiCall, Body(request, warnings): Body<MoveRequest>) -> ApiResult<SuggestReply> {
    let access = call.access().await?;
    let snapshot = access.suggest(request).await?;
    let suggestion = snapshot.game.proposal().map(Suggestion::from);
    Ok(warnings.on(SuggestReply { suggestion, state: call.lean(&access, &snapshot) }))
}

/// Spend a hint: an engine's move, or Stockfish's evaluation. You still play your own move. A hint that fails
/// costs nothing.
#[utoipa::path(
    post, path = "/phone-a-friend", params(Verbosity), request_body = HintRequest,
    responses((status = OK, body = HintReply)),
)]
pub async fn phone_a_friend(
    call: ApiCall,
    Body(request, warnings): Body<HintRequest>,
) -> ApiResult<HintReply> {
    let access = call.access().await?;
    let (advice, snapshot) = access.hint(request).await?;
    Ok(warnings.on(HintReply { advice, state: call.lean(&access, &snapshot) }))
}

/// Resign; the other side wins.
#[utoipa::path(
    post, path = "/resign", params(Verbosity), request_body = PlayerRequest,
    responses((status = OK, body = StateReply)),
)]
pub async fn resign(call: ApiCall, Body(request, warnings): Body<PlayerRequest>) -> ApiResult<StateReply> {
    let color = request.player.color();
    Ok(warnings.on(call.order(Command::Resign(color)).await?))
}

/// Offer, accept or decline a draw. One offer a move; it stands until the other side answers or moves. A machine
/// answers at once, Jev with its `probability`.
#[utoipa::path(
    post, path = "/draw", params(Verbosity), request_body = DrawRequest,
    responses((status = OK, body = DrawReply)),
)]
pub async fn draw(call: ApiCall, Body(request, warnings): Body<DrawRequest>) -> ApiResult<DrawReply> {
    let access = call.access().await?;
    let (answer, snapshot) = access.draw(request).await?;
    let verdict = answer.and(snapshot.game.draw_verdict()).map(|(_, verdict)| verdict);
    let (probability, mock) = verdict.map_or((None, false), |verdict| (verdict.probability, verdict.mock));
    Ok(warnings.on(DrawReply { answer, probability, mock, state: call.lean(&access, &snapshot) }))
}

/// Go back to this side's last turn. A person or an agent on the other side must agree by posting it too. Hints
/// stay spent.
#[utoipa::path(
    post, path = "/undo", params(Verbosity), request_body = PlayerRequest,
    responses((status = OK, body = StateReply)),
)]
pub async fn undo(call: ApiCall, Body(request, warnings): Body<PlayerRequest>) -> ApiResult<StateReply> {
    let color = request.player.color();
    Ok(warnings.on(call.order(Command::Undo(color)).await?))
}
