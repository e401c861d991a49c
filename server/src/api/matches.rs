//! Matches, ratings and the ladder.

use std::sync::Arc;

use axum::{
    Json,
    extract::{FromRequestParts, Path, State, rejection::PathRejection},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use lab::{Lab, RunPart, ladder};
use lab_wire::{
    ExportQuery, ExtentTerms, Forecast, Ladder, Leaderboard, LeaderboardQuery, MatchList, MatchListQuery,
    MoveRow, NewKeys, NewRun, Next, PgnQuery, Profile, ProfileQuery, RunKind, RunView, Slot,
};
use wire::{ErrorCode, MatchId, Nothing, Patience, Read};

use crate::http::{self, ApiResult, Body, Fields, HttpError, Query, Warnings, bearer_token};

type CreatedRun = Result<Response, HttpError>;

/// The match that the path names, and the request's key.
pub struct ChosenRun(RunPart, Option<String>);

impl FromRequestParts<Arc<Lab>> for ChosenRun {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, lab: &Arc<Lab>) -> Result<Self, HttpError> {
        let id = Path::<MatchId>::from_request_parts(parts, lab).await;
        let Path(id) = id.map_err(|_| ErrorCode::NoMatch.saying("no match has this id"))?;
        Ok(Self(lab.find_run(&id).await?, bearer_token(&parts.headers)))
    }
}

async fn start(lab: Arc<Lab>, kind: RunKind, Fields(fields): Fields) -> CreatedRun {
    let Read { request, warnings } = NewRun::read(kind, fields)?;
    if request.is_dry_run {
        return Ok(Warnings(warnings).on(lab.forecast(request).await?).into_response());
    }
    let started = lab.start_run(request).await?;
    Ok((StatusCode::CREATED, Warnings(warnings).on(started)).into_response())
}

/// Start a match. An agent then takes its key to `/api/matches/{id}/next`.
#[utoipa::path(post, path = "/api/matches", request_body = ref("#/components/schemas/NewMatch"), responses((status = CREATED, body = NewKeys), (status = OK, body = Forecast)))]
pub async fn start_match(State(lab): State<Arc<Lab>>, fields: Fields) -> CreatedRun {
    start(lab, RunKind::Match, fields).await
}

/// Rate a player on the ladder. It is `a` of the report, whose `elo` is its rating.
#[utoipa::path(post, path = "/api/ratings", request_body = ref("#/components/schemas/NewRating"), responses((status = CREATED, body = NewKeys), (status = OK, body = Forecast)))]
pub async fn start_rating(State(lab): State<Arc<Lab>>, fields: Fields) -> CreatedRun {
    start(lab, RunKind::Rating, fields).await
}

/// Have a player solve puzzles. Each is a short game, which a wrong move ends.
#[utoipa::path(post, path = "/api/puzzles", request_body = ref("#/components/schemas/NewPuzzles"), responses((status = CREATED, body = NewKeys), (status = OK, body = Forecast)))]
pub async fn start_puzzles(State(lab): State<Arc<Lab>>, fields: Fields) -> CreatedRun {
    start(lab, RunKind::Puzzles, fields).await
}

/// Start a round robin or a gauntlet. Its id fits every route under `/api/matches/{id}`, as does that of each pairing.
#[utoipa::path(post, path = "/api/tournaments", request_body = ref("#/components/schemas/NewTournament"), responses((status = CREATED, body = NewKeys), (status = OK, body = Forecast)))]
pub async fn start_tournament(State(lab): State<Arc<Lab>>, fields: Fields) -> CreatedRun {
    start(lab, RunKind::Tournament, fields).await
}

/// List matches, ratings and tournaments, newest first.
#[utoipa::path(get, path = "/api/matches", params(MatchListQuery), responses((status = OK, body = MatchList)))]
pub async fn list_matches(
    State(lab): State<Arc<Lab>>,
    Query(query): Query<MatchListQuery>,
) -> ApiResult<MatchList> {
    Ok(lab.list_runs(query).await?.into())
}

/// How a match, a rating or a tournament stands.
#[utoipa::path(get, path = "/api/matches/{id}", responses((status = OK, body = RunView)))]
pub async fn match_state(ChosenRun(run, _): ChosenRun) -> Json<RunView> {
    Json(run.view())
}

/// Block until your agent has a game or the match is over. Send its key as the Bearer token. With neither `game` nor
/// a true `done` the time ran out: ask again.
#[utoipa::path(get, path = "/api/matches/{id}/next", params(Slot, Patience), responses((status = OK, body = Next)))]
pub async fn next_game(
    State(lab): State<Arc<Lab>>,
    ChosenRun(run, key): ChosenRun,
    Query(slot): Query<Slot>,
    Query(patience): Query<Patience>,
) -> ApiResult<Next> {
    Ok(run.next(&lab, key.as_deref(), slot, patience).await?.into())
}

/// Stop a run, with its `stop` key as the Bearer token. On a server with an access token, that is enough. The games in
/// play stay at their moves; to an agent they read as aborted.
#[utoipa::path(post, path = "/api/matches/{id}/stop", responses((status = OK, body = RunView)))]
pub async fn stop_match(
    State(lab): State<Arc<Lab>>,
    ChosenRun(run, key): ChosenRun,
    Body(_, warnings): Body<Nothing>,
) -> ApiResult<RunView> {
    Ok(warnings.on(lab.stop_run(&run, key.as_deref()).await?))
}

/// Go on from the same moves with a run that has stopped, or extend one that has finished. Send its `stop` key as the
/// Bearer token, if it has one.
#[utoipa::path(post, path = "/api/matches/{id}/resume", request_body = ref("#/components/schemas/Resumption"), responses((status = OK, body = RunView)))]
pub async fn resume_match(
    State(lab): State<Arc<Lab>>,
    ChosenRun(run, key): ChosenRun,
    Body(request, warnings): Body<ExtentTerms>,
) -> ApiResult<RunView> {
    Ok(warnings.on(lab.resume_run(&run, key.as_deref(), request).await?))
}

/// The games of a match that count, as standard PGN.
#[utoipa::path(get, path = "/api/matches/{id}/pgn", params(PgnQuery), responses((status = OK, body = String, content_type = "application/x-chess-pgn")))]
pub async fn match_pgn(
    State(lab): State<Arc<Lab>>,
    ChosenRun(run, _): ChosenRun,
    Query(query): Query<PgnQuery>,
) -> Response {
    http::match_pgn(lab, run, query)
}

/// The games of a match that count, as JSON Lines with a row for each move.
#[utoipa::path(get, path = "/api/matches/{id}/moves", params(ExportQuery), responses((status = OK, body = MoveRow, content_type = "application/x-ndjson")))]
pub async fn match_moves(
    State(lab): State<Arc<Lab>>,
    ChosenRun(run, _): ChosenRun,
    Query(query): Query<ExportQuery>,
) -> Result<Response, HttpError> {
    http::match_moves(lab, run, wire::is_on(query.review.as_deref()))
}

/// The rungs that a `sparring` seat can play, with their measured ratings.
#[utoipa::path(get, path = "/api/ladder", responses((status = OK, body = Ladder)))]
pub async fn rungs() -> Json<&'static Ladder> {
    Json(ladder::Course::default().ladder())
}

/// The players of one pool of the data folder's games, on one scale.
#[utoipa::path(get, path = "/api/leaderboard", params(LeaderboardQuery), responses((status = OK, body = Leaderboard)))]
pub async fn leaderboard(
    State(lab): State<Arc<Lab>>,
    Query(query): Query<LeaderboardQuery>,
) -> ApiResult<Leaderboard> {
    Ok(lab.leaderboard(query).await?.into())
}

/// Why a player loses. It has the player's latest games reviewed, and waits for that until the timeout. If `complete`
/// is false, the reviews go on: ask again.
#[utoipa::path(get, path = "/api/players/{name}/profile", params(("name" = String, Path, description = "A row of the leaderboard, or a seat's name"), ProfileQuery, Patience), responses((status = OK, body = Profile)))]
pub async fn profile(
    State(lab): State<Arc<Lab>>,
    name: Result<Path<String>, PathRejection>,
    Query(ProfileQuery { pool }): Query<ProfileQuery>,
    Query(patience): Query<Patience>,
) -> ApiResult<Profile> {
    let Path(name) = name.map_err(|_| ErrorCode::NotFound.saying("no player has this name"))?;
    let record = lab.record(&name, pool).await?;
    lab.await_reviews(&record, patience.timeout()).await?;
    Ok(lab.profile_so_far(&record).await?.into())
}
