//! The pages of matches. They are tables and plain forms, so the server renders them whole and the browser only
//! fetches their live parts again.

mod list;
mod plot;
mod standing;

use std::sync::Arc;

use app::viewer::Page;
use axum::{
    body::Bytes,
    extract::{FromRequestParts, Path, State},
    http::{HeaderMap, header, request::Parts, uri::Authority},
    response::{Html, IntoResponse, Redirect, Response},
};
use lab::{RunConfig, RunGroup};
use leptos::prelude::{IntoView, Owner, RenderHtml};
use players::{Origin, Registry};
use serde_json::{Map, Value, json};
use wire::{
    ApiError, ErrorCode, MatchId,
    lab::{Holder, MatchKeys, MatchListQuery, NewKeys},
    read,
};

use super::{Site, pages::render};
use crate::http::{self, Failure, Query, cookie, form_fields};

/// The browser that starts a match keeps its keys, for that match's pages alone.
const KEYS_COOKIE: &str = "match_keys";
const KEYS_LIFE_SECONDS: u32 = 90 * 86_400;

type Fields = Map<String, Value>;

fn html<V: IntoView>(view: impl FnOnce() -> V) -> String {
    Owner::new().with(|| view().into_view().to_html())
}

/// The match that the path names, and those of its keys that the browser holds.
pub struct Opened(Arc<RunGroup>, MatchKeys);

impl FromRequestParts<Site> for Opened {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let run = match Path::<MatchId>::from_request_parts(parts, site).await {
            Ok(Path(id)) => site.lab.find_run(&id).await,
            Err(_) => Err(ErrorCode::NoMatch.saying("no match has this id")),
        };
        let run = run.map_err(|refusal| render(site, Err(refusal)))?;
        let held = cookie(&parts.headers, KEYS_COOKIE).unwrap_or_default().split('.');
        let keys = held
            .filter_map(|key| Some((run.first().holder(Some(key)).ok()?.to_string(), key.to_owned())))
            .collect();
        Ok(Self(run, keys))
    }
}

pub async fn all(State(site): State<Site>, query: Result<Query<MatchListQuery>, Failure>) -> Response {
    match query {
        Ok(Query(query)) => render(&site, list_page(&site, query, &Fields::new(), None).await),
        Err(Failure(refusal)) => render(&site, Err(refusal)),
    }
}

async fn list_page(
    site: &Site,
    query: MatchListQuery,
    typed: &Fields,
    refusal: Option<String>,
) -> Result<Page, ApiError> {
    let is_newest = query.before.is_none();
    let matches = site.lab.list_runs(query).await?;
    Ok(Page::Matches {
        html: html(|| list::page(matches, is_newest, typed, refusal, site.lab.games.players().list())),
    })
}

pub async fn fresh_list(State(site): State<Site>) -> Result<Html<String>, Failure> {
    let matches = site.lab.list_runs(MatchListQuery::default()).await?;
    Ok(Html(html(|| list::table(matches, true))))
}

/// A refused form comes back as it was typed.
pub async fn start(State(site): State<Site>, body: Bytes) -> Response {
    let typed = form_fields(&body);
    match async { site.lab.start_run(vec![config(typed.clone(), site.lab.games.players())?]).await }.await {
        Ok(NewKeys { keys, view }) => {
            let (path, keys) =
                (format!("/matches/{}", view.state().id), keys.into_values().collect::<Vec<_>>().join("."));
            let cookie = format!(
                "{KEYS_COOKIE}={keys}; Path={path}; Max-Age={KEYS_LIFE_SECONDS}; HttpOnly; SameSite=Strict"
            );
            ([(header::SET_COOKIE, cookie)], Redirect::to(&path)).into_response()
        }
        Err(refusal) => {
            let page = list_page(&site, MatchListQuery::default(), &typed, Some(refusal.error.clone())).await;
            (Failure(refusal).status(), render(&site, page)).into_response()
        }
    }
}

/// An input named `clock.initial` fills that field of `clock`.
fn config(typed: Fields, players: &Registry) -> Result<RunConfig, ApiError> {
    let mut fields = Fields::new();
    for (name, value) in typed.into_iter().filter(|(_, value)| value != "") {
        match name.split_once('.').map(|(group, member)| (fields.entry(group).or_insert(json!({})), member)) {
            Some((Value::Object(group), member)) => drop(group.insert(member.into(), value)),
            _ => drop(fields.insert(name, value)),
        }
    }
    if fields.contains_key("player") {
        RunConfig::of_rating(read(fields)?.request, players, Origin::Request)
    } else {
        RunConfig::of_match(read(fields)?.request, players, Origin::Request)
    }
}

pub async fn one(State(site): State<Site>, Opened(run, keys): Opened, headers: HeaderMap) -> Response {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let api = format!("http://{}:{}", host.as_ref().map_or("127.0.0.1", Authority::host), site.api_port);
    render(
        &site,
        Ok(Page::Matches {
            html: html(|| standing::page(run.first(), &keys, &api, site.lab.settings.trusts_callers)),
        }),
    )
}

pub async fn fresh_standing(Opened(run, _): Opened) -> Html<String> {
    Html(html(|| standing::standing(run.first())))
}

pub async fn stop(State(site): State<Site>, Opened(run, keys): Opened, body: Bytes) -> Response {
    let typed = form_fields(&body);
    let key =
        typed.get("key").and_then(Value::as_str).or(keys.get(Holder::Stop.as_str()).map(String::as_str));
    match run.stop(&site.lab, key.map(str::trim)).await {
        Ok(()) => Redirect::to(&format!("/matches/{}", run.id)).into_response(),
        Err(refusal) => render(&site, Err(refusal)),
    }
}

pub async fn pgn(State(site): State<Site>, Opened(run, _): Opened) -> Response {
    http::match_pgn(site.lab, run)
}
