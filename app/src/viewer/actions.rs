//! What the page asks the server to do. Each function takes the JSON body of its REST twin, plus `game`.

use std::pin::Pin;

use leptos::{
    prelude::*,
    server_fn::codec::{Json, JsonEncoding},
};
use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};

use super::browser::unreachable;
use crate::{
    game::DrawAction,
    wire::{
        ApiError, DrawRequest, ErrorCode, GameId, MoveRequest, NewGame, Nothing, Place, PlayerRequest,
        Quality, QualityRequest, StrategyRequest, Tokens, read,
    },
};

/// How the server functions reach the tables. The server puts an `Arc` of it in Leptos's context.
pub trait Backend: Send + Sync {
    fn act(&self, place: Place, action: Action) -> Pin<Box<dyn Future<Output = Outcome> + Send + '_>>;
}

pub enum Action {
    StartMain(Box<NewGame>),
    StartBeside(Box<NewGame>),
    Move(MoveRequest),
    Resign(PlayerRequest),
    Undo(PlayerRequest),
    Draw(DrawRequest),
    Abort,
    Pause,
    Resume,
    Step,
    SetQuality(Quality),
    SetStrategy(Box<StrategyRequest>),
}

/// A new game's fields as typed. The server reads them, which keeps that code out of the browser.
pub type Form = serde_json::Map<String, serde_json::Value>;

pub type Outcome = Result<Receipt, ApiError>;

/// The page learns the new state from its stream, so this says only what the stream does not.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Receipt {
    pub id: Option<GameId>,
    /// The game's revision once the action was done.
    pub revision: u64,
    pub tokens: Tokens,
    /// A machine's answer to a draw offer.
    pub answer: Option<DrawAction>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Call<T> {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub request: T,
}

/// By the same rules, and with the same messages, as the REST API.
impl<'de, T: DeserializeOwned> Deserialize<'de> for Call<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut fields = serde_json::Map::deserialize(input)?;
        let place = ["game", "token"].into_iter().filter_map(|name| fields.remove_entry(name)).collect();
        let call =
            read(place).and_then(|place| Ok(Self { place: place.request, request: read(fields)?.request }));
        call.map_err(serde::de::Error::custom)
    }
}

impl FromServerFnError for ApiError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        match error {
            ServerFnErrorErr::Request(cause) => unreachable(cause),
            ServerFnErrorErr::Args(fault) | ServerFnErrorErr::Deserialization(fault) => {
                ErrorCode::InvalidField.saying(fault)
            }
            other => ErrorCode::Internal.saying(other),
        }
    }
}

#[cfg(feature = "ssr")]
async fn act(place: Place, action: Action) -> Outcome {
    let backend = use_context::<std::sync::Arc<dyn Backend>>();
    backend.ok_or_else(|| ErrorCode::Internal.saying("the site has no tables"))?.act(place, action).await
}

#[server(prefix = "/game", endpoint = "start", input = Json)]
pub async fn start_main(#[server(flatten)] call: Call<Form>) -> Result<Receipt, ApiError> {
    act(call.place, Action::StartMain(read::<NewGame>(call.request)?.request.into())).await
}

#[server(prefix = "/game", endpoint = "start-beside", input = Json)]
pub async fn start_beside(#[server(flatten)] call: Call<Form>) -> Result<Receipt, ApiError> {
    act(call.place, Action::StartBeside(read::<NewGame>(call.request)?.request.into())).await
}

#[server(prefix = "/game", endpoint = "move", input = Json)]
pub async fn make_move(#[server(flatten)] call: Call<MoveRequest>) -> Result<Receipt, ApiError> {
    act(call.place, Action::Move(call.request)).await
}

#[server(prefix = "/game", endpoint = "resign", input = Json)]
pub async fn resign(#[server(flatten)] call: Call<PlayerRequest>) -> Result<Receipt, ApiError> {
    act(call.place, Action::Resign(call.request)).await
}

#[server(prefix = "/game", endpoint = "undo", input = Json)]
pub async fn undo(#[server(flatten)] call: Call<PlayerRequest>) -> Result<Receipt, ApiError> {
    act(call.place, Action::Undo(call.request)).await
}

#[server(prefix = "/game", endpoint = "draw", input = Json)]
pub async fn draw(#[server(flatten)] call: Call<DrawRequest>) -> Result<Receipt, ApiError> {
    act(call.place, Action::Draw(call.request)).await
}

#[server(prefix = "/game", endpoint = "abort", input = Json)]
pub async fn abort(#[server(flatten)] call: Call<Nothing>) -> Result<Receipt, ApiError> {
    act(call.place, Action::Abort).await
}

#[server(prefix = "/game", endpoint = "pause", input = Json)]
pub async fn pause(#[server(flatten)] call: Call<Nothing>) -> Result<Receipt, ApiError> {
    act(call.place, Action::Pause).await
}

#[server(prefix = "/game", endpoint = "resume", input = Json)]
pub async fn resume(#[server(flatten)] call: Call<Nothing>) -> Result<Receipt, ApiError> {
    act(call.place, Action::Resume).await
}

#[server(prefix = "/game", endpoint = "step", input = Json)]
pub async fn step(#[server(flatten)] call: Call<Nothing>) -> Result<Receipt, ApiError> {
    act(call.place, Action::Step).await
}

#[server(prefix = "/game", endpoint = "eval-quality", input = Json)]
pub async fn set_quality(#[server(flatten)] call: Call<QualityRequest>) -> Result<Receipt, ApiError> {
    act(call.place, Action::SetQuality(call.request.quality)).await
}

#[server(prefix = "/game", endpoint = "strategy", input = Json)]
pub async fn set_strategy(#[server(flatten)] call: Call<StrategyRequest>) -> Result<Receipt, ApiError> {
    act(call.place, Action::SetStrategy(call.request.into())).await
}
