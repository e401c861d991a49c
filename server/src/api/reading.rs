//! Routes that read a game.

use app::wire::{
    Analysis, AnalysisQuery, LegalMoves, LegalMovesQuery, MoveList, MovesQuery, Patience, Side, State,
    TranscriptQuery, Verbosity, WaitQuery, WaitReply,
};
use axum::response::Response;

use super::Call;
use crate::http::{self, Answer, Failure, Query};

/// The position, whose turn it is, the result and the hints left.
#[utoipa::path(get, path = "", params(Verbosity), responses((status = OK, body = State)))]
pub async fn state(call: Call) -> Answer<State> {
    let visit = call.look().await?;
    Ok(call.full(&visit, &visit.table.snapshot()).into())
}

/// Checks, hanging pieces, pins and captures. It counts direct attackers and defenders and does not search, so
/// take a hanging piece as a square to look at.
#[utoipa::path(get, path = "/analysis", params(AnalysisQuery), responses((status = OK, body = Analysis)))]
pub async fn analysis(call: Call, Query(query): Query<AnalysisQuery>) -> Answer<Analysis> {
    let game = &call.look().await?.table.snapshot().game;
    Ok(Analysis::of(game, query.color.map_or(game.turn(), Side::color)).into())
}

/// The legal moves of the side to move; none once the game is over.
#[utoipa::path(get, path = "/legal-moves", params(LegalMovesQuery), responses((status = OK, body = LegalMoves)))]
pub async fn legal_moves(call: Call, Query(query): Query<LegalMovesQuery>) -> Answer<LegalMoves> {
    Ok(LegalMoves::of(&call.look().await?.table.snapshot().game, query.origin()?, query.format).into())
}

/// The moves so far, with their chat and Jev's `judgement`; once the game is over, with their reasoning too.
#[utoipa::path(get, path = "/moves", params(MovesQuery), responses((status = OK, body = MoveList)))]
pub async fn moves(call: Call, Query(query): Query<MovesQuery>) -> Answer<MoveList> {
    Ok(MoveList::after(&call.look().await?.table.snapshot().game, query.from.unwrap_or(1).saturating_sub(1))
        .into())
}

/// Block until it is this side's turn or the game ends. If `changed` is false the time ran out: ask again.
#[utoipa::path(get, path = "/wait", params(WaitQuery, Patience, Verbosity), responses((status = OK, body = WaitReply)))]
pub async fn wait(
    call: Call,
    Query(query): Query<WaitQuery>,
    Query(patience): Query<Patience>,
) -> Answer<WaitReply> {
    let changed = |state: State| Ok(WaitReply::Changed { changed: true, state: state.into() }.into());
    let Some(visit) = call.hall.find(&call.place).await? else { return changed(State::not_started()) };
    let color = query.color.color();
    let snapshot = call.hall.await_turn(&visit, color, patience).await?;
    let game = &snapshot.game;
    if game.calls_on(color) {
        return changed(call.lean(&visit, &snapshot));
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
pub async fn transcript(call: Call, Query(query): Query<TranscriptQuery>) -> Result<Response, Failure> {
    http::transcript(&call.visit().await?.table.snapshot(), query)
}
