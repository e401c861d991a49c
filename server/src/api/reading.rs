//! Routes that read a game.

use axum::{
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
};
use games::SnapshotKey;
use wire::{
    Analysis, AnalysisQuery, Detail, LegalMoves, LegalMovesQuery, MoveList, MovesQuery, Patience, Review,
    Side, State, TranscriptQuery, Verbosity, WaitQuery, WaitReply,
};

use super::ApiCall;
use crate::http::{self, ApiResult, HttpError, Query};

/// The position, whose turn it is, the result and the hints left.
#[utoipa::path(get, path = "", params(Verbosity), responses((status = OK, body = State)))]
pub async fn state(call: ApiCall) -> Result<Response, HttpError> {
    let access = call.look().await?;
    let snapshot = access.table.snapshot();
    let write = || http::json_text(call.full(&access, &snapshot));

    let is_alike_for_all = call.verbosity.detail(Detail::Full) == Detail::Full
        && !snapshot.game.setup().private
        && snapshot.game.clock().is_none();
    let json = if is_alike_for_all {
        access.table.state_json.text(SnapshotKey::of(&snapshot), write)
    } else {
        write()
    };
    Ok(([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], json).into_response())
}

/// Checks, hanging pieces, pins and captures. It counts direct attackers and defenders and does not search, so
/// take a hanging piece as a square to look at.
#[utoipa::path(get, path = "/analysis", params(AnalysisQuery), responses((status = OK, body = Analysis)))]
pub async fn analysis(call: ApiCall, Query(query): Query<AnalysisQuery>) -> ApiResult<Analysis> {
    let game = &call.look().await?.aided()?.game;
    Ok(Analysis::of(game, query.color.map_or(game.turn(), Side::color)).into())
}

/// The legal moves of the side to move; none once the game is over.
#[utoipa::path(get, path = "/legal-moves", params(LegalMovesQuery), responses((status = OK, body = LegalMoves)))]
pub async fn legal_moves(call: ApiCall, Query(query): Query<LegalMovesQuery>) -> ApiResult<LegalMoves> {
    Ok(LegalMoves::of(&call.look().await?.aided()?.game, query.origin()?, query.format).into())
}

/// The moves so far, with their chat, Jev's `judgement` and a model's `tries`; once the game is over, with their reasoning too.
#[utoipa::path(get, path = "/moves", params(MovesQuery), responses((status = OK, body = MoveList)))]
pub async fn moves(call: ApiCall, Query(query): Query<MovesQuery>) -> ApiResult<MoveList> {
    let snapshot = call.look().await?.table.snapshot();
    let skipped = query.from.unwrap_or(1).saturating_sub(1);
    Ok(MoveList::after(&snapshot.game, skipped).into())
}

/// Block until it is this side's turn or the game ends. If `changed` is false the time ran out: ask again.
#[utoipa::path(get, path = "/wait", params(WaitQuery, Patience, Verbosity), responses((status = OK, body = WaitReply)))]
pub async fn wait(
    call: ApiCall,
    Query(query): Query<WaitQuery>,
    Query(patience): Query<Patience>,
) -> ApiResult<WaitReply> {
    let changed = |state: State| Ok(WaitReply::Changed { changed: true, state: state.into() }.into());
    let Some(access) = call.lab.games.find(&call.place).await? else { return changed(State::not_started()) };

    let color = query.color.color();
    let snapshot = call.lab.games.await_turn(&access, color, patience).await?;
    let game = &snapshot.game;
    if game.calls_on(color) {
        return changed(call.lean(&access, &snapshot));
    }

    let unchanged = WaitReply::Unchanged {
        changed: false,
        turn: game.turn().into(),
        game_over: false,
        draw_offer: game.draw_offer().map(Side::from),
        undo_request: game.undo_request().map(Side::from),
        engine_error: snapshot.engine_error.clone(),
    };
    Ok(unchanged.into())
}

/// A finished game as PGN, with its chat, reasoning and evaluations.
#[utoipa::path(
    get, path = "/transcript", params(TranscriptQuery),
    responses((status = OK, body = String, content_type = "application/x-chess-pgn")),
)]
pub async fn transcript(call: ApiCall, Query(query): Query<TranscriptQuery>) -> Result<Response, HttpError> {
    http::transcript(&call.lab, call.access().await?.table.snapshot(), query).await
}

/// Stockfish's verdict on each move of a finished game. The first call waits while it is worked out.
#[utoipa::path(get, path = "/review", responses((status = OK, body = Review)))]
pub async fn review(call: ApiCall) -> ApiResult<Review> {
    let snapshot = call.access().await?.table.snapshot();
    Ok(call.lab.await_review(snapshot).await?.into())
}
