//! Gathering what each page shows, and rendering it.

use app::{
    game::Status,
    viewer::{self, Boot, Page},
    wire::{ApiError, Archive, ArchiveQuery, ErrorCode, GameId, Place, Scene, Sides, StatusFilter},
};
use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    http::StatusCode,
    response::{Html, IntoResponse, Response},
};

use super::{Site, audit::Audit};
use crate::http::{Failure, Query};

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
    if let Some(visit) = site.hall.find(&Place { game: game.clone(), token: None }).await? {
        audit.note_read(&visit.table).await;
        scene = Some(Scene::of(&visit.table.snapshot(), visit.sight()).into());
    }
    let settings = site.hall.settings().await;
    Ok(Page::Play {
        game,
        scene,
        sticky: Sides::new_with(|color| settings.sticky[color]),
        quality: settings.quality,
    })
}

pub async fn games(State(site): State<Site>, query: Result<Query<ArchiveQuery>, Failure>) -> Response {
    let page = async {
        let Query(query) = query.map_err(|Failure(error)| error)?;
        let (status, limit) =
            (query.status.or(Some(StatusFilter::Finished)), query.limit.or(Some(ARCHIVE_ROWS)));
        let archive = site.hall.archive(ArchiveQuery { status, limit, ..query.clone() }).await?;
        Ok(Page::Games { live: live(&site).await?, archive, query })
    };
    render(&site, page.await)
}

pub async fn live_games(State(site): State<Site>) -> Result<Json<Archive>, Failure> {
    Ok(Json(live(&site).await?))
}

async fn live(site: &Site) -> Result<Archive, ApiError> {
    let status = Some(StatusFilter::Is(Status::InProgress));
    site.hall.archive(ArchiveQuery { status, limit: Some(SMALL_BOARDS), ..ArchiveQuery::default() }).await
}

pub fn render(site: &Site, page: Result<Page, ApiError>) -> Response {
    let (status, page) = match page.map_err(Failure) {
        Ok(page) => (StatusCode::OK, page),
        Err(failure) => (failure.status(), Page::Trouble { message: failure.0.error }),
    };
    let boot = Boot {
        assets: site.assets.prefix.clone(),
        catalogue: site.assets.catalogue.clone(),
        models: site.hall.machines().modes(),
        page,
    };
    (status, Html(viewer::render(boot))).into_response()
}
