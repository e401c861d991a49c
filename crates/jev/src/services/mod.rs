//! The two models: TypeSafe's System One as the judge, Gemini as the planner, a chat model as either, and a mock of each.

mod chat;
mod mock;
mod protocol;
mod typesafe;

use std::{sync::Arc, time::Duration};

pub use models::{Failure, Key, Meter, Reply, SetupError};
use models::{
    bill,
    chat::{ChatModel, ChatSettings, Effort, Provider, Services},
    tokens,
};
pub use protocol::{Brief, Inquiry, JudgeQuestion};
use serde_json::Value;
use tokio::time::Instant;
pub use typesafe::TypeSafe;

use crate::{
    Mode, Thinking, Usage,
    presets::{CHAT_MODELS_DEADLINE, MODELS_DEADLINE},
};

const CHARACTERS_PER_TOKEN: usize = 4;
const USUAL_PLANNER: &str = "gemini-3.5-flash-lite";
/// The most tokens for a plan. Thought comes out of the same allowance as the answer.
const LONGEST_PLAN: u32 = 32_768;

#[derive(Debug, Clone)]
pub enum Judge {
    Live(TypeSafe),
    Chat(ChatModel),
    Mock,
}

#[derive(Debug, Clone)]
pub enum Planner {
    /// The server's own planner, which thinks as hard as each occasion asks.
    Live(ChatModel),
    /// A planner that the player's spec has chosen.
    Chat(ChatModel),
    Mock,
    Off,
}

#[derive(Debug, Clone)]
pub struct Models {
    pub judge: Judge,
    pub planner: Planner,
    pub chat: Arc<Services>,
}

impl Default for Models {
    fn default() -> Self {
        Self { judge: Judge::Mock, planner: Planner::Off, chat: Arc::default() }
    }
}

impl Models {
    pub fn chat_models(&self) -> impl Iterator<Item = &ChatModel> {
        let judge = if let Judge::Chat(model) = &self.judge { Some(model) } else { None };
        let planner = if let Planner::Chat(model) = &self.planner { Some(model) } else { None };
        judge.into_iter().chain(planner)
    }

    /// How long all the requests of one move may take.
    pub fn patience(&self) -> Duration {
        if self.chat_models().next().is_some() { CHAT_MODELS_DEADLINE } else { MODELS_DEADLINE }
    }
}

impl Judge {
    pub fn mode(&self) -> Mode {
        if matches!(self, Self::Mock) { Mode::Mock } else { Mode::Live }
    }

    pub fn model(&self) -> &str {
        match self {
            Self::Live(client) => client.model(),
            Self::Chat(model) => &model.settings().model,
            Self::Mock => mock::JUDGE,
        }
    }

    /// What `inquiry` should cost, going by its length.
    pub fn quote(&self, inquiry: &Inquiry) -> Usage {
        let tokens = serde_json::to_string(inquiry).map_or(0, |text| text.len() / CHARACTERS_PER_TOKEN);
        let prices = match self {
            Self::Live(_) => typesafe::prices(self.model()),
            Self::Chat(model) => model.quote().prices,
            Self::Mock => Some((0.0, 0.0)),
        };
        bill(inquiry.questions.len(), tokens as u64, 0, prices)
    }

    pub async fn ask(&self, inquiry: &Inquiry, deadline: Instant) -> Result<Reply<Value>, Failure> {
        match self {
            Self::Live(client) => client.ask(inquiry, deadline).await,
            Self::Chat(model) => chat::judge(model, inquiry, deadline).await,
            Self::Mock => Ok(mock::judge(inquiry)),
        }
    }
}

impl Planner {
    /// A Gemini planner, with the usual model unless one is named.
    pub fn gemini(model: Option<&str>, services: Arc<Services>) -> Result<Self, String> {
        let model = model.map_or(USUAL_PLANNER, |model| model.trim_start_matches("models/"));
        let settings =
            ChatSettings { max_tokens: Some(LONGEST_PLAN), ..ChatSettings::new(Provider::Gemini, model) };
        ChatModel::new(settings, services).map(Self::Live)
    }

    pub fn mode(&self) -> Mode {
        match self {
            Self::Live(_) | Self::Chat(_) => Mode::Live,
            Self::Mock => Mode::Mock,
            Self::Off => Mode::Off,
        }
    }

    pub fn model(&self) -> &str {
        match self {
            Self::Live(model) | Self::Chat(model) => &model.settings().model,
            other => other.mode().as_str(),
        }
    }

    /// Asks for a plan. A reply that holds no plan is billed all the same, so that failure comes inside the reply.
    pub async fn ask(
        &self,
        brief: &Brief,
        deadline: Instant,
    ) -> Result<Reply<Result<Value, Failure>>, Failure> {
        match self {
            Self::Live(model) => {
                let effort = match brief.thinking {
                    Thinking::Low => Effort::Low,
                    Thinking::Medium => Effort::Medium,
                    Thinking::High => Effort::High,
                };
                // The player did not ask for this planner, so it plays on without one, whatever the trouble.
                let reply = chat::plan(&model.with_effort(effort), brief, deadline).await;
                reply.map_err(|failure| Failure::Passing(format!("planner: {failure}")))
            }
            Self::Chat(model) => chat::plan(model, brief, deadline).await,
            Self::Mock => Ok(mock::planner(brief)),
            Self::Off => Err(Failure::Passing("no planner is configured".into())),
        }
    }
}
