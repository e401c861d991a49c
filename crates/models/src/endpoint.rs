//! Posting JSON to a service, with retries, before a deadline.

use std::{
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::Duration,
};

use reqwest::{
    Client, StatusCode, Url,
    header::{CONTENT_TYPE, HeaderMap},
};
use serde::Serialize;
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::{Failure, Key, SetupError, http};

const LARGEST_REPLY: usize = 2 << 20;
const LONGEST_MESSAGE: usize = 200;
const LONGEST_KEPT_WAIT: Duration = Duration::from_secs(3600);

/// How one service is spoken to.
#[derive(Debug)]
pub struct ServiceConfig {
    pub name: &'static str,
    /// The header that carries the key, and what stands before the key in it.
    pub key_header: (&'static str, &'static str),
    pub attempts: u32,
    pub timeout: Duration,
    pub first_wait: Duration,
    pub longest_wait: Duration,
    pub diagnose: fn(&Response) -> Diagnosis,
}

pub struct Response {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub text: String,
    /// The text as JSON, or null if it is not JSON.
    pub json: Value,
}

pub struct Diagnosis {
    pub message: String,
    pub retry: Retry,
}

pub enum Retry {
    Never,
    /// Try again after the wait that the service named, or else after our own.
    After(Option<Duration>),
}

#[derive(Debug, Clone)]
pub struct JsonEndpoint {
    config: &'static ServiceConfig,
    url: Url,
    key: Option<Key>,
    /// The HTTP client. It is built on first use, since most servers never need it.
    client: Arc<OnceLock<Result<Client, String>>>,
    /// When the wait that the service has named ends. It holds for every caller.
    not_before: Arc<Mutex<Option<Instant>>>,
}

impl JsonEndpoint {
    pub fn new(
        config: &'static ServiceConfig,
        base: &str,
        path: &[&str],
        key: Option<Key>,
    ) -> Result<Self, SetupError> {
        let url = Url::parse(base).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let mut url = url.ok_or(SetupError::Url)?;
        // People often paste the base with the version that the path begins with.
        let has_version = url.path().trim_end_matches('/').rsplit('/').next() == path.first().copied();
        url.path_segments_mut()
            .map_err(|()| SetupError::Url)?
            .pop_if_empty()
            .extend(&path[has_version.into()..]);
        Ok(Self { config, url, key, client: Arc::default(), not_before: Arc::default() })
    }

    pub async fn post(&self, body: &impl Serialize, deadline: Instant) -> Result<Value, Failure> {
        let body = serde_json::to_string(body).map_err(|error| self.failure(error))?;
        let mut wait = self.config.first_wait;
        let mut attempts = 1;
        loop {
            let named = *self.not_before.lock().unwrap_or_else(PoisonError::into_inner);
            match named {
                Some(moment) if moment >= deadline => {
                    return Err(self.failure("it has asked for a wait beyond the move's deadline"));
                }
                Some(moment) => sleep_until(moment).await,
                None => {}
            }

            let Ok(outcome) = timeout_at(deadline, self.attempt(&body)).await else {
                return Err(self.failure("no answer came before the move's deadline"));
            };
            let Diagnosis { message, retry } = match outcome {
                Ok(answer) => return Ok(answer),
                Err(diagnosis) => diagnosis,
            };

            if let Retry::After(Some(named)) = retry {
                *self.not_before.lock().unwrap_or_else(PoisonError::into_inner) =
                    Some(Instant::now() + named.min(LONGEST_KEPT_WAIT));
            }
            let pause = match retry {
                Retry::After(named) if attempts < self.config.attempts => {
                    named.unwrap_or_else(|| wait.mul_f64(rand::random_range(0.75..=1.0)))
                }
                _ if attempts == 1 => return Err(self.failure(message)),
                _ => return Err(self.failure(format!("{message} (tried {attempts} times)"))),
            };
            if pause >= deadline.saturating_duration_since(Instant::now()) {
                return Err(self.failure(format!("{message} (no time was left to try again)")));
            }
            sleep(pause).await;
            wait = (wait * 2).min(self.config.longest_wait);
            attempts += 1;
        }
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::Passing(format!("{}: {}", self.config.name, self.without_key(&cause.to_string())))
    }

    async fn attempt(&self, body: &str) -> Result<Value, Diagnosis> {
        let response = self.exchange(body).await?;
        if !response.status.is_success() {
            let Diagnosis { message, retry } = (self.config.diagnose)(&response);
            let message: String = message.chars().filter(|c| !c.is_control()).take(LONGEST_MESSAGE).collect();
            return Err(Diagnosis {
                message: format!("HTTP {} {message}", response.status.as_u16()).trim().into(),
                retry,
            });
        }
        if response.json.is_object() {
            Ok(response.json)
        } else {
            Err(final_fault("the reply is not a JSON object"))
        }
    }

    async fn exchange(&self, body: &str) -> Result<Response, Diagnosis> {
        let build = || http::client_builder(self.url.scheme() == "https").build().map_err(http::describe);
        let client = self.client.get_or_init(build).as_ref().map_err(|error| final_fault(error))?;
        let mut request = client.post(self.url.clone()).timeout(self.config.timeout);
        if let Some(key) = &self.key {
            let (header, scheme) = self.config.key_header;
            request = request.header(header, format!("{scheme}{}", key.reveal()));
        }

        let request = request.header(CONTENT_TYPE, "application/json").body(body.to_owned());
        let mut response = request.send().await.map_err(broken_connection)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken_connection)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > LARGEST_REPLY {
                return Err(final_fault("the reply is larger than 2 MiB"));
            }
        }

        // A service may quote the key back, so it goes before anything is cut or kept. Writing the JSON afresh
        // undoes any escapes that would hide it.
        let rewritten = serde_json::from_slice::<Value>(&bytes).map(|json| json.to_string());
        let text = self.without_key(&rewritten.unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()));
        let json = serde_json::from_str(&text).unwrap_or_default();
        Ok(Response { status: response.status(), headers: response.headers().clone(), text, json })
    }

    fn without_key(&self, text: &str) -> String {
        self.key.as_ref().map_or(text.into(), |key| key.removed_from(text))
    }
}

fn final_fault(message: &str) -> Diagnosis {
    Diagnosis { message: message.into(), retry: Retry::Never }
}

fn broken_connection(error: reqwest::Error) -> Diagnosis {
    Diagnosis { message: http::describe(error), retry: Retry::After(None) }
}
