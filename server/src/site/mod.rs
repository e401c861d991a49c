//! The viewer's port: its pages, their files, their streams and their actions.

mod actions;
mod analysis;
mod art;
mod assets;
mod audit;
mod leaderboard;
mod maia;
mod matches;
mod pages;
mod publish;
mod streams;

use std::{sync::Arc, time::Duration};

pub use assets::{Assets, Bundle, Program};
use axum::{
    Json, Router,
    extract::{FromRequestParts, State},
    http::{HeaderValue, header, request::Parts},
    middleware,
    response::{Html, Response},
    routing::{get, post},
};
use jev::Judgement;
use lab::Lab;
use leptos::server_fn::axum::server_fn_paths;
pub use publish::publish;
use tower_http::{CompressionLevel, compression::CompressionLayer};
use wire::{Catalogue, GameRef, LegalMoves, LegalMovesQuery, MovesQuery, ReviewStage, TranscriptQuery};

use crate::http::{self, HttpError, Query, bearer_token};

/// How long a request waits for news of a review. It is well within the time that the page gives a request.
const REVIEW_NEWS_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone)]
struct Site {
    lab: Arc<Lab>,
    assets: Arc<Assets>,
    api_port: u16,
}

pub fn router(lab: Arc<Lab>, assets: Assets, api_port: u16) -> Router {
    let site = Site { lab, assets: assets.into(), api_port };
    let with_actions =
        server_fn_paths().fold(Router::new(), |router, (path, _)| router.route(path, post(actions::serve)));
    with_actions
        .route("/", get(pages::main_table))
        .route("/games", get(pages::games))
        .route("/games/{id}", get(pages::game))
        .route("/analysis", get(analysis::page))
        .route("/matches", get(matches::all).post(matches::start))
        .route("/matches/list", get(matches::fresh_list))
        .route("/matches/{id}", get(matches::one))
        .route("/matches/{id}/standing", get(matches::fresh_standing))
        .route("/matches/{id}/play", post(matches::play))
        .route("/matches/{id}/stop", post(matches::stop))
        .route("/matches/{id}/resume", post(matches::resume))
        .route("/leaderboard", get(leaderboard::page))
        .route("/leaderboard/table", get(leaderboard::table))
        .route("/leaderboard/table.csv", get(leaderboard::csv))
        .route("/leaderboard/table.json", get(leaderboard::json))
        .route("/players/{*name}", get(leaderboard::player))
        .route("/profile", get(leaderboard::fresh_profile).post(leaderboard::review_games))
        .route("/matches/{id}/pgn", get(matches::pgn))
        .route("/pkg/{*file}", get(assets::serve))
        .route("/art/{*file}", get(assets::serve))
        .layer(CompressionLayer::new().quality(CompressionLevel::Best))
        .layer(middleware::map_response_with_state(site.clone(), assets::compress_once))
        .route("/leaderboard/games.pgn", get(leaderboard::pgn))
        .route("/state", get(streams::state))
        .route("/events", get(streams::events))
        .route("/stream", get(streams::changes))
        .route("/analysis/lines", get(analysis::lines))
        .route("/analysis/opening", get(analysis::opening))
        .route("/analysis/ask", post(analysis::ask))
        .route("/analysis/people", get(maia::human_moves))
        .route("/maia/download", post(maia::download))
        .route("/api/catalogue", get(catalogue))
        .route("/game/lists", get(pages::fresh_lists))
        .route("/game/legal-moves", get(legal_moves))
        .route("/game/judgement", get(judgement))
        .route("/game/model", get(model_account))
        .route("/game/review", get(review))
        .route("/game/review-so-far", get(review_so_far))
        .route("/game/transcript", get(transcript))
        .fallback(pages::unknown)
        .layer(middleware::map_response(common_headers))
        .with_state(site)
}

/// Adds the headers that every answer has. An answer that sets no caching of its own is live, and must not come from a
/// cache.
async fn common_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// The game that `?game=` names, or else the main table, and the request's token.
struct ChosenGame(GameRef);

impl<S: Sync> FromRequestParts<S> for ChosenGame {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, HttpError> {
        let Query(GameRef { game, .. }) = Query::from_request_parts(parts, state).await?;
        Ok(Self(GameRef { game, token: bearer_token(&parts.headers) }))
    }
}

async fn catalogue(State(site): State<Site>) -> Json<Catalogue> {
    Json(site.assets.catalogue.clone())
}

async fn legal_moves(
    State(site): State<Site>,
    ChosenGame(place): ChosenGame,
    Query(query): Query<LegalMovesQuery>,
) -> Result<Json<LegalMoves>, HttpError> {
    Ok(Json(LegalMoves::of(&site.lab.games.look(&place).await?.aided()?.game, query.origin()?, query.format)))
}

/// Jev's judgement of the move that `from` names, or null if there is none to show.
async fn judgement(
    State(site): State<Site>,
    ChosenGame(place): ChosenGame,
    Query(query): Query<MovesQuery>,
) -> Result<Json<Option<Judgement>>, HttpError> {
    let snapshot = site.lab.games.look(&place).await?.table.snapshot();
    Ok(Json(query.from.and_then(|ply| wire::judgement(&snapshot.game, snapshot.game.log().get(ply)?))))
}

/// The HTML of a model's account, for a page that shows the board after the ply that `from` names.
async fn model_account(
    State(site): State<Site>,
    ChosenGame(place): ChosenGame,
    Query(query): Query<MovesQuery>,
) -> Result<Html<String>, HttpError> {
    let snapshot = site.lab.games.look(&place).await?.table.snapshot();
    Ok(Html(app::viewer::model_account(&snapshot.game, query.from.unwrap_or(usize::MAX))))
}

/// Begins the review if need be, and says how far it has come.
async fn review(
    State(site): State<Site>,
    ChosenGame(place): ChosenGame,
) -> Result<Json<ReviewStage>, HttpError> {
    let snapshot = site.lab.games.access(&place).await?.table.snapshot();
    let mut stage = site.lab.follow_review(snapshot).await?;
    // Waiting for news paces the page's requests, and lets it hear of a failure.
    tokio::time::timeout(REVIEW_NEWS_WAIT, stage.changed()).await.ok();
    Ok(Json(stage.borrow().clone()?))
}

async fn review_so_far(
    State(site): State<Site>,
    ChosenGame(place): ChosenGame,
) -> Result<Json<Option<ReviewStage>>, HttpError> {
    let snapshot = site.lab.games.look(&place).await?.table.snapshot();
    Ok(Json(site.lab.review_so_far(&snapshot).await?))
}

/// A finished game as PGN. It is a file for a person to keep, so it always has its comments.
async fn transcript(
    State(site): State<Site>,
    ChosenGame(place): ChosenGame,
    Query(query): Query<TranscriptQuery>,
) -> Result<Response, HttpError> {
    let query = TranscriptQuery { include: Default::default(), ..query };
    http::transcript(&site.lab, site.lab.games.access(&place).await?.table.snapshot(), query).await
}
