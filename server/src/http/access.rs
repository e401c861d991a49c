//! The one token that guards a whole server.

use axum::{
    http::{Method, Uri, header, request::Parts},
    response::{Html, IntoResponse, Redirect, Response},
};
use players::digest;
use subtle::ConstantTimeEq;
use wire::{ApiError, ErrorCode};

use super::{HttpError, bearer_token, cookie, form_fields};

pub const HEADER: &str = "x-access-token";
/// The name of the token's field, in a link's query and in the form.
const FIELD: &str = "access_token";
const COOKIE: &str = "chess_access";
const COOKIE_LIFE_SECONDS: u32 = 90 * 86_400;
const OPEN_TO_ALL: &str = "/api/health";

/// Checks requests for the server's access token. It holds only the token's hash, so no log can give the token away.
#[derive(Debug, Clone)]
pub struct Access {
    /// A hash of the token. A browser holds this in its place.
    pass: String,
}

impl Access {
    pub fn new(token: &str) -> Self {
        Self { pass: digest(token.trim()) }
    }

    fn is_token(&self, presented: &str) -> bool {
        self.is_pass(&digest(presented.trim()))
    }

    fn is_pass(&self, presented: &str) -> bool {
        presented.as_bytes().ct_eq(self.pass.as_bytes()).into()
    }

    pub fn knows(&self, head: &Parts) -> bool {
        self.check(head, false).is_ok()
    }

    /// The answer to a request that may not go on as it is: a refusal, or a cookie for a browser that brought the token.
    pub fn intercept(&self, head: &Parts, body: &[u8]) -> Option<Response> {
        let wants_page =
            head.headers.get(header::ACCEPT).is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"));
        let typed = if head.method == Method::POST && wants_page {
            body
        } else {
            head.uri.query().unwrap_or_default().as_bytes()
        };
        let offered =
            form_fields(typed).remove(FIELD).map(|token| self.is_token(token.as_str().unwrap_or_default()));

        if offered == Some(true) {
            let cookie = format!(
                "{COOKIE}={}; Path=/; Max-Age={COOKIE_LIFE_SECONDS}; HttpOnly; SameSite=Lax",
                self.pass
            );
            return Some(
                ([(header::SET_COOKIE, cookie)], Redirect::to(&without_token(&head.uri))).into_response(),
            );
        }

        let refusal = self.check(head, offered.is_some()).err()?;
        if head.uri.path() == OPEN_TO_ALL {
            return None;
        }
        let failure = HttpError(refusal);
        Some(if wants_page {
            (failure.status(), form(offered.is_some())).into_response()
        } else {
            failure.into_response()
        })
    }

    fn check(&self, head: &Parts, has_tried: bool) -> Result<(), ApiError> {
        let sent = sent_token(head).map(|token| self.is_token(&token));
        if sent == Some(true) || cookie(&head.headers, COOKIE).is_some_and(|pass| self.is_pass(&pass)) {
            Ok(())
        } else if sent.is_some() || has_tried {
            Err(ErrorCode::WrongAccessToken
                .saying("this is not the server's access token; ask whoever runs it"))
        } else {
            Err(ErrorCode::AccessTokenRequired
                .saying("this server needs its access token; send it as \"X-Access-Token: TOKEN\""))
        }
    }
}

/// The access token in a request's headers. Some MCP clients can send only a Bearer token, so that counts at MCP's
/// path. On every other route a Bearer token is a seat's token or a run's key.
fn sent_token(head: &Parts) -> Option<String> {
    match head.headers.get(HEADER).filter(|token| !token.is_empty()) {
        Some(token) => Some(String::from_utf8_lossy(token.as_bytes()).into()),
        None if head.uri.path() == mcp::PATH => bearer_token(&head.headers),
        None => None,
    }
}

/// `uri` without its token, to keep the token out of the address bar. The result can lead to no other host.
fn without_token(uri: &Uri) -> String {
    let others =
        form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).filter(|(name, _)| name != FIELD);
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(others).finish();
    format!(
        "/{}{}{query}",
        uri.path().trim_start_matches(['/', '\\']),
        if query.is_empty() { "" } else { "?" }
    )
}

/// The page that asks for the token. It loads no other file, since the stylesheet is guarded too.
fn form(was_wrong: bool) -> Html<String> {
    let notice =
        if was_wrong { "That is not the access token." } else { "This server needs its access token." };
    Html(include_str!("access.html").replace("{notice}", notice).replace("{field}", FIELD))
}
