//! Finding the models' keys and settings: the environment first, then `.env`, then the secure store.

mod dotenv;
pub mod vault;

use std::{collections::HashMap, env, fmt, path::PathBuf, sync::Arc};

use anyhow::{Context, anyhow};
use jev::services::{Judge, Key, Models, Planner, TypeSafe};
use models::chat::{Provider, Services, Variables};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Service {
    /// Jev's judge
    Typesafe,
    /// Jev's planner, and llm:gemini
    Gemini,
    Openai,
    Anthropic,
    Openrouter,
}

impl Service {
    pub fn provider(self) -> Option<Provider> {
        match self {
            Self::Typesafe => None,
            Self::Gemini => Some(Provider::Gemini),
            Self::Openai => Some(Provider::OpenAi),
            Self::Anthropic => Some(Provider::Anthropic),
            Self::Openrouter => Some(Provider::OpenRouter),
        }
    }

    pub fn label(self) -> &'static str {
        self.provider().map_or("TypeSafe", Provider::label)
    }

    pub fn key_variable(self) -> &'static str {
        self.provider().map_or("TYPESAFE_API_KEY", |provider| provider.key_variables()[0])
    }
}

const JUDGE_MODEL: [&str; 2] = ["TYPESAFE_MODEL", "TYPESAFE_DEFAULT_MODEL"];
const JUDGE_MOCK: &str = "JEV_MOCK";
const JUDGE_URL: &str = "TYPESAFE_BASE_URL";
const PLANNER_MODEL: &str = "GEMINI_MODEL";
const PLANNER_MOCK: &str = "GEMINI_MOCK";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SettingOrigin {
    Environment,
    DotEnv,
    Vault,
}

impl fmt::Display for SettingOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Environment => "the environment",
            Self::DotEnv => ".env",
            Self::Vault => "the secure store",
        })
    }
}

#[derive(Clone)]
pub struct Sources {
    /// Set by `CHESS_KEYS=env`, which turns `.env` and the secure store off.
    pub environment_only: bool,
    dotenv: HashMap<String, String>,
}

impl Sources {
    pub fn read() -> Self {
        let environment_only = variable("CHESS_KEYS").is_some_and(|mode| mode.eq_ignore_ascii_case("env"));
        Self { environment_only, dotenv: if environment_only { HashMap::new() } else { dotenv::read() } }
    }

    /// The first of `names` that is set. Base URLs never come this way: a folder's `.env` could send a stored key
    /// to its author.
    fn setting(&self, names: &[&str]) -> Option<(String, SettingOrigin)> {
        if let Some(value) = names.iter().find_map(|name| variable(name)) {
            return Some((value, SettingOrigin::Environment));
        }
        let value =
            names.iter().find_map(|&name| self.dotenv.get(name).and_then(|value| unless_blank(value)))?;
        Some((value, SettingOrigin::DotEnv))
    }

    fn value(&self, names: &[&str]) -> Option<String> {
        self.setting(names).map(|(value, _)| value)
    }

    fn is_on(&self, switch: &str) -> bool {
        self.value(&[switch])
            .is_some_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
    }

    /// The key of this name in the environment or `.env`, and which of the two has it.
    pub fn given_key(&self, name: &str) -> anyhow::Result<Option<(Key, SettingOrigin)>> {
        let read = |(text, origin): (String, SettingOrigin)| {
            Ok((Key::new(&text).with_context(|| format!("{name} in {origin}"))?, origin))
        };
        self.setting(&[name]).map(read).transpose()
    }

    /// The key of this name, from wherever it is first found. A secure store that is missing or does not answer holds
    /// no key.
    fn find_key(&self, name: &str) -> anyhow::Result<Option<Key>> {
        let stored = || if self.environment_only { None } else { vault::peek(name) };
        Ok(self.given_key(name)?.map(|(key, _)| key).or_else(stored))
    }

    pub fn judge(&self) -> anyhow::Result<Judge> {
        if self.is_on(JUDGE_MOCK) {
            return Ok(Judge::Mock);
        }
        let key = self.find_key(Service::Typesafe.key_variable())?;
        let url = variable(JUDGE_URL);
        if key.is_none() && url.is_none() {
            return Ok(Judge::Mock);
        }
        Ok(Judge::Live(
            TypeSafe::new(url.as_deref(), key, self.value(&JUDGE_MODEL).as_deref()).context(JUDGE_URL)?,
        ))
    }

    pub fn planner(&self, services: Arc<Services>) -> anyhow::Result<Planner> {
        if self.is_on(PLANNER_MOCK) {
            return Ok(Planner::Mock);
        }
        if self.find_key(Service::Gemini.key_variable())?.is_none() {
            return Ok(Planner::Off);
        }
        let planner = Planner::gemini(self.value(&[PLANNER_MODEL]).as_deref(), services);
        planner.map_err(|fault| anyhow!("{PLANNER_MODEL} or {}: {fault}", Provider::Gemini.url_variable()))
    }

    pub fn models(&self) -> anyhow::Result<Models> {
        let chat = Arc::new(Services::new(self.clone()));
        Ok(Models { judge: self.judge()?, planner: self.planner(chat.clone())?, chat })
    }
}

impl Variables for Sources {
    fn key(&self, name: &str) -> Result<Option<Key>, String> {
        self.find_key(name).map_err(|error| format!("{error:#}"))
    }

    fn setting(&self, name: &str) -> Option<String> {
        variable(name)
    }

    fn price_file(&self) -> Option<PathBuf> {
        crate::folders::price_file()
    }
}

fn variable(name: &str) -> Option<String> {
    unless_blank(&env::var(name).ok()?)
}

fn unless_blank(value: &str) -> Option<String> {
    Some(value.trim()).filter(|value| !value.is_empty()).map(str::to_owned)
}
