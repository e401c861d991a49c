//! Gathering what each page shows, and rendering it.

use app::viewer::{self, Boot, Page};
use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    http::{HeaderMap, StatusCode, Uri, header},
    response::{Html, IntoResponse, Redirect, Response},
};
use game::Status;
use games::Naming;
use wire::{
    ApiError, ArchiveQuery, ErrorCode, GameId, GameRef, Lists, Scene, Search, Sides, StatusFilter, Summary,
};

use super::{Site, audit::Audit};
use crate::http::{self, HttpError, Query};

const SMALL_BOARDS: usize = 12;
const ARCHIVE_ROWS: usize = 20;

pub async fn main_table(State(site): State<Site>, audit: Audit) -> Response {
    render(&site, play(&site, None, audit).await)
}

pub async fn game(
    State(site): State<Site>,
    id: Result<Path<GameId>, PathRejection>,
    audit: Audit,
) -> Response {
    let page = match id {
        Ok(Path(id)) => play(&site, Some(id), audit).await,
        Err(_) => Err(ErrorCode::NoGame.saying("no game has this id")),
    };
    render(&site, page)
}

async fn play(site: &Site, game: Option<GameId>, audit: Audit) -> Result<Page, ApiError> {
    let mut scene = None;
    if let Some(access) = site.lab.games.find(&GameRef { game: game.clone(), token: None }).await? {
        audit.note_read(&access.table).await;
        scene = Some(Scene::of(&access.table.snapshot(), access.audience()).into());
    }
    let settings = site.lab.games.settings().await;
    Ok(Page::Play {
        game,
        scene,
        sticky: Sides::new_with(|color| settings.sticky[color]),
        quality: settings.quality,
    })
}

pub async fn games(
    State(site): State<Site>,
    query: Result<Query<ArchiveQuery>, HttpError>,
    Query(search): Query<Search>,
) -> Response {
    let page = async {
        let Query(query) = query.map_err(|_| ErrorCode::NotFound.saying("no such list"))?;
        Ok(Page::Games { lists: lists(&site, query, &search).await?, search })
    };
    render(&site, page.await)
}

pub async fn fresh_lists(
    State(site): State<Site>,
    Query(query): Query<ArchiveQuery>,
    Query(search): Query<Search>,
) -> Result<Json<Lists>, HttpError> {
    Ok(Json(lists(&site, query, &search).await?))
}

async fn lists(site: &Site, query: ArchiveQuery, search: &Search) -> Result<Lists, ApiError> {
    // In this order, a game that ends between the two is in both lists rather than in neither.
    let mut live = live(site).await?;
    let more_live = live.len() > SMALL_BOARDS;
    live.truncate(SMALL_BOARDS);

    // Whoever looks for a player wants that player's unfinished games too.
    let is_search = query.player.as_ref().is_some_and(|player| !player.trim().is_empty());
    let query = ArchiveQuery {
        status: query.status.or((!is_search).then_some(StatusFilter::Finished)),
        limit: query.limit.or(Some(ARCHIVE_ROWS)),
        ..query
    };
    let in_run = search.with_matches.is_none().then_some(false);
    Ok(Lists { live, more_live, archive: site.lab.games.archive(query, Naming::Part, in_run).await? })
}

/// The games in progress. Those of runs come last, so they get the boards that other games leave free.
async fn live(site: &Site) -> Result<Vec<Summary>, ApiError> {
    let list = |in_run| {
        let status = Some(StatusFilter::Is(Status::InProgress));
        let query = ArchiveQuery { status, limit: Some(SMALL_BOARDS + 1), ..ArchiveQuery::default() };
        site.lab.games.archive(query, Naming::Whole, Some(in_run))
    };
    let mut games = list(false).await?.games;
    games.extend(list(true).await?.games);
    Ok(games)
}

/// Answers an unknown address. A browser that asks for a page gets one; a program gets the usual refusal.
pub async fn unknown(State(site): State<Site>, headers: HeaderMap, uri: Uri) -> Response {
    let accepted = headers.get(header::ACCEPT).and_then(|types| types.to_str().ok()).unwrap_or_default();
    if !accepted.contains("text/html") {
        return http::not_found(uri).await.into_response();
    }

    let is_ours = |path: &&str| {
        ["/games", "/matches", "/leaderboard", "/analysis"].iter().any(|page| path.starts_with(page))
    };
    match uri.path().strip_suffix('/').filter(is_ours) {
        Some(path) => {
            Redirect::to(&uri.query().map_or(path.into(), |query| format!("{path}?{query}"))).into_response()
        }
        None => render(&site, Err(http::not_found(uri).await.0)),
    }
}

pub fn render(site: &Site, page: Result<Page, ApiError>) -> Response {
    let (status, page) = match page.map_err(HttpError) {
        Ok(page) => (StatusCode::OK, page),
        Err(failure) if failure.status() == StatusCode::NOT_FOUND => {
            (failure.status(), Page::Trouble { message: viewer::words::refusal(&failure.0) })
        }
        Err(failure) => (failure.status(), Page::Trouble { message: failure.0.error }),
    };

    let boot = Boot {
        assets: site.assets.prefix.clone(),
        catalogue: site.assets.catalogue.clone(),
        models: site.lab.games.players().resources.modes(),
        named: site.lab.games.players().list().named.into_iter().map(|player| player.name).collect(),
        maias: site.lab.games.players().resources.maia.present(),
        page,
    };
    (status, Html(viewer::render(boot))).into_response()
}
