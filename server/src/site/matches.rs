//! Gathering what the lab's pages show, and acting on their forms.

use std::sync::Arc;

use app::{
    lab::{
        forms::Refused,
        html, leaderboard, list,
        run::{self, Keys, ListedGame, Standing},
        typed::Typed,
    },
    viewer::Page,
};
use axum::{
    body::Bytes,
    extract::{FromRequestParts, Path, State},
    http::{HeaderMap, header, request::Parts, uri::Authority},
    response::{Html, IntoResponse, Redirect, Response},
};
use lab::{RunConfig, RunGroup};
use lab_wire::{LeaderboardQuery, MatchListQuery, MatchStatus, NewKeys, NewRun, Resumption, RunKind};
use players::{Origin, Registry};
use wire::{ApiError, ErrorCode, MatchId, Summary, read};

use super::{Site, pages::render};
use crate::http::{self, Failure, Query, cookie};

/// The browser that starts a match keeps its keys, for that match's pages alone.
const KEYS_COOKIE: &str = "match_keys";
const KEYS_LIFE_SECONDS: u32 = 90 * 86_400;
const PLOTTED_POINTS: usize = 100;
const LISTED_GAMES: usize = 500;

/// The run that the path names, and those of its keys that the browser holds.
pub struct Opened {
    run: Arc<RunGroup>,
    /// Each with its agent's name.
    agent_keys: Vec<(String, String)>,
    stop_key: Option<String>,
}

impl FromRequestParts<Site> for Opened {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let run = match Path::<MatchId>::from_request_parts(parts, site).await {
            Ok(Path(id)) => site.lab.find_run(&id).await,
            Err(_) => Err(ErrorCode::NoMatch.saying("no match has this id")),
        };
        let run = run.map_err(|refusal| render(site, Err(refusal)))?;
        let (mut agent_keys, mut stop_key) = (Vec::new(), None);
        for key in cookie(&parts.headers, KEYS_COOKIE).unwrap_or_default().split('.') {
            match run.owner_of(Some(key)) {
                Ok(Some(agent)) => agent_keys.push((agent, key.into())),
                Ok(None) => stop_key = Some(key.into()),
                Err(_) => {}
            }
        }
        Ok(Self { run, agent_keys, stop_key })
    }
}

fn typed(body: &[u8]) -> Typed {
    Typed(form_urlencoded::parse(body).into_owned().collect())
}

fn matches_page(html: String) -> Page {
    Page::Lab { html, is_leaderboard: false }
}

pub async fn all(State(site): State<Site>, query: Result<Query<MatchListQuery>, Failure>) -> Response {
    match query {
        Ok(Query(query)) => render(&site, list_page(&site, query, None).await),
        Err(Failure(refusal)) => render(&site, Err(refusal)),
    }
}

async fn list_page(site: &Site, query: MatchListQuery, refused: Option<Refused>) -> Result<Page, ApiError> {
    let is_newest = query.before.is_none();
    let runs = site.lab.list_runs(query).await?;
    Ok(matches_page(html(|| list::page(runs, is_newest, refused, &site.lab.games.players().list()))))
}

pub async fn fresh_list(State(site): State<Site>) -> Result<Html<String>, Failure> {
    let runs = site.lab.list_runs(MatchListQuery::default()).await?;
    Ok(Html(html(|| list::table(runs, true))))
}

pub async fn start(State(site): State<Site>, body: Bytes) -> Response {
    let typed = typed(&body);
    match async { site.lab.start_run(configs(&typed, site.lab.games.players())?).await }.await {
        Ok(NewKeys { keys, view }) => {
            let (path, keys) =
                (format!("/matches/{}", view.state().id), keys.into_values().collect::<Vec<_>>().join("."));
            let cookie = format!(
                "{KEYS_COOKIE}={keys}; Path={path}; Max-Age={KEYS_LIFE_SECONDS}; HttpOnly; SameSite=Strict"
            );
            ([(header::SET_COOKIE, cookie)], Redirect::to(&path)).into_response()
        }
        Err(refusal) => {
            let page = list_page(
                &site,
                MatchListQuery::default(),
                Some(Refused { typed, reason: refusal.error.clone() }),
            )
            .await;
            (Failure(refusal).status(), render(&site, page)).into_response()
        }
    }
}

fn configs(typed: &Typed, players: &Registry) -> Result<Vec<RunConfig>, ApiError> {
    RunConfig::of(NewRun::read(typed.kind(), typed.fields())?.request, players, Origin::Request)
}

pub async fn one(
    State(site): State<Site>,
    Opened { run, agent_keys, stop_key }: Opened,
    headers: HeaderMap,
) -> Response {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let api = format!("http://{}:{}", host.as_ref().map_or("127.0.0.1", Authority::host), site.api_port);
    let keys = Keys { agents: agent_keys, stop: stop_key, is_trusted: site.lab.settings.trusts_callers, api };
    render(&site, Ok(matches_page(html(|| run::page(standing(&run), keys)))))
}

pub async fn fresh_standing(Opened { run, .. }: Opened) -> Html<String> {
    Html(html(|| run::live(standing(&run))))
}

fn standing(group: &RunGroup) -> Standing {
    let (view, boards) = (group.view(), group.runs.iter().flat_map(|run| run.boards()));
    let latest =
        group.as_match().into_iter().flat_map(|run| run.results().into_iter().rev().take(LISTED_GAMES));
    let mut terms = group.first().terms(view.state().status != MatchStatus::Running);
    if let Some(report) = group.as_match().map(lab::Run::report) {
        terms.extend(
            report
                .players
                .iter()
                .cloned()
                .zip(report.identities.iter().flat_map(|both| both.iter().cloned())),
        );
    }
    Standing {
        view,
        boards: boards.map(|snapshot| Summary::of(&snapshot.id, &snapshot.game)).collect(),
        history: group.as_match().map(|run| run.history(PLOTTED_POINTS)).unwrap_or_default(),
        llr_path: group.as_match().map(|run| run.llr_path(PLOTTED_POINTS)).unwrap_or_default(),
        games: latest
            .map(|(round, id, outcome)| ListedGame {
                round,
                id,
                score: outcome.points.score(),
                rung: outcome.rung,
                puzzle: outcome.puzzle.map(|facts| facts.to_string()),
                ending: outcome.ending,
            })
            .collect(),
        terms,
    }
}

pub async fn stop(State(site): State<Site>, Opened { run, stop_key, .. }: Opened, body: Bytes) -> Response {
    let key = typed(&body).get("key").or(stop_key);
    back_to(&site, &run, run.stop(&site.lab, key.as_deref()).await)
}

pub async fn resume(State(site): State<Site>, Opened { run, stop_key, .. }: Opened, body: Bytes) -> Response {
    let typed = typed(&body);
    let resuming = async {
        let Resumption { budget } = read(typed.terms(RunKind::Match))?.request;
        site.lab.resume_run(&run, typed.get("key").or(stop_key).as_deref(), budget).await.map(drop)
    };
    back_to(&site, &run, resuming.await)
}

fn back_to(site: &Site, run: &RunGroup, outcome: Result<(), ApiError>) -> Response {
    match outcome {
        Ok(()) => Redirect::to(&format!("/matches/{}", run.id)).into_response(),
        Err(refusal) => render(site, Err(refusal)),
    }
}

pub async fn pgn(State(site): State<Site>, Opened { run, .. }: Opened) -> Response {
    http::match_pgn(site.lab, run, Default::default())
}

/// A refused anchor comes back as it was typed, above the usual table.
pub async fn leaderboard(
    State(site): State<Site>,
    Query(LeaderboardQuery { anchor }): Query<LeaderboardQuery>,
) -> Response {
    let page = async {
        let (board, refusal) = match site.lab.leaderboard(anchor.clone()).await {
            Ok(board) => (board, None),
            Err(refusal) => (site.lab.leaderboard(None).await?, Some(refusal.error)),
        };
        let refresh = leaderboard_address(anchor.as_deref().filter(|_| refusal.is_none()));
        Ok(Page::Lab {
            html: html(|| leaderboard::page(&board, anchor, refusal.as_deref(), refresh)),
            is_leaderboard: true,
        })
    };
    render(&site, page.await)
}

pub async fn fresh_leaderboard(
    State(site): State<Site>,
    Query(LeaderboardQuery { anchor }): Query<LeaderboardQuery>,
) -> Result<Html<String>, Failure> {
    let (refresh, board) = (leaderboard_address(anchor.as_deref()), site.lab.leaderboard(anchor).await?);
    Ok(Html(html(|| leaderboard::live(&board, refresh))))
}

fn leaderboard_address(anchor: Option<&str>) -> String {
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(anchor.map(|anchor| ("anchor", anchor)))
        .finish();
    format!("/leaderboard/table?{query}")
}
