//! Asking a language model, at any provider.

mod exchange;
mod gate;
mod provider;
mod services;
mod trouble;

use std::{sync::Arc, time::Duration};

use game::{Usage, excerpt};
use gate::{Gate, Outlook};
pub use provider::{Effort, Provider};
use reqwest::Url;
use serde_json::Value;
pub use services::{Services, Variables};
use tokio::time::Instant;
use trouble::{Remedy, Trouble, quote};

use crate::{Failure, Key, Prices, http};

const LONGEST_VERSION: usize = 200;

#[derive(Debug, Clone)]
pub struct Settings {
    pub provider: Provider,
    pub model: String,
    /// The provider's key is not sent there, unless `key_env` names it.
    pub base_url: Option<String>,
    pub key_env: Option<String>,
    pub effort: Option<Effort>,
    pub temperature: Option<f64>,
    pub max_tokens: Option<u32>,
    pub prices: Option<Prices>,
    /// The least time between two requests of the callers that have this same spacing.
    pub spacing: Duration,
}

#[derive(Debug, Clone)]
pub struct Prompt {
    pub messages: Vec<Message>,
    /// The JSON Schema that the answer is held to.
    pub schema: Option<Value>,
}

#[derive(Debug, Clone)]
pub enum Message {
    User(String),
    Model(String),
}

/// It holds no key.
#[derive(Debug, Clone)]
pub struct Answer {
    /// The version that answered.
    pub model: String,
    pub text: String,
    /// As much of it as the service shows.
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
    settings: Arc<Settings>,
    base: Url,
    gate: Arc<Gate>,
    services: Arc<Services>,
}

impl Settings {
    pub fn new(provider: Provider, model: &str) -> Self {
        Self {
            provider,
            model: model.into(),
            base_url: None,
            key_env: None,
            effort: None,
            temperature: None,
            max_tokens: None,
            prices: None,
            spacing: Duration::ZERO,
        }
    }
}

impl ChatModel {
    /// It sends nothing, and seeks no key.
    pub fn new(settings: Settings, services: Arc<Services>) -> Result<Self, String> {
        let Settings { provider, model, effort, .. } = &settings;
        // Gemini's stands in the URL.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        if *provider == Provider::Gemini && !model.chars().all(is_plain) {
            return Err(format!("{:?} is not the name of a Gemini model", excerpt(model)));
        }
        if effort.is_some_and(|effort| !provider.efforts().contains(&effort)) {
            let known: Vec<_> = provider.efforts().iter().map(|effort| effort.as_str()).collect();
            return Err(format!("at {} the effort is one of: {}", provider.label(), known.join(", ")));
        }
        let typed = settings.base_url.clone().or_else(|| services.url(provider.url_variable()));
        let base = provider.base(typed.as_deref().unwrap_or(provider.usual_url()))?;
        Ok(Self { gate: services.gate(&base, model), settings: settings.into(), base, services })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether its cost may be known. Another server than the provider's may report it, as OpenRouter does.
    pub fn may_be_priced(&self) -> bool {
        let Settings { provider, prices, base_url, .. } = &*self.settings;
        prices.is_some() || base_url.is_some() || *provider == Provider::OpenRouter
    }

    /// Whether the key that it needs is there.
    pub fn check(&self) -> Result<(), Failure> {
        self.key().map(drop)
    }

    /// Returns when the next request may go out.
    pub async fn wait_for_turn(&self) {
        self.gate.pass(self.settings.spacing).await;
    }

    /// One request, after [`Self::wait_for_turn`]. After a failure that passes, that wait is longer for everyone.
    pub async fn ask(&self, prompt: &Prompt) -> Result<Answer, Unanswered> {
        let unsent = |failure| Unanswered(failure, None);
        let (key, client) = (self.key().map_err(unsent)?, self.services.client(&self.base).map_err(unsent)?);
        let sent = Instant::now();
        let answer = exchange::send(client, &self.base, key.as_ref(), &self.settings, prompt).await;
        let answer = answer
            .map_err(|(trouble, usage)| Unanswered(self.failure(trouble, key.as_ref(), sent), usage))?;
        self.gate.note_answer();
        let [model, text, thinking] =
            [answer.model, answer.text, answer.thinking].map(|text| without(key.as_ref(), text));
        Ok(Answer { model: quote(&model).chars().take(LONGEST_VERSION).collect(), text, thinking, ..answer })
    }

    /// Waits and asks until there is an answer or no hope of one. Nothing is sent after `deadline`.
    pub async fn ask_patiently(&self, prompt: &Prompt, deadline: Instant) -> Result<Answer, Failure> {
        let (mut billed, mut failure) =
            (Usage::default(), Failure::Passing("its rate limit left no time".into()));
        while tokio::time::timeout_at(deadline, self.wait_for_turn()).await.is_ok()
            && Instant::now() < deadline
        {
            match self.ask(prompt).await {
                Ok(answer) => {
                    billed += answer.usage;
                    return Ok(Answer { usage: billed, ..answer });
                }
                Err(Unanswered(lasting @ Failure::Lasting(_), _)) => return Err(lasting),
                Err(Unanswered(passing, usage)) => {
                    billed += usage.unwrap_or_default();
                    failure = passing;
                }
            }
        }
        Err(failure)
    }

    /// Has the provider accept the key, by a request that costs nothing.
    pub async fn try_key(&self) -> Result<(), Failure> {
        let (key, provider) = (self.key()?, self.settings.provider);
        let secret = key.as_ref().map_or("", Key::reveal);
        // OpenRouter lists its models to anyone.
        let route = if provider == Provider::OpenRouter { "key" } else { "models" };
        let request = self.services.client(&self.base)?.get(format!("{}{route}", self.base));
        let request = match provider {
            Provider::Anthropic => {
                request.header("x-api-key", secret).header("anthropic-version", "2023-06-01")
            }
            Provider::Gemini => request.header("x-goog-api-key", secret),
            _ => request.bearer_auth(secret),
        };
        let trouble = match request.send().await {
            Ok(response) if response.status().is_success() => return Ok(()),
            Ok(response) => {
                let (status, headers) = (response.status().as_u16(), response.headers().clone());
                Trouble::of_status(status, &headers, &response.text().await.unwrap_or_default())
            }
            Err(error) => Trouble::passing(http::describe(error)),
        };
        Err(self.failure(trouble, key.as_ref(), Instant::now()))
    }

    fn key_variables(&self) -> Vec<&str> {
        match &*self.settings {
            Settings { key_env: Some(name), .. } => vec![name],
            Settings { base_url: Some(_), .. } => Vec::new(),
            Settings { provider, .. } => provider.key_variables().into(),
        }
    }

    fn key(&self) -> Result<Option<Key>, Failure> {
        let (names, provider) = (self.key_variables(), self.settings.provider);
        let found = names.iter().find_map(|name| self.services.key(name).transpose()).transpose()?;
        // A local server that the provider's variable points to may need none.
        let is_needed =
            self.settings.key_env.is_some() || self.services.url(provider.url_variable()).is_none();
        match names.first() {
            Some(_) if found.is_none() && is_needed => {
                Err(Failure::Lasting(format!("{} has no key: {}", self.name(), self.how_to_give_a_key())))
            }
            _ => Ok(found),
        }
    }

    fn how_to_give_a_key(&self) -> String {
        match (self.key_variables().first(), &self.settings.key_env) {
            (Some(name), None) => {
                format!("set {name}, or run `computer-chess key set {}`", self.settings.provider)
            }
            // What was given for a variable's name may be the key itself.
            (Some(_), Some(_)) => "set the variable that key_env names".into(),
            (None, _) => "add key_env=VARIABLE to the player".into(),
        }
    }

    fn name(&self) -> String {
        format!("{}/{}", self.settings.provider, self.settings.model).trim_end_matches('/').into()
    }

    fn failure(&self, Trouble { said, remedy }: Trouble, key: Option<&Key>, sent: Instant) -> Failure {
        let (name, said) = (self.name(), quote(&without(key, said)));
        let advice = match remedy {
            Remedy::Wait(setback) => match self.gate.note_setback(sent, setback) {
                Outlook::Hopeless => "keeps failing; check that it is up, or try later".into(),
                outlook => {
                    if let Outlook::Pause(wait) = outlook {
                        tracing::warn!("{name}: {said}; trying again in {:.1} s", wait.as_secs_f64());
                    }
                    return Failure::Passing(format!("{name}: {said}"));
                }
            },
            Remedy::CheckKey => {
                self.services.forget_keys();
                format!("refused the key; {}", self.how_to_give_a_key())
            }
            Remedy::CheckModel => {
                "was not found; check the model's name, and the base URL if there is one".into()
            }
            Remedy::AddCredit => {
                "has no credit or quota left; add some to the account, or raise its limit".into()
            }
            Remedy::CheckOptions => {
                "refused the request; check the model's name and the player's options".into()
            }
            Remedy::CheckUrl => "did not answer as a chat service does; check the base URL".into(),
        };
        Failure::Lasting(format!("{name} {advice} ({said})"))
    }
}

fn without(key: Option<&Key>, text: String) -> String {
    key.map(|key| key.removed_from(&text)).unwrap_or(text)
}
