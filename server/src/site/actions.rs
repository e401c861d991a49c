//! The server's half of the page's server functions.

use std::sync::Arc;

use app::{
    game::{Command, Door},
    viewer::actions::{Action, Backend, Outcome, Receipt, Venue},
    wire::{ApiError, ErrorCode, Place, Snapshot, Summary, Tokens, read, read_object},
};
use axum::{
    body::{Bytes, to_bytes},
    extract::{Request, State},
    http::{HeaderValue, header, request::Parts},
    response::{IntoResponse, Response},
};
use futures::{FutureExt, future::BoxFuture};
use leptos::prelude::provide_context;

use super::Site;
use crate::{
    hall::{Hall, Visit},
    http::{Failure, bearer_token},
};

pub async fn serve(State(site): State<Site>, mut head: Parts, body: Bytes) -> Result<Response, Failure> {
    let mut fields = read_object(&body)?;
    fields.extend(bearer_token(&head.headers).map(|token| ("token".into(), token.into())));
    // A request that accepts HTML would be taken for a form's, and redirected.
    head.headers.insert(header::ACCEPT, HeaderValue::from_static("application/json"));
    let request = Request::from_parts(head, serde_json::Value::Object(fields).to_string().into());
    let backend: Arc<dyn Backend> = site.hall;
    let provide = move || provide_context(backend.clone());
    let response = leptos_axum::handle_server_fns_with_context(provide, request).await.into_response();
    if response.status().is_success() {
        return Ok(response);
    }
    // Leptos gives every error the status 500; ours know their own.
    let body = to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
    Err(serde_json::from_slice::<ApiError>(&body)
        .unwrap_or_else(|error| ErrorCode::Internal.saying(error))
        .into())
}

impl Backend for Hall {
    fn act(&self, place: Place, action: Action) -> BoxFuture<'_, Outcome> {
        act(self, place, action).boxed()
    }
}

/// No action waits for an engine's reply: the stream brings it.
async fn act(hall: &Hall, place: Place, action: Action) -> Outcome {
    let receipt = |snapshot: Arc<Snapshot>| Receipt { revision: snapshot.revision, ..Receipt::default() };
    let started = |(visit, tokens): (Visit, Tokens)| {
        let Snapshot { id, game, .. } = &*visit.table.snapshot();
        Receipt { started: Some(Summary::of(id, game)), tokens, ..Receipt::default() }
    };
    let command = match action {
        Action::StartMain(form) => {
            return Ok(started((hall.start_main(read(form)?.request).await?, Tokens::new())));
        }
        Action::StartBeside(form) => return hall.start_beside(read(form)?.request).await.map(started),
        Action::Rematch(Venue::MainTable) => {
            return Ok(started((hall.rematch_main(&place).await?, Tokens::new())));
        }
        Action::Rematch(Venue::Beside) => {
            return hall.open_beside(hall.visit(&place).await?.rematch()?).await.map(started);
        }
        Action::SetQuality(quality) => return hall.set_quality(quality).await.map(|()| Receipt::default()),
        Action::Move(request) => {
            return Ok(receipt(hall.visit(&place).await?.play(request, Door::Board).await?.snapshot));
        }
        Action::Draw(request) => {
            let (answer, snapshot) = hall.visit(&place).await?.draw(request).await?;
            return Ok(Receipt { answer, ..receipt(snapshot) });
        }
        Action::SetStrategy(request) => {
            return Ok(receipt(hall.visit(&place).await?.set_strategy(*request).await?));
        }
        Action::Resign(request) => Command::Resign(request.player.color()),
        Action::Undo(request) => Command::Undo(request.player.color()),
        Action::Abort => Command::Abort,
        Action::Pause => Command::Pause,
        Action::Resume => Command::Resume,
        Action::Step => Command::Step,
    };
    Ok(receipt(hall.visit(&place).await?.order(command).await?))
}
