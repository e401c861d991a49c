//! Asking a language model, at any provider.

mod asking;
mod billing;
mod events;
mod exchange;
mod format;
mod gate;
mod keys;
mod memory;
mod provider;
mod services;
mod settings;
mod trouble;
mod turn;

use std::sync::Arc;

pub use billing::Quote;
use exchange::Connection;
use format::Format;
use game::Usage;
use memory::ModelMemory;
pub use provider::Provider;
use reqwest::Url;
use serde_json::Value;
pub use services::{Services, Variables};
pub use settings::{Api, ChatSettings, Effort, Tier};
pub use turn::RequestPermit;

use crate::{BYTES_IN_A_TOKEN, Failure};

#[derive(Debug, Clone)]
pub struct Prompt {
    pub messages: Vec<Message>,
    /// The JSON Schema that the answer is held to.
    pub schema: Option<Value>,
    /// What tells this question from all others, so that it is not asked without end if it always fails.
    pub occasion: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Message {
    User(String),
    Model(String),
}

/// A model's answer, from whose text any key has been removed.
#[derive(Debug, Clone)]
pub struct Answer {
    /// The version of the model that answered. It is empty if a filter has refused the question in the model's place.
    pub model: String,
    /// The host that served the answer, at a service that has many.
    pub host: Option<String>,
    pub text: String,
    /// As much of the model's thinking as the service shows.
    pub thinking: String,
    pub finish: Finish,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Whole,
    CutOff,
    Declined,
}

/// A request that the service did not answer, and what it has billed all the same.
#[derive(Debug)]
pub struct Unanswered(pub Failure, pub Option<Usage>);

#[derive(Debug, Clone)]
pub struct ChatModel {
    settings: Arc<ChatSettings>,
    base: Url,
    format: Format,
    memory: Arc<ModelMemory>,
    services: Arc<Services>,
}

impl Answer {
    /// The answer of a player that is no service of ours, and so tells neither its version nor its tokens.
    pub fn unpriced(text: String) -> Self {
        Self {
            model: String::new(),
            host: None,
            text,
            thinking: String::new(),
            finish: Finish::Whole,
            usage: Usage { requests: 1, cost_usd: None, ..Usage::default() },
        }
    }
}

impl Prompt {
    pub fn of(question: String) -> Self {
        Self { messages: vec![Message::User(question)], schema: None, occasion: None }
    }

    /// The text of the last message.
    pub fn latest(&self) -> &str {
        self.messages.last().map_or("", |(Message::User(text) | Message::Model(text))| text)
    }

    /// Estimates the prompt's tokens from its length.
    pub fn likely_tokens(&self) -> u64 {
        let bytes = self.messages.iter().map(|(Message::User(text) | Message::Model(text))| text.len());
        (bytes.sum::<usize>() / BYTES_IN_A_TOKEN) as u64
    }
}

impl ChatModel {
    /// Checks the settings and works out the base URL. It sends nothing, and looks for no key.
    pub fn new(settings: ChatSettings, services: Arc<Services>) -> Result<Self, String> {
        settings.check()?;

        let provider = settings.provider;
        let ollama_host = || services.setting("OLLAMA_HOST").filter(|_| provider == Provider::Ollama);
        let moved = || {
            services.setting(provider.url_variable()).or_else(|| Some(provider::ollama_url(&ollama_host()?)))
        };
        let typed = settings.base_url.clone().or_else(moved);
        let base = provider.base(typed.as_deref().unwrap_or(provider.usual_url()))?;

        Ok(Self {
            format: Format::of(&settings, &base),
            memory: services.memory(&base, &settings.model),
            settings: settings.into(),
            base,
            services,
        })
    }

    pub fn settings(&self) -> &ChatSettings {
        &self.settings
    }

    pub fn with_effort(&self, effort: Effort) -> Self {
        Self {
            settings: ChatSettings { effort: Some(effort), ..(*self.settings).clone() }.into(),
            ..self.clone()
        }
    }

    /// Checks that the model has a key, if it needs one.
    pub fn check(&self) -> Result<(), Failure> {
        self.key().map(drop)
    }

    fn connection(&self) -> Result<Connection<'_>, Failure> {
        Ok(Connection {
            key: self.key()?,
            client: self.services.client(&self.base)?,
            provider: self.settings.provider,
            base: &self.base,
            silence: self.settings.silence,
        })
    }
}
