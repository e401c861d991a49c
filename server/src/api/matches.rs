//! Matches, ratings and the ladder.

use std::sync::Arc;

use app::wire::{ErrorCode, MatchId, Nothing, Patience};
use axum::{
    Json,
    extract::{FromRequestParts, Path, State},
    http::{StatusCode, request::Parts},
    response::Response,
};

use crate::{
    hall::Hall,
    http::{self, Answer, Body, Failure, Query, Reply, bearer_token},
    lab::{
        Contest, MatchList, MatchListQuery, MatchView, NewKeys, NewMatch, NewRating, Next,
        ladder::{self, Ladder},
    },
};

type Created = Result<(StatusCode, Reply<NewKeys>), Failure>;

/// The match that the path names, and the request's key.
pub struct Chosen(Arc<Contest>, Option<String>);

impl FromRequestParts<Arc<Hall>> for Chosen {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, hall: &Arc<Hall>) -> Result<Self, Failure> {
        let id = Path::<MatchId>::from_request_parts(parts, hall).await;
        let Path(id) = id.map_err(|_| ErrorCode::NoMatch.saying("no match has this id"))?;
        Ok(Self(hall.find_match(&id).await?, bearer_token(&parts.headers)))
    }
}

/// Start a match. An agent then takes its key to `/api/matches/{id}/next`.
#[utoipa::path(post, path = "/api/matches", request_body = NewMatch, responses((status = CREATED, body = NewKeys)))]
pub async fn start_match(State(hall): State<Arc<Hall>>, Body(request, warnings): Body<NewMatch>) -> Created {
    Ok((StatusCode::CREATED, warnings.on(hall.start_match(request.into_terms()?).await?)))
}

/// Rate a player on the ladder. This starts a match in which it is `a`, and whose report's `elo` is its rating.
#[utoipa::path(post, path = "/api/ratings", request_body = NewRating, responses((status = CREATED, body = NewKeys)))]
pub async fn start_rating(
    State(hall): State<Arc<Hall>>,
    Body(request, warnings): Body<NewRating>,
) -> Created {
    Ok((StatusCode::CREATED, warnings.on(hall.start_match(request.into_terms()?).await?)))
}

/// List matches, newest first.
#[utoipa::path(get, path = "/api/matches", params(MatchListQuery), responses((status = OK, body = MatchList)))]
pub async fn list_matches(
    State(hall): State<Arc<Hall>>,
    Query(query): Query<MatchListQuery>,
) -> Answer<MatchList> {
    Ok(hall.list_matches(query).await?.into())
}

/// How a match stands.
#[utoipa::path(get, path = "/api/matches/{id}", responses((status = OK, body = MatchView)))]
pub async fn match_state(Chosen(contest, _): Chosen) -> Json<MatchView> {
    Json(contest.view())
}

/// Block until your agent has a game or the match is over. Send its key as the Bearer token. With neither `game` nor
/// a true `done` the time ran out: ask again.
#[utoipa::path(get, path = "/api/matches/{id}/next", params(Patience), responses((status = OK, body = Next)))]
pub async fn next_game(
    State(hall): State<Arc<Hall>>,
    Chosen(contest, key): Chosen,
    Query(patience): Query<Patience>,
) -> Answer<Next> {
    Ok(contest.next(&hall, key.as_deref(), patience).await?.into())
}

/// End a match, with its `stop` key as the Bearer token. The games in play do not count.
#[utoipa::path(post, path = "/api/matches/{id}/stop", responses((status = OK, body = MatchView)))]
pub async fn stop_match(Chosen(contest, key): Chosen, Body(_, warnings): Body<Nothing>) -> Answer<MatchView> {
    contest.stop(key.as_deref()).await?;
    Ok(warnings.on(contest.view()))
}

/// The games of a match that count, as standard PGN.
#[utoipa::path(get, path = "/api/matches/{id}/pgn", responses((status = OK, body = String, content_type = "application/x-chess-pgn")))]
pub async fn match_pgn(State(hall): State<Arc<Hall>>, Chosen(contest, _): Chosen) -> Response {
    http::match_pgn(hall, contest)
}

/// The rungs that a `sparring` seat can play, with their measured ratings.
#[utoipa::path(get, path = "/api/ladder", responses((status = OK, body = Ladder)))]
pub async fn rungs() -> Json<&'static Ladder> {
    Json(ladder::measured())
}
