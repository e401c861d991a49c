//! The server's half of the page's server functions.

use std::sync::Arc;

use app::viewer::actions::{Action, Backend, Outcome, Receipt, RematchRequest, Venue};
use axum::{
    body::{Bytes, to_bytes},
    extract::{Request, State},
    http::{HeaderValue, header, request::Parts},
    response::{IntoResponse, Response},
};
use futures::{FutureExt, future::BoxFuture};
use game::{Command, Door};
use games::{GameAccess, Games};
use leptos::prelude::provide_context;
use wire::{ApiError, ErrorCode, GameRef, Side, Snapshot, Summary, Tokens, read, read_object};

use super::Site;
use crate::http::{HttpError, bearer_token};

pub async fn serve(State(site): State<Site>, mut head: Parts, body: Bytes) -> Result<Response, HttpError> {
    let mut fields = read_object(&body)?;
    if let Some(token) = bearer_token(&head.headers) {
        fields.insert("token".into(), token.into());
    }
    // A request that accepts HTML would be taken for a form's, and redirected.
    head.headers.insert(header::ACCEPT, HeaderValue::from_static("application/json"));
    let request = Request::from_parts(head, serde_json::Value::Object(fields).to_string().into());

    let backend: Arc<dyn Backend> = Arc::new(Served(site.lab.games.clone()));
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

struct Served(Arc<Games>);

impl Backend for Served {
    fn act(&self, place: GameRef, action: Action) -> BoxFuture<'_, Outcome> {
        act(&self.0, place, action).boxed()
    }
}

/// Carries out a page's action. No action waits for an engine's reply: the stream brings it.
async fn act(games: &Games, place: GameRef, action: Action) -> Outcome {
    let receipt = |snapshot: Arc<Snapshot>| Receipt { revision: snapshot.revision, ..Receipt::default() };
    let started = |(access, tokens): (GameAccess, Tokens)| {
        let Snapshot { id, game, .. } = &*access.table.snapshot();
        Receipt { started: Some(Summary::of(id, game)), tokens, ..Receipt::default() }
    };

    let command = match action {
        Action::StartMain(form) => {
            return Ok(started((games.start_main(read(form)?.request).await?, Tokens::new())));
        }
        Action::StartBeside(form) => return games.start_beside(read(form)?.request).await.map(started),
        Action::Rematch(RematchRequest { venue, player }) => {
            let table = games.rematch(&place, player.map(Side::color), venue == Venue::MainTable).await?;
            let started = table.map(|table| table.snapshot()).map(|new| Summary::of(&new.id, &new.game));
            return Ok(Receipt { started, ..Receipt::default() });
        }
        Action::SetQuality(quality) => return games.set_quality(quality).await.map(|()| Receipt::default()),
        Action::Move(request) => {
            return Ok(receipt(games.access(&place).await?.play(request, Door::Board).await?.snapshot));
        }
        Action::Draw(request) => {
            let (answer, snapshot) = games.access(&place).await?.draw(request).await?;
            return Ok(Receipt { answer, ..receipt(snapshot) });
        }
        Action::SetStrategy(request) => {
            return Ok(receipt(games.access(&place).await?.set_strategy(*request).await?));
        }
        Action::Resign(request) => Command::Resign(request.player.color()),
        Action::Undo(request) => Command::Undo(request.player.color()),
        Action::Abort => Command::Abort,
        Action::Pause => Command::Pause,
        Action::Resume => Command::Resume,
        Action::Step => Command::Step,
    };
    Ok(receipt(games.access(&place).await?.order(command).await?))
}
