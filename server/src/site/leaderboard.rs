//! The leaderboard's live pages.

use app::{
    lab::{html, leaderboard},
    viewer::Page,
};
use axum::{
    extract::State,
    response::{Html, Response},
};
use lab_wire::LeaderboardQuery;

use super::{Site, pages::render};
use crate::http::{Failure, Query};

pub async fn page(State(site): State<Site>, Query(query): Query<LeaderboardQuery>) -> Response {
    let page = async {
        let typed_anchor = query.anchor.clone();
        let unmoved = LeaderboardQuery { anchor: None, ..query.clone() };
        let (board, query, refusal) = match site.lab.leaderboard(query.clone()).await {
            Ok(board) => (board, query, None),
            Err(refusal) => (site.lab.leaderboard(unmoved.clone()).await?, unmoved, Some(refusal.error)),
        };
        let html = html(|| leaderboard::page(&board, typed_anchor, refusal.as_deref(), &query_text(&query)));
        Ok(Page::Lab { html, is_leaderboard: true })
    };
    render(&site, page.await)
}

pub async fn table(
    State(site): State<Site>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Html<String>, Failure> {
    let board = site.lab.leaderboard(query.clone()).await?;
    Ok(Html(html(|| leaderboard::live(&board, &query_text(&query)))))
}

/// What a link needs to stay in the same pool and on the same scale: nothing, or `?pool=…`.
fn query_text(LeaderboardQuery { pool, anchor }: &LeaderboardQuery) -> String {
    let given = [("pool", pool), ("anchor", anchor)]
        .into_iter()
        .filter_map(|(name, value)| Some((name, value.as_deref()?)));
    let text = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(given.filter(|(_, value)| !value.is_empty()))
        .finish();
    if text.is_empty() { text } else { format!("?{text}") }
}
