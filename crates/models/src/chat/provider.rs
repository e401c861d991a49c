//! Where each provider is, and how it is told apart from the others.

use game::keywords;
use reqwest::{RequestBuilder, Url};

use crate::Key;

const AZURE_VERSION: &str = "api-version";
const OLLAMA_PORT: u16 = 11434;

keywords! {
    pub enum Provider {
        OpenAi = "openai",
        Anthropic = "anthropic",
        Gemini = "gemini",
        OpenRouter = "openrouter",
        Ollama = "ollama",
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

    /// The variables that may hold the provider's key. The first is the one that messages name, and that the secure
    /// store holds.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            Self::OpenRouter => &["OPENROUTER_API_KEY"],
            Self::Ollama => &[],
        }
    }

    /// The variable that overrides the provider's base URL. It moves the provider itself, so the provider's key goes
    /// there too.
    pub fn url_variable(self) -> &'static str {
        match self {
            Self::OpenAi => "OPENAI_BASE_URL",
            Self::Anthropic => "ANTHROPIC_BASE_URL",
            Self::Gemini => "GOOGLE_GEMINI_BASE_URL",
            Self::OpenRouter => "OPENROUTER_BASE_URL",
            Self::Ollama => "OLLAMA_BASE_URL",
        }
    }

    pub fn is_own_url(self, typed: &str) -> bool {
        self.base(typed) == self.base(self.usual_url())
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

    pub(super) fn authorize(self, request: RequestBuilder, base: &Url, key: Option<&Key>) -> RequestBuilder {
        let request = match self {
            Self::Anthropic => request.header("anthropic-version", "2023-06-01"),
            _ => request,
        };
        match (self, key.map(Key::reveal)) {
            (_, None) => request,
            (Self::Anthropic, Some(key)) => request.header("x-api-key", key),
            (Self::Gemini, Some(key)) => request.header("x-goog-api-key", key),
            (_, Some(key)) if is_azure(base) => request.header("api-key", key),
            (_, Some(key)) => request.bearer_auth(key),
        }
    }

    /// Parses a base URL, and gives it its version and a closing slash. People paste it with or without them, or with
    /// the route after them.
    pub(super) fn base(self, typed: &str) -> Result<Url, &'static str> {
        let url = Url::parse(typed).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let mut url = url.ok_or("the base URL must begin with http:// or https:// and name a host")?;
        let has_other_query = url.query_pairs().any(|(name, _)| name != AZURE_VERSION);
        if !url.username().is_empty() || url.password().is_some() || has_other_query {
            return Err(
                "the base URL may hold no password, and no query but api-version; a key goes in the variable that key_env names",
            );
        }

        let path = url
            .path()
            .trim_end_matches('/')
            .trim_end_matches("/chat/completions")
            .trim_end_matches("/completions")
            .trim_end_matches("/responses")
            .trim_end_matches("/api/chat")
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

/// The address of a route under `base`, with the base's query. A route that begins with `../` leaves the version out.
pub(super) fn address(base: &Url, route: &str) -> Url {
    let mut url = base.join(&format!("./{route}")).unwrap_or_else(|_| base.clone());
    if base.query().is_some() {
        url.query_pairs_mut().extend_pairs(base.query_pairs());
    }
    url
}

pub(super) fn is_azure(base: &Url) -> bool {
    base.query().is_some() || base.host_str().is_some_and(|host| host.ends_with(".azure.com"))
}

pub(super) fn is_openai_itself(base: &Url) -> bool {
    base.host_str().is_some_and(|host| host == "api.openai.com" || host.ends_with(".api.openai.com"))
}

/// What `OLLAMA_HOST` means to Ollama's own clients: with no scheme it is HTTP, on Ollama's port unless it names one.
pub(super) fn ollama_url(host: &str) -> String {
    if host.contains("://") {
        return host.into();
    }
    let (authority, path) = host.split_once('/').unwrap_or((host, ""));
    match authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()) {
        Some(("", port)) => format!("http://127.0.0.1:{port}/{path}"),
        Some(_) => format!("http://{host}"),
        None => format!("http://{authority}:{OLLAMA_PORT}/{path}"),
    }
}
