//! Reading from the server. No request waits for ever.

use std::time::Duration;

use gloo_net::http::{Request, Response};
use leptos::{prelude::*, task::spawn_local};
use serde::de::DeserializeOwned;
use web_sys::AbortSignal;
use wire::{ApiError, ErrorCode};

use super::browser::sleep;

pub const TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_THOUGHT: Duration = Duration::from_secs(3600);
pub const RETRY_AFTER: Duration = Duration::from_secs(1);

pub fn unreachable<E>(_cause: E) -> ApiError {
    ErrorCode::Unreachable.saying("the server did not answer")
}

pub async fn fetch_text(url: &str, token: Option<&str>) -> Result<String, ApiError> {
    let timeout = AbortSignal::timeout_with_u32(TIMEOUT.as_millis() as u32);
    let mut request = Request::get(url).abort_signal(Some(&timeout));
    if let Some(token) = token {
        request = request.header("Authorization", &format!("Bearer {token}"));
    }
    read(request.send().await.map_err(unreachable)?).await
}

/// Posts `body`, and waits long enough for an answer that a model may think about.
pub async fn post_and_wait<T: DeserializeOwned>(url: &str, body: String) -> Result<T, ApiError> {
    let timeout = AbortSignal::timeout_with_u32(LONGEST_THOUGHT.as_millis() as u32);
    let request = Request::post(url).abort_signal(Some(&timeout)).body(body).map_err(unreachable)?;
    parse(&read(request.send().await.map_err(unreachable)?).await?)
}

async fn read(response: Response) -> Result<String, ApiError> {
    let body = response.text().await.map_err(unreachable)?;
    if response.ok() { Ok(body) } else { Err(parse(&body)?) }
}

pub async fn fetch<T: DeserializeOwned>(url: &str) -> Result<T, ApiError> {
    parse(&fetch_text(url, None).await?)
}

/// Parses JSON by way of a `Value`, as the stream's changes go, so that the WASM has one reader for each type
/// and not two.
pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T, ApiError> {
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(unreachable)
}

#[derive(Debug, Clone, PartialEq)]
pub struct ServerQuestion {
    pub url: String,
    pub token: Option<String>,
    /// A number that changes when the same address may have a new answer.
    pub version: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ServerAnswer {
    pub question: ServerQuestion,
    pub body: Result<String, ApiError>,
}

/// The latest answer to a changing question, which is asked again until the server is heard from. It may be the
/// answer to an earlier question, and says so.
pub fn keep_asking(question: Memo<Option<ServerQuestion>>) -> ReadSignal<Option<ServerAnswer>> {
    let answer = RwSignal::new(None::<ServerAnswer>);
    let asking = StoredValue::new(false);
    let open_question = move || {
        // The panel that asks may be gone by now.
        let question = question.try_get_untracked()??;
        let answer = answer.try_get_untracked()?;
        let settled = answer
            .is_some_and(|answer| answer.question == question && !answer.body.as_ref().is_err_and(may_pass));
        (!settled).then_some(question)
    };

    Effect::new(move || {
        if question.read().is_none() || asking.get_value() {
            return;
        }
        asking.set_value(true);
        spawn_local(async move {
            while let Some(question) = open_question() {
                let body = fetch_text(&question.url, question.token.as_deref()).await;
                let failed = body.as_ref().is_err_and(may_pass);
                answer.set(Some(ServerAnswer { question, body }));
                if failed {
                    sleep(RETRY_AFTER).await;
                }
            }
            asking.set_value(false);
        });
    });
    answer.read_only()
}

/// Whether the same request could succeed a little later.
pub fn may_pass(error: &ApiError) -> bool {
    matches!(error.code, ErrorCode::Unreachable | ErrorCode::StorageUnavailable)
}
