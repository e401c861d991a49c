//! The checks that every request passes before its handler.

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    body::{Body, HttpBody},
    extract::Request,
    http::{HeaderMap, Method, Uri, header, uri::Authority},
    response::{IntoResponse, Response},
};
use futures::StreamExt;
use wire::ErrorCode;

use super::{HttpError, access::Access};

/// How long the server waits for a request's head, for its body, and for a reader to take what is sent.
pub const PATIENCE: Duration = Duration::from_secs(15);
const LARGEST_BODY: usize = 1 << 20;
/// The limit on the body of a request without the access token. The only such body that is of any use is the form that
/// brings the token.
const LARGEST_STRANGERS_BODY: usize = 8 << 10;
/// How long the rest of a refused body is read and thrown away, so that its sender gets to see the refusal.
const LINGER: Duration = Duration::from_secs(2);

/// Last labels that the public DNS does not have.
const PRIVATE_DOMAINS: [&str; 8] =
    [".local", ".localhost", ".localdomain", ".internal", ".home.arpa", ".home", ".lan", ".svc"];

/// The `Host` names that are answered, so that no web page reaches the server by DNS rebinding.
#[derive(Debug, Clone)]
pub enum Hosts {
    /// Any name. This is for a server behind an access token, which a page that came by DNS rebinding does not have.
    Any,
    /// For a server on loopback: `localhost`, IP literals and the listed names.
    Local(Arc<[String]>),
    /// For a server on a network: the names of `Local`, those that no stranger can register, and from a program any
    /// name.
    Private(Arc<[String]>),
}

impl Hosts {
    fn admit(&self, host: &str, headers: &HeaderMap) -> bool {
        let name_is = |test: &dyn Fn(&str) -> bool| {
            host.parse::<Authority>().is_ok_and(|host| test(&host.host().to_ascii_lowercase()))
        };
        match self {
            Self::Any => true,
            Self::Local(allowed) => name_is(&|name| is_local(name, allowed)),
            Self::Private(allowed) => {
                !is_from_a_browser(headers) || name_is(&|name| is_local(name, allowed) || is_private(name))
            }
        }
    }
}

/// Who may use a port.
#[derive(Debug)]
pub struct Door {
    pub hosts: Hosts,
    pub access: Option<Access>,
}

pub fn refusing_wrong_methods(router: Router) -> Router {
    router.method_not_allowed_fallback(wrong_method).with_state(())
}

pub async fn not_found(uri: Uri) -> HttpError {
    let path = game::excerpt(uri.path());
    ErrorCode::NotFound
        .saying(format!("there is no route {path}; GET /api on the API's port lists them"))
        .into()
}

async fn wrong_method(method: Method) -> HttpError {
    let method = game::excerpt(method.as_str());
    ErrorCode::MethodNotAllowed
        .saying(format!("this route does not take {method}; the Allow header says what it takes"))
        .into()
}

impl Door {
    /// Gives back the request with its body read, or else the answer that turns it away or redirects it.
    pub async fn admit(&self, request: Request) -> Result<Request, Response> {
        let (head, body) = request.into_parts();
        check_sender(&head.headers, &self.hosts).map_err(HttpError::into_response)?;
        let body = if head.method.is_safe() {
            Vec::new()
        } else if self.access.as_ref().is_some_and(|access| !access.knows(&head)) {
            read_in_time(body, LARGEST_STRANGERS_BODY).await.unwrap_or_default()
        } else {
            read_in_time(body, LARGEST_BODY).await.map_err(HttpError::into_response)?
        };
        match self.access.as_ref().and_then(|access| access.intercept(&head, &body)) {
            Some(answer) => Err(answer),
            None => Ok(Request::from_parts(head, body.into())),
        }
    }
}

async fn read_in_time(body: Body, largest: usize) -> Result<Vec<u8>, HttpError> {
    let late = || {
        ErrorCode::TooSlow
            .saying(format!("the body took more than {} s to arrive; send it again", PATIENCE.as_secs()))
    };
    tokio::time::timeout(PATIENCE, read_body(body, largest)).await.unwrap_or_else(|_| Err(late().into()))
}

fn check_sender(headers: &HeaderMap, hosts: &Hosts) -> Result<(), HttpError> {
    let text = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let host = text(header::HOST);
    if host.as_ref().is_some_and(|host| !hosts.admit(host, headers)) {
        return Err(ErrorCode::UnknownHost
            .saying("this Host is not accepted; name it with --allow-host")
            .into());
    }

    let is_ours = |origin: &str| {
        origin
            .split_once("://")
            .zip(host.as_deref())
            .is_some_and(|((_, from), to)| from.eq_ignore_ascii_case(to))
    };
    if text(header::ORIGIN).is_some_and(|origin| !is_ours(&origin)) {
        return Err(ErrorCode::ForeignOrigin
            .saying("a page from another origin may not use this server")
            .into());
    }
    Ok(())
}

/// Whether a request looks like a browser's. A browser sends `Origin` with all that changes something. Some programs
/// borrow a browser's User-Agent, but name no language.
fn is_from_a_browser(headers: &HeaderMap) -> bool {
    let has_its_name =
        headers.get(header::USER_AGENT).is_some_and(|agent| agent.as_bytes().starts_with(b"Mozilla/"));
    headers.contains_key(header::ORIGIN) || has_its_name && headers.contains_key(header::ACCEPT_LANGUAGE)
}

fn is_private(name: &str) -> bool {
    !name.contains('.') || PRIVATE_DOMAINS.iter().any(|domain| name.ends_with(domain))
}

fn is_local(name: &str, allowed: &[String]) -> bool {
    name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || allowed
            .iter()
            .map(String::as_str)
            .chain(["localhost"])
            .any(|known| known.eq_ignore_ascii_case(name))
}

async fn read_body(body: Body, largest: usize) -> Result<Vec<u8>, HttpError> {
    let announced = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    while announced.max(bytes.len()) <= largest {
        match chunks.next().await {
            Some(Ok(chunk)) => bytes.extend_from_slice(&chunk),
            Some(Err(_)) => {
                return Err(ErrorCode::MalformedJson.saying("the body broke off; send it again").into());
            }
            None => return Ok(bytes),
        }
    }

    tokio::spawn(tokio::time::timeout(LINGER, async move { while let Some(Ok(_)) = chunks.next().await {} }));
    Err(ErrorCode::TooLarge.saying("the body is larger than 1 MiB; send less").into())
}
