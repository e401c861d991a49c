//! The leaderboard's live pages, and its downloads.

use app::{
    lab::{Links, career, html, leaderboard},
    viewer::Page,
};
use axum::{
    Json,
    body::Body,
    extract::{Path, State, rejection::PathRejection},
    http::header,
    response::{Html, IntoResponse, Response},
};
use futures::{StreamExt, stream};
use lab_wire::{Leaderboard, LeaderboardQuery};
use wire::ErrorCode;

use super::{Site, pages::render};
use crate::http::{self, Failure, Query};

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
) -> Result<Html<String>, Failure> {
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
        let (board, career) = site.lab.career(name, query.clone()).await?;
        let html = html(|| career::page(&board, &career, &Links::live(&board, &query)));
        Ok(Page::Lab { html, is_leaderboard: true })
    };
    render(&site, page.await)
}

pub async fn json(
    State(site): State<Site>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Json<Leaderboard>, Failure> {
    Ok(Json(site.lab.leaderboard(query).await?))
}

pub async fn csv(
    State(site): State<Site>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Response, Failure> {
    let mut file = Vec::new();
    let board = site.lab.leaderboard(query).await?;
    lab::csv(&board.players, &mut file).map_err(|error| ErrorCode::Internal.saying(error))?;
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], file).into_response())
}

pub async fn pgn(
    State(site): State<Site>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Response, Failure> {
    let pools = site.lab.pools().await?;
    let games = pools.pool(query.pool.as_deref())?.games.len();
    let parts = stream::iter((0..games).step_by(GAMES_AT_A_TIME)).then(move |first| {
        let (lab, pools, id) = (site.lab.clone(), pools.clone(), query.pool.clone());
        let read = move |reader: &store::Reader| {
            let pool =
                pools.pool(id.as_deref()).map_err(|refusal| store::Error::Unreadable(refusal.error))?;
            pool.pgn(reader, &pool.games[first..games.min(first + GAMES_AT_A_TIME)])
        };
        async move { lab.games.store().read(read).await }
    });
    Ok(http::download("games", Body::from_stream(parts)))
}
