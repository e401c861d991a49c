//! The leaderboard's live pages, and its downloads.

use app::{
    lab::{Links, career, html, leaderboard, profile},
    viewer::Page,
};
use axum::{
    Json,
    body::Body,
    extract::{Path, State, rejection::PathRejection},
    http::header,
    response::{Html, IntoResponse, Redirect, Response},
};
use futures::{StreamExt, stream};
use lab_wire::{Leaderboard, LeaderboardQuery, Profile};
use leptos::prelude::IntoAny;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use wire::{ApiError, ErrorCode};

use super::{Site, pages::render};
use crate::http::{self, HttpError, Query};

/// So many games are read at a time, so that a download holds up no other reader for long.
const GAMES_AT_A_TIME: usize = 20;

pub async fn page(State(site): State<Site>, Query(query): Query<LeaderboardQuery>) -> Response {
    let page = async {
        let unmoved = LeaderboardQuery { anchor: None, ..query.clone() };
        let (board, refusal) = match site.lab.leaderboard(query.clone()).await {
            Ok(board) => (board, None),
            Err(refusal) => (site.lab.leaderboard(unmoved).await?, Some(refusal.error)),
        };
        let links = Links::live(&board, &query);
        let html = html(|| leaderboard::page(&board, query.anchor, refusal.as_deref(), &links));
        Ok(Page::Lab { html, is_leaderboard: true })
    };
    render(&site, page.await)
}

pub async fn table(
    State(site): State<Site>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Html<String>, HttpError> {
    let board = site.lab.leaderboard(query.clone()).await?;
    Ok(Html(html(|| leaderboard::content(&board, &Links::live(&board, &query)))))
}

pub async fn player(
    State(site): State<Site>,
    name: Result<Path<String>, PathRejection>,
    Query(query): Query<LeaderboardQuery>,
) -> Response {
    let page = async {
        let Path(name) = name.map_err(|_| ErrorCode::NotFound.saying("no player has this name"))?;
        let profile = Profiled::find(&site, &name, query.pool.clone()).await;
        let html = match site.lab.career(name, query.clone()).await {
            Ok((board, career)) => {
                let links = Links::live(&board, &query);
                let section =
                    || profile.ok().map(|found| profile::section(&found.profile, found.is_reviewing, &links));
                html(|| career::page(&board, &career, section().into_any(), &links))
            }
            Err(_) => {
                let Profiled { profile, is_reviewing } = profile?;
                html(|| profile::page(&profile, is_reviewing, &Links::outside_pools()))
            }
        };
        Ok(Page::Lab { html, is_leaderboard: true })
    };
    render(&site, page.await)
}

struct Profiled {
    profile: Profile,
    is_reviewing: bool,
}

impl Profiled {
    async fn find(site: &Site, name: &str, pool: Option<String>) -> Result<Self, ApiError> {
        let record = site.lab.record(name, pool).await?;
        // In this order, reviews that end between the two are in the profile.
        let is_reviewing = site.lab.is_reviewing(&record).await;
        Ok(Self { profile: site.lab.profile_so_far(&record).await?, is_reviewing })
    }
}

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

pub async fn fresh_profile(
    State(site): State<Site>,
    Query(Named { name }): Query<Named>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Html<String>, HttpError> {
    let Profiled { profile, is_reviewing } = Profiled::find(&site, &name, query.pool.clone()).await?;
    let links = match profile.pool {
        Some(_) => Links::live(&site.lab.leaderboard(query.clone()).await?, &query),
        None => Links::outside_pools(),
    };
    Ok(Html(html(|| profile::section(&profile, is_reviewing, &links))))
}

pub async fn review_games(
    State(site): State<Site>,
    Query(Named { name }): Query<Named>,
    Query(LeaderboardQuery { pool, .. }): Query<LeaderboardQuery>,
) -> Response {
    let begun = async {
        let record = site.lab.record(&name, pool).await?;
        site.lab.review_games(&record).await?;
        Ok(format!(
            "/players/{}?pool={}",
            utf8_percent_encode(&record.name, NON_ALPHANUMERIC),
            record.pool.as_deref().unwrap_or_default()
        ))
    };
    match begun.await {
        Ok(address) => Redirect::to(&address).into_response(),
        Err(refusal) => render(&site, Err(refusal)),
    }
}

pub async fn json(
    State(site): State<Site>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Json<Leaderboard>, HttpError> {
    Ok(Json(site.lab.leaderboard(query).await?))
}

pub async fn csv(
    State(site): State<Site>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Response, HttpError> {
    let mut file = Vec::new();
    let board = site.lab.leaderboard(query).await?;
    lab::csv(&board.players, &mut file).map_err(|error| ErrorCode::Internal.saying(error))?;
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], file).into_response())
}

pub async fn pgn(
    State(site): State<Site>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Response, HttpError> {
    let pools = site.lab.pools().await?;
    let games = pools.pool(query.pool.as_deref())?.games.len();

    let parts = stream::iter((0..games).step_by(GAMES_AT_A_TIME)).then(move |first| {
        let lab = site.lab.clone();
        let pools = pools.clone();
        let id = query.pool.clone();
        let read = move |reader: &store::Reader| {
            let pool =
                pools.pool(id.as_deref()).map_err(|refusal| store::Error::Unreadable(refusal.error))?;
            pool.pgn(reader, &pool.games[first..games.min(first + GAMES_AT_A_TIME)])
        };
        async move { lab.games.store().read(read).await }
    });
    Ok(http::download("games", Body::from_stream(parts)))
}
