//! Where each provider is, and how it is told apart from the others.

use game::keywords;
use genai::adapter::AdapterKind;
use reqwest::Url;

keywords! {
    pub enum Provider {
        OpenAi = "openai",
        Anthropic = "anthropic",
        Gemini = "gemini",
        OpenRouter = "openrouter",
        Ollama = "ollama",
    }
}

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

impl Provider {
    pub fn label(self) -> &'static str {
        match self {
            Self::OpenAi => "OpenAI",
            Self::Anthropic => "Anthropic",
            Self::Gemini => "Gemini",
            Self::OpenRouter => "OpenRouter",
            Self::Ollama => "Ollama",
        }
    }

    /// The first that is set counts.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            Self::OpenRouter => &["OPENROUTER_API_KEY"],
            Self::Ollama => &[],
        }
    }

    /// It moves the provider itself, so the provider's key goes there too.
    pub fn url_variable(self) -> &'static str {
        match self {
            Self::OpenAi => "OPENAI_BASE_URL",
            Self::Anthropic => "ANTHROPIC_BASE_URL",
            Self::Gemini => "GOOGLE_GEMINI_BASE_URL",
            Self::OpenRouter => "OPENROUTER_BASE_URL",
            Self::Ollama => "OLLAMA_BASE_URL",
        }
    }

    pub(super) fn usual_url(self) -> &'static str {
        match self {
            Self::OpenAi => "https://api.openai.com/v1",
            Self::Anthropic => "https://api.anthropic.com",
            Self::Gemini => "https://generativelanguage.googleapis.com",
            Self::OpenRouter => "https://openrouter.ai/api/v1",
            Self::Ollama => "http://localhost:11434",
        }
    }

    pub(super) fn adapter(self) -> AdapterKind {
        match self {
            Self::Anthropic => AdapterKind::Anthropic,
            Self::Gemini => AdapterKind::Gemini,
            Self::OpenAi | Self::OpenRouter | Self::Ollama => AdapterKind::OpenAI,
        }
    }

    /// The library would send another in the place of any of the rest, and the result would bear the wrong name.
    pub(super) fn efforts(self) -> &'static [Effort] {
        use Effort::*;
        match self {
            Self::Anthropic => &[None, Low, Medium, High, ExtraHigh, Max],
            Self::Gemini => &[Minimal, Low, Medium, High],
            Self::OpenAi | Self::OpenRouter | Self::Ollama => Effort::ALL,
        }
    }

    /// With its version and a closing slash. People paste it with or without them, or with the route after them.
    pub(super) fn base(self, typed: &str) -> Result<Url, &'static str> {
        let url = Url::parse(typed).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let mut url = url.ok_or("the base URL must begin with http:// or https:// and name a host")?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
            return Err(
                "the base URL may hold no password and no query; a key goes in the variable that key_env names",
            );
        }
        let path = url
            .path()
            .trim_end_matches('/')
            .trim_end_matches("/chat/completions")
            .trim_end_matches("/messages");
        let has_version = path.rsplit('/').next().is_some_and(|last| last.starts_with("v1"));
        let version = match self {
            Self::Anthropic if !has_version => "v1/",
            Self::Gemini if !has_version => "v1beta/",
            _ if path.is_empty() => "v1/",
            _ => "",
        };
        url.set_path(&format!("{path}/{version}"));
        Ok(url)
    }
}
