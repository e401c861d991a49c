//! Gathering what the lab's pages show, and acting on their forms.

use std::collections::BTreeSet;

use app::{
    lab::{
        forms::{PlayerChoices, RefusedForm, Returned},
        html, list,
        run::{self, Controls, KEY, ListedGame, LiveRun},
        typed::Typed,
    },
    viewer::Page,
};
use axum::{
    body::Bytes,
    extract::{FromRequestParts, Path, State},
    http::{HeaderMap, HeaderName, StatusCode, header, request::Parts, uri::Authority},
    response::{Html, IntoResponse, Redirect, Response},
};
use lab::{Invitation, RunPart};
use lab_wire::{MatchListQuery, NewKeys, NewRun, Next, RunView, Slot};
use wire::{ApiError, ErrorCode, MatchId, Patience, Summary, read};

use super::{Site, pages::render};
use crate::http::{self, HttpError, Query, cookie};

/// The cookie in which the browser that starts a match keeps its keys, for that match's pages alone.
const KEYS_COOKIE: &str = "match_keys";
const KEYS_LIFE_SECONDS: u32 = 90 * 86_400;
/// How long a person waits for their opponent. After that they are shown the run's page, which says whom it waits for.
const OPPONENT_PATIENCE: Patience = Patience::seconds(8.0);
const PLOTTED_POINTS: usize = 100;
const SHOWN_BOARDS: usize = 12;
const LISTED_GAMES: usize = 500;

/// The run that the path names, and those of its keys that the browser holds.
pub struct Opened {
    part: RunPart,
    /// Each agent's name and key.
    agent_keys: Vec<(String, String)>,
    /// Each person's name and key.
    people_keys: Vec<(String, String)>,
    stop_key: Option<String>,
}

impl FromRequestParts<Site> for Opened {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let part = match Path::<MatchId>::from_request_parts(parts, site).await {
            Ok(Path(id)) => site.lab.find_run(&id).await,
            Err(_) => Err(ErrorCode::NoMatch.saying("no match has this id")),
        };
        let part = part.map_err(|refusal| render(site, Err(refusal)))?;

        // A person's own link brings their key to another browser.
        let linked = typed(parts.uri.query().unwrap_or_default().as_bytes()).get(KEY);
        if linked.as_ref().is_some_and(|key| part.run.invitation(key).is_err()) {
            let cause =
                "this link's key is not one of this run's; a command that is resumed prints a new link";
            return Err(render(site, Err(ErrorCode::WrongToken.saying(cause))));
        }

        let held = cookie(&parts.headers, KEYS_COOKIE).unwrap_or_default();
        let mut opened = Self { part, agent_keys: Vec::new(), people_keys: Vec::new(), stop_key: None };
        for key in BTreeSet::from_iter(held.split('.').map(String::from).chain(linked)) {
            match opened.part.run.invitation(&key) {
                Ok(Invitation::Agent { name }) => opened.agent_keys.push((name, key)),
                Ok(Invitation::Person { name }) => opened.people_keys.push((name, key)),
                Ok(Invitation::Stop) => opened.stop_key = Some(key),
                Err(_) => {}
            }
        }
        opened.agent_keys.sort();
        opened.people_keys.sort();
        Ok(opened)
    }
}

fn keys_cookie<'a>(id: &MatchId, keys: impl IntoIterator<Item = &'a String>) -> [(HeaderName, String); 1] {
    let keys = Vec::from_iter(keys.into_iter().map(String::as_str)).join(".");
    let terms = format!("Path=/matches/{id}; Max-Age={KEYS_LIFE_SECONDS}; HttpOnly; SameSite=Strict");
    [(header::SET_COOKIE, format!("{KEYS_COOKIE}={keys}; {terms}"))]
}

fn typed(body: &[u8]) -> Typed {
    Typed(form_urlencoded::parse(body).into_owned().collect())
}

fn matches_page(html: String) -> Page {
    Page::Lab { html, is_leaderboard: false }
}

pub async fn all(State(site): State<Site>, query: Result<Query<MatchListQuery>, HttpError>) -> Response {
    match query {
        Ok(Query(query)) => render(&site, list_page(&site, query, None).await),
        Err(HttpError(refusal)) => render(&site, Err(refusal)),
    }
}

async fn list_page(site: &Site, query: MatchListQuery, returned: Option<Returned>) -> Result<Page, ApiError> {
    let is_newest = query.before.is_none();
    let runs = site.lab.list_runs(query).await?;
    let games = site.lab.games.clone();
    let providers = tokio::task::spawn_blocking(move || games.players().providers_with_a_key());
    let offer = PlayerChoices {
        players: site.lab.games.players().list(),
        providers: providers.await.unwrap_or_default(),
    };
    Ok(matches_page(html(|| list::page(runs, is_newest, returned, &offer))))
}

pub async fn fresh_list(State(site): State<Site>) -> Result<Html<String>, HttpError> {
    let runs = site.lab.list_runs(MatchListQuery::default()).await?;
    Ok(Html(html(|| list::table(runs, true))))
}

pub async fn start(State(site): State<Site>, body: Bytes) -> Response {
    let mut typed = typed(&body);
    let request = settle_name(&site, &mut typed)
        .await
        .and_then(|()| typed.check_players())
        .and_then(|()| NewRun::read(typed.kind(), typed.fields()));
    let outcome = match request.map(|read| read.request) {
        Ok(request) if request.is_dry_run => site.lab.forecast(request).await,
        Ok(request) => match site.lab.start_run(request).await {
            Ok(started) => return lead_to(started),
            Err(refusal) => Err(refusal),
        },
        Err(refusal) => Err(refusal),
    };

    let status = match &outcome {
        Ok(_) => StatusCode::OK,
        Err(refusal) => HttpError(refusal.clone()).status(),
    };
    let returned = Returned { typed, outcome: outcome.map_err(|refusal| refusal.error) };
    (status, render(&site, list_page(&site, MatchListQuery::default(), Some(returned)).await)).into_response()
}

/// All runs under one name make one rating, so a namesake must not join another person's by chance.
async fn settle_name(site: &Site, typed: &mut Typed) -> Result<(), ApiError> {
    let Some(name) = typed.person() else { return Ok(()) };
    let reading = site.lab.games.store().read(move |reader| lab::operator::known_person(reader, &name));
    match reading.await.map_err(games::storage_error)? {
        Some(known) => typed.join_namesake(&known),
        None => Ok(()),
    }
}

fn lead_to(NewKeys { keys, view }: NewKeys) -> Response {
    let id = &view.state().id;
    (keys_cookie(id, keys.values()), Redirect::to(&format!("/matches/{id}"))).into_response()
}

pub async fn one(State(site): State<Site>, opened: Opened, headers: HeaderMap) -> Response {
    render(&site, Ok(run_page(&site, opened, &headers, None).await))
}

/// Leads a person to their game, which begins now if need be.
pub async fn play(State(site): State<Site>, opened: Opened, body: Bytes) -> Response {
    let key = typed(&body).get(KEY);
    let Opened { part, agent_keys, people_keys, stop_key } = opened;
    let next = match part.next(&site.lab, key.as_deref(), Slot { slot: None }, OPPONENT_PATIENCE).await {
        Ok(next) => next,
        Err(refusal) => return render(&site, Err(refusal)),
    };
    let address = match next {
        Next::Seat { game, token, .. } => format!("/games/{game}#seat={token}"),
        _ => format!("/matches/{}", part.id()),
    };

    // The browser keeps a key that came by a link, so that the way back from the game finds it.
    let held = agent_keys.iter().chain(&people_keys).map(|(_, key)| key).chain(&stop_key).chain(&key);
    (keys_cookie(&part.run.id, BTreeSet::from_iter(held)), Redirect::to(&address)).into_response()
}

async fn run_page(site: &Site, opened: Opened, headers: &HeaderMap, refused: Option<RefusedForm>) -> Page {
    let Opened { part, agent_keys, people_keys, stop_key } = opened;
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let controls = Controls {
        agents: agent_keys,
        people: people_keys,
        needs_key: stop_key.is_none() && part.run.needs_stop_key(&site.lab),
        stop_key,
        api: format!("http://{}:{}", host.as_ref().map_or("127.0.0.1", Authority::host), site.api_port),
        can_grow: part.run.config.can_grow(),
        refused,
    };
    let standing = standing(site, &part).await;
    matches_page(html(|| run::page(standing, controls)))
}

pub async fn fresh_standing(State(site): State<Site>, Opened { part, .. }: Opened) -> Html<String> {
    let standing = standing(&site, &part).await;
    Html(html(|| run::live(standing)))
}

async fn standing(site: &Site, part: &RunPart) -> LiveRun {
    let mut boards = Vec::new();
    for id in part.unfinished_games().iter().take(SHOWN_BOARDS) {
        if let Ok(table) = site.lab.games.cache.find(id).await {
            boards.push(Summary::of(id, &table.snapshot().game));
        }
    }

    let listed = |(round, id, outcome): (_, _, lab::Outcome)| ListedGame {
        round,
        id,
        score: outcome.points.score(),
        rung: outcome.rung,
        puzzle: outcome.puzzle.map(|facts| facts.to_string()),
        ending: outcome.ending,
    };
    LiveRun {
        view: part.view(),
        boards,
        history: part.history(PLOTTED_POINTS),
        llr_path: part.llr_path(PLOTTED_POINTS),
        games: part.results().into_iter().rev().take(LISTED_GAMES).map(listed).collect(),
        terms: part.terms(),
        neighbours: site.lab.neighbours(part).await,
    }
}

pub async fn stop(State(site): State<Site>, opened: Opened, headers: HeaderMap, body: Bytes) -> Response {
    let typed = typed(&body);
    let key = typed.get(KEY).or(opened.stop_key.clone());
    let outcome = site.lab.stop_run(&opened.part, key.as_deref()).await;
    back_to(&site, opened, &headers, typed, outcome).await
}

pub async fn resume(State(site): State<Site>, opened: Opened, headers: HeaderMap, body: Bytes) -> Response {
    let typed = typed(&body);
    let key = typed.get(KEY).or(opened.stop_key.clone());
    let resuming = async {
        let extent = read(typed.terms(opened.part.run.config.kind))?.request;
        site.lab.resume_run(&opened.part, key.as_deref(), extent).await
    };
    let outcome = resuming.await;
    back_to(&site, opened, &headers, typed, outcome).await
}

/// Leads back to the run's page after a stop or a resumption. A refusal is shown there, with all that was typed.
async fn back_to(
    site: &Site,
    opened: Opened,
    headers: &HeaderMap,
    typed: Typed,
    outcome: Result<RunView, ApiError>,
) -> Response {
    match outcome {
        Ok(_) => Redirect::to(&format!("/matches/{}", opened.part.id())).into_response(),
        Err(refusal) => {
            let refused = RefusedForm { typed, refusal: refusal.clone() };
            let page = run_page(site, opened, headers, Some(refused)).await;
            (HttpError(refusal).status(), render(site, Ok(page))).into_response()
        }
    }
}

pub async fn pgn(State(site): State<Site>, Opened { part, .. }: Opened) -> Response {
    http::match_pgn(site.lab, part, Default::default())
}
