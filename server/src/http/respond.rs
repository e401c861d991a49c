//! Writing answers.

use std::sync::Arc;

use axum::{
    Json,
    body::Body,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use futures::{StreamExt, stream};
use game::pgn::Format;
use lab::{Lab, RunPart};
use lab_wire::PgnQuery;
use serde::Serialize;
use wire::{ApiError, ErrorCode, Snapshot, TranscriptQuery};

pub type ApiResult<T> = Result<JsonReply<T>, HttpError>;

/// A successful answer as JSON, with any warnings about the request.
#[derive(Debug, Serialize)]
pub struct JsonReply<T> {
    #[serde(flatten)]
    pub(super) answer: T,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
}

impl<T> From<T> for JsonReply<T> {
    fn from(answer: T) -> Self {
        Self { answer, warnings: Vec::new() }
    }
}

impl<T: Serialize> IntoResponse for JsonReply<T> {
    fn into_response(self) -> Response {
        Json(self).into_response()
    }
}

/// A refusal as an HTTP response, with the status that goes with its code.
#[derive(Debug)]
pub struct HttpError(pub ApiError);

impl HttpError {
    pub fn status(&self) -> StatusCode {
        StatusCode::from_u16(super::status::status_of(self.0.code))
            .unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }
}

impl From<ApiError> for HttpError {
    fn from(error: ApiError) -> Self {
        Self(error)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let mut response = (self.status(), Json(&self.0)).into_response();
        if self.0.code == ErrorCode::TokenRequired {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

pub fn json_text(wire_value: impl Serialize) -> String {
    serde_json::to_string(&wire_value).unwrap_or_default()
}

/// A finished game as a file to download.
pub async fn transcript(
    lab: &Arc<Lab>,
    snapshot: Arc<Snapshot>,
    query: TranscriptQuery,
) -> Result<Response, HttpError> {
    let review = match wire::is_on(query.review.as_deref()) {
        true => Some(lab.await_review(snapshot.clone()).await?),
        false => None,
    };
    Ok(download(&snapshot.id, query.answer(&snapshot.game, review.as_ref())?.into()))
}

/// A match's games as a PGN file to download. They are sent one at a time, so that a long match is never in memory
/// whole.
pub fn match_pgn(lab: Arc<Lab>, part: RunPart, PgnQuery { format }: PgnQuery) -> Response {
    let id = part.id().clone();
    let games = stream::iter(part.schedule()).then(move |fixture| {
        let lab = lab.clone();
        let run = part.run.clone();
        async move {
            run.pgn(&lab, fixture, format.unwrap_or(Format::Standard)).await.map(Option::unwrap_or_default)
        }
    });
    download(&id, Body::from_stream(games))
}

pub fn match_moves(lab: Arc<Lab>, part: RunPart, with_review: bool) -> Result<Response, HttpError> {
    if with_review {
        lab.games.players().resources.check(game::Engine::Stockfish).map_err(wire::ApiError::from)?;
    }
    let games = stream::iter(part.schedule()).then(move |fixture| {
        let lab = lab.clone();
        let run = part.run.clone();
        async move { run.rows(&lab, fixture, with_review).await.map(|rows| lab_wire::MoveRow::lines(&rows)) }
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(games)).into_response())
}

pub fn download(id: &str, pgn: Body) -> Response {
    let disposition = format!("attachment; filename=\"computer-chess-{id}.pgn\"");
    let kind = "application/x-chess-pgn; charset=utf-8".to_owned();
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, disposition)], pgn).into_response()
}
