//! What the page asks the server to do. Each function takes the JSON body of its REST twin, plus `game`.

use std::{
    pin::{Pin, pin},
    time::Duration,
};

use futures::future::{Either, select};
use game::DrawAction;
use leptos::{
    prelude::*,
    server_fn::codec::{Json, JsonEncoding},
};
use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use wire::{
    ApiError, DrawRequest, ErrorCode, GameRef, MoveRequest, Nothing, PlayerRequest, Quality, QualityRequest,
    Side, StrategyRequest, Summary, Tokens, read,
};

use super::{
    browser::sleep,
    network::{RETRY_AFTER, TIMEOUT, may_pass, unreachable},
};

/// How the server functions reach the tables. The server puts an `Arc` of it in Leptos's context.
pub trait Backend: Send + Sync {
    fn act(&self, place: GameRef, action: Action) -> Pin<Box<dyn Future<Output = Outcome> + Send + '_>>;
}

/// Where a game is started.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Venue {
    MainTable,
    Beside,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RematchRequest {
    pub venue: Venue,
    /// The side that asks, where the page plays only one.
    pub player: Option<Side>,
}

#[derive(Debug, Clone)]
pub enum Action {
    StartMain(StartFields),
    StartBeside(StartFields),
    Rematch(RematchRequest),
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

impl Action {
    /// Asks the server, and once more after a failure if a repeat can do no harm.
    pub async fn send(self, place: GameRef) -> Outcome {
        let outcome = self.clone().send_once(place.clone()).await;
        if self.is_safe_to_repeat() && outcome.as_ref().is_err_and(may_pass) {
            sleep(RETRY_AFTER).await;
            return self.send_once(place).await;
        }
        outcome
    }

    /// Whether sending this twice does no harm. A move names its ply, so the server recognises a repeat.
    fn is_safe_to_repeat(&self) -> bool {
        !matches!(
            self,
            Self::StartMain(_) | Self::StartBeside(_) | Self::Undo(_) | Self::Draw(_) | Self::Step
        )
    }

    fn timeout(&self) -> Duration {
        match self {
            // A machine's answer comes with the receipt.
            Self::Draw(DrawRequest { action: DrawAction::Offer, .. }) => 3 * TIMEOUT,
            _ => TIMEOUT,
        }
    }

    async fn send_once(self, place: GameRef) -> Outcome {
        let timeout = self.timeout();
        match select(pin!(self.call(place)), pin!(sleep(timeout))).await {
            Either::Left((outcome, _)) => outcome.map_err(|refused| refused.0),
            Either::Right(_) => Err(unreachable(())),
        }
    }

    async fn call(self, place: GameRef) -> Result<Receipt, ActionError> {
        match self {
            Self::StartMain(request) => start_main(GameCall { place, request }).await,
            Self::StartBeside(request) => start_beside(GameCall { place, request }).await,
            Self::Rematch(request) => rematch(GameCall { place, request }).await,
            Self::Move(request) => make_move(GameCall { place, request }).await,
            Self::Resign(request) => resign(GameCall { place, request }).await,
            Self::Undo(request) => undo(GameCall { place, request }).await,
            Self::Draw(request) => draw(GameCall { place, request }).await,
            Self::Abort => abort(GameCall { place, request: Nothing {} }).await,
            Self::Pause => pause(GameCall { place, request: Nothing {} }).await,
            Self::Resume => resume(GameCall { place, request: Nothing {} }).await,
            Self::Step => step(GameCall { place, request: Nothing {} }).await,
            Self::SetQuality(quality) => {
                set_quality(GameCall { place, request: QualityRequest { quality } }).await
            }
            Self::SetStrategy(request) => set_strategy(GameCall { place, request: *request }).await,
        }
    }
}

/// A new game's fields as typed. The server reads them, which keeps that code out of the browser.
pub type StartFields = serde_json::Map<String, serde_json::Value>;

pub type Outcome = Result<Receipt, ApiError>;

/// The server's answer to an action. The page learns the new state from its stream, so this says only what the
/// stream does not.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Receipt {
    /// The game that was started.
    pub started: Option<Summary>,
    /// The game's revision once the action was done.
    pub revision: u64,
    pub tokens: Tokens,
    /// A machine's answer to a draw offer.
    pub answer: Option<DrawAction>,
}

#[derive(Debug, Clone, Serialize)]
pub struct GameCall<T> {
    #[serde(flatten)]
    pub place: GameRef,
    #[serde(flatten)]
    pub request: T,
}

/// Reads a call by the same rules, and with the same messages, as the REST API.
impl<'de, T: DeserializeOwned> Deserialize<'de> for GameCall<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut fields = serde_json::Map::deserialize(input)?;
        let place = ["game", "token"].into_iter().filter_map(|name| fields.remove_entry(name)).collect();
        let call =
            read(place).and_then(|place| Ok(Self { place: place.request, request: read(fields)?.request }));
        call.map_err(serde::de::Error::custom)
    }
}

/// What a server function fails with. On the wire it is the API's own error.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActionError(ApiError);

impl FromServerFnError for ActionError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        Self(match error {
            ServerFnErrorErr::Args(fault) | ServerFnErrorErr::Deserialization(fault)
                if cfg!(feature = "ssr") =>
            {
                ErrorCode::InvalidField.saying(fault)
            }
            // In the browser, an answer that cannot be read is a proxy's, or has broken off.
            ServerFnErrorErr::Request(cause) | ServerFnErrorErr::Deserialization(cause) => unreachable(cause),
            other => ErrorCode::Internal.saying(other),
        })
    }
}

#[cfg(feature = "ssr")]
async fn act(place: GameRef, action: Action) -> Result<Receipt, ActionError> {
    let backend = use_context::<std::sync::Arc<dyn Backend>>();
    backend
        .ok_or_else(|| ActionError(ErrorCode::Internal.saying("the site has no tables")))?
        .act(place, action)
        .await
        .map_err(ActionError)
}

#[server(prefix = "/game", endpoint = "start", input = Json)]
pub async fn start_main(#[server(flatten)] call: GameCall<StartFields>) -> Result<Receipt, ActionError> {
    act(call.place, Action::StartMain(call.request)).await
}

#[server(prefix = "/game", endpoint = "start-beside", input = Json)]
pub async fn start_beside(#[server(flatten)] call: GameCall<StartFields>) -> Result<Receipt, ActionError> {
    act(call.place, Action::StartBeside(call.request)).await
}

#[server(prefix = "/game", endpoint = "rematch", input = Json)]
pub async fn rematch(#[server(flatten)] call: GameCall<RematchRequest>) -> Result<Receipt, ActionError> {
    act(call.place, Action::Rematch(call.request)).await
}

#[server(prefix = "/game", endpoint = "move", input = Json)]
pub async fn make_move(#[server(flatten)] call: GameCall<MoveRequest>) -> Result<Receipt, ActionError> {
    act(call.place, Action::Move(call.request)).await
}

#[server(prefix = "/game", endpoint = "resign", input = Json)]
pub async fn resign(#[server(flatten)] call: GameCall<PlayerRequest>) -> Result<Receipt, ActionError> {
    act(call.place, Action::Resign(call.request)).await
}

#[server(prefix = "/game", endpoint = "undo", input = Json)]
pub async fn undo(#[server(flatten)] call: GameCall<PlayerRequest>) -> Result<Receipt, ActionError> {
    act(call.place, Action::Undo(call.request)).await
}

#[server(prefix = "/game", endpoint = "draw", input = Json)]
pub async fn draw(#[server(flatten)] call: GameCall<DrawRequest>) -> Result<Receipt, ActionError> {
    act(call.place, Action::Draw(call.request)).await
}

#[server(prefix = "/game", endpoint = "abort", input = Json)]
pub async fn abort(#[server(flatten)] call: GameCall<Nothing>) -> Result<Receipt, ActionError> {
    act(call.place, Action::Abort).await
}

#[server(prefix = "/game", endpoint = "pause", input = Json)]
pub async fn pause(#[server(flatten)] call: GameCall<Nothing>) -> Result<Receipt, ActionError> {
    act(call.place, Action::Pause).await
}

#[server(prefix = "/game", endpoint = "resume", input = Json)]
pub async fn resume(#[server(flatten)] call: GameCall<Nothing>) -> Result<Receipt, ActionError> {
    act(call.place, Action::Resume).await
}

#[server(prefix = "/game", endpoint = "step", input = Json)]
pub async fn step(#[server(flatten)] call: GameCall<Nothing>) -> Result<Receipt, ActionError> {
    act(call.place, Action::Step).await
}

#[server(prefix = "/game", endpoint = "eval-quality", input = Json)]
pub async fn set_quality(#[server(flatten)] call: GameCall<QualityRequest>) -> Result<Receipt, ActionError> {
    act(call.place, Action::SetQuality(call.request.quality)).await
}

#[server(prefix = "/game", endpoint = "strategy", input = Json)]
pub async fn set_strategy(
    #[server(flatten)] call: GameCall<StrategyRequest>,
) -> Result<Receipt, ActionError> {
    act(call.place, Action::SetStrategy(call.request.into())).await
}
