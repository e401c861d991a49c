//! Which model is asked, where, and how.

use std::time::Duration;

use game::{excerpt, keywords};
use serde_json::Value;

use super::Provider;
use crate::Prices;

/// How long a service may send nothing, by default. A model may think for long before it sends anything, and a flex
/// request waits in a queue first.
const USUAL_SILENCE: Duration = Duration::from_secs(1800);
/// The fields that no param may set. Without them as we send them, the answer would not be of this model or this
/// position.
const OWN_FIELDS: [&str; 5] = ["model", "messages", "input", "contents", "stream"];

keywords! {
    pub enum Effort {
        None = "none",
        Minimal = "minimal",
        Low = "low",
        Medium = "medium",
        High = "high",
        ExtraHigh = "xhigh",
        Max = "max",
    }
}

keywords! {
    /// One of OpenAI's APIs, which many other servers speak too.
    pub enum Api {
        Chat = "chat",
        Responses = "responses",
        Completions = "completions",
    }
}

keywords! {
    pub enum Tier {
        Flex = "flex",
    }
}

#[derive(Debug, Clone)]
pub struct ChatSettings {
    pub provider: Provider,
    pub model: String,
    /// Another server than the provider's. The provider's key is not sent there, unless `key_env` names it.
    pub base_url: Option<String>,
    pub key_env: Option<String>,
    pub api: Option<Api>,
    pub effort: Option<Effort>,
    pub temperature: Option<f64>,
    pub max_tokens: Option<u32>,
    /// The size of Ollama's context, in tokens.
    pub context: Option<u32>,
    /// The one host at OpenRouter that may answer.
    pub host: Option<String>,
    pub tier: Option<Tier>,
    /// Fields of the request, each with its path as `a.b`. They have the last word, and null takes a field out.
    pub params: Vec<(String, Value)>,
    pub prices: Option<Prices>,
    /// The least time between two requests of the callers that have this same spacing.
    pub spacing: Duration,
    /// How long the service may send nothing, before a request is given up.
    pub silence: Duration,
}

impl Effort {
    /// The tokens of thought that this effort stands for, for the older models that take no level.
    pub(super) fn thinking_budget(self) -> Option<u64> {
        match self {
            Self::Low => Some(1024),
            Self::Medium => Some(8000),
            Self::High => Some(24_000),
            Self::None | Self::Minimal | Self::ExtraHigh | Self::Max => None,
        }
    }
}

impl Provider {
    /// The efforts that the provider's format can express. Whether a model has one is for the service to tell.
    fn efforts(self) -> &'static [Effort] {
        use Effort::*;
        match self {
            Self::Anthropic => &[None, Low, Medium, High, ExtraHigh, Max],
            Self::Gemini => &[Minimal, Low, Medium, High, ExtraHigh],
            Self::OpenAi | Self::OpenRouter | Self::Ollama => Effort::ALL,
        }
    }
}

impl ChatSettings {
    /// From how few to how many tokens the model's answer to a chess position usually has, thought included.
    pub fn usual_output(&self) -> (u64, u64) {
        let (short, long) = match self.effort {
            Some(Effort::None) => (20, 600),
            Some(Effort::Minimal | Effort::Low) => (200, 4000),
            Some(Effort::Medium) => (1000, 10_000),
            Some(Effort::High | Effort::ExtraHigh | Effort::Max) => (2000, 30_000),
            None => (50, 10_000),
        };
        let limit = self.max_tokens.map_or(u64::MAX, u64::from);
        (short.min(limit), long.min(limit))
    }

    /// The tier that is asked for, by the option or by a param.
    pub(super) fn asked_tier(&self) -> Option<&str> {
        let param =
            self.params.iter().rfind(|(path, _)| ["service_tier", "serviceTier"].contains(&path.as_str()));
        param.map_or(self.tier.map(Tier::as_str), |(_, tier)| tier.as_str())
    }

    pub fn new(provider: Provider, model: &str) -> Self {
        Self {
            provider,
            model: model.into(),
            base_url: None,
            key_env: None,
            api: None,
            effort: None,
            temperature: None,
            max_tokens: None,
            context: None,
            host: None,
            tier: None,
            params: Vec::new(),
            prices: None,
            spacing: Duration::ZERO,
            silence: USUAL_SILENCE,
        }
    }

    /// Refuses a setting that could not be sent, since the result would bear the name of another player.
    pub(super) fn check(&self) -> Result<(), String> {
        let provider = self.provider;
        // The name of a Gemini model goes into the URL.
        let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "._-".contains(symbol);
        if provider == Provider::Gemini && !self.model.chars().all(is_plain) {
            return Err(format!("{:?} is not the name of a Gemini model", excerpt(&self.model)));
        }
        if self.effort.is_some_and(|effort| !provider.efforts().contains(&effort)) {
            let known: Vec<_> = provider.efforts().iter().map(|effort| effort.as_str()).collect();
            return Err(format!("at {} the effort is one of: {}", provider.label(), known.join(", ")));
        }
        let is_completion = self.api == Some(Api::Completions);
        let is_own_field = |path: &str| OWN_FIELDS.contains(&path) || is_completion && path == "prompt";
        if let Some((path, _)) = self.params.iter().find(|(path, _)| is_own_field(path)) {
            return Err(format!("param.{path} cannot be set, since the question itself depends on it"));
        }

        let has_apis = matches!(provider, Provider::OpenAi | Provider::OpenRouter | Provider::Ollama);
        let has_flex = matches!(provider, Provider::OpenAi | Provider::OpenRouter | Provider::Gemini);
        let misplaced = [
            (self.api.is_some() && !has_apis, "api is for openai, openrouter and ollama"),
            (self.effort.is_some() && is_completion, "api=completions has no effort"),
            (self.tier.is_some() && !has_flex, "tier=flex is for openai, openrouter and gemini"),
            (self.host.is_some() && provider != Provider::OpenRouter, "provider is for openrouter"),
            (
                self.context.is_some() && (provider != Provider::Ollama || self.api.is_some()),
                "context is for ollama, with no api",
            ),
        ];
        match misplaced.into_iter().find(|&(is_misplaced, _)| is_misplaced) {
            Some((_, fault)) => Err(fault.into()),
            None => Ok(()),
        }
    }

    pub(super) fn name(&self) -> String {
        format!("{}/{}", self.provider, self.model).trim_end_matches('/').into()
    }
}
