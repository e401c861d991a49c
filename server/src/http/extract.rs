//! Reading bodies and queries, with refusals in our own shape.

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::{HeaderMap, request::Parts},
};
use axum_extra::headers::{Authorization, Cookie, HeaderMapExt, authorization::Bearer};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wire::{ErrorCode, Read, read, read_object};

use super::{HttpError, JsonReply};

/// A JSON body, whatever its Content-Type says.
pub struct Body<T>(pub T, pub Warnings);

/// A JSON body whose fields are yet to be read.
pub struct Fields(pub Map<String, Value>);

/// The warnings about a body's unknown fields, which go back with the answer.
pub struct Warnings(pub Vec<String>);

impl Warnings {
    pub fn on<T>(self, answer: T) -> JsonReply<T> {
        JsonReply { answer, warnings: self.0 }
    }
}

impl<T: DeserializeOwned, S: Sync + Send> FromRequest<S> for Body<T> {
    type Rejection = HttpError;

    async fn from_request(request: Request, state: &S) -> Result<Self, HttpError> {
        let Fields(fields) = Fields::from_request(request, state).await?;
        let Read { request, warnings } = read(fields)?;
        Ok(Self(request, Warnings(warnings)))
    }
}

impl<S: Sync + Send> FromRequest<S> for Fields {
    type Rejection = HttpError;

    async fn from_request(request: Request, state: &S) -> Result<Self, HttpError> {
        let bytes = Bytes::from_request(request, state).await;
        Ok(Self(read_object(&bytes.map_err(|error| ErrorCode::MalformedJson.saying(error))?)?))
    }
}

/// The query string, read by the same rules as a body.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, HttpError> {
        Ok(Self(read(form_fields(parts.uri.query().unwrap_or_default().as_bytes()))?.request))
    }
}

pub fn bearer_token(headers: &HeaderMap) -> Option<String> {
    let authorization: Authorization<Bearer> = headers.typed_get()?;
    Some(authorization.token().trim().to_owned())
}

pub fn form_fields(encoded: &[u8]) -> Map<String, Value> {
    form_urlencoded::parse(encoded).map(|(name, value)| (name.into(), value.into())).collect()
}

pub fn cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    headers.typed_get::<Cookie>()?.get(name).map(String::from)
}
