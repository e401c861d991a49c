//! The providers' formats: what each is sent, and what its events mean.

pub mod anthropic;
mod chat;
mod completions;
mod gemini;
mod ollama;
mod responses;

use reqwest::Url;
use serde_json::{Value, json};

use super::{
    Api, ChatSettings, Finish, Message, Prompt, Provider, provider::is_openai_itself, trouble::Trouble,
};
use crate::{Tokens, tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Chat,
    Responses,
    Completions,
    Anthropic,
    Gemini,
    Ollama,
}

/// All that one request is made from.
pub struct RequestParts<'a> {
    pub settings: &'a ChatSettings,
    pub base: &'a Url,
    pub prompt: &'a Prompt,
    pub claude: anthropic::Abilities,
}

/// What has come of a reply so far.
#[derive(Debug, Default)]
pub struct Heard {
    pub model: Option<String>,
    /// The host that served the reply, at a service that has many.
    pub host: Option<String>,
    pub text: String,
    pub thinking: String,
    /// Whether the model has thought, even if the service does not show what.
    pub has_thought: bool,
    /// Whether the text is the model's refusal.
    pub is_refusal: bool,
    pub ending: Option<StopReason>,
    pub tokens: Option<Tokens>,
    /// The cost in dollars, if the service reports it.
    pub cost: Option<f64>,
    /// The service tier at which the request was served, if the service reports it.
    pub tier: Option<String>,
    /// With this token, another request has Gemini go on with the same answer.
    pub continuation: Option<String>,
}

/// Why a reply ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StopReason {
    /// An ending that is known to be the model's doing.
    Own(Finish),
    /// Any other ending, with the service's word for it.
    Unknown(String),
}

impl Format {
    pub fn of(settings: &ChatSettings, base: &Url) -> Self {
        match (settings.provider, settings.api) {
            (_, Some(Api::Chat)) => Self::Chat,
            (_, Some(Api::Completions)) => Self::Completions,
            (_, Some(Api::Responses)) => Self::Responses,
            (Provider::OpenAi, None) if settings.base_url.is_none() && is_openai_itself(base) => {
                Self::Responses
            }
            (Provider::OpenAi | Provider::OpenRouter, None) => Self::Chat,
            (Provider::Anthropic, None) => Self::Anthropic,
            (Provider::Gemini, None) => Self::Gemini,
            (Provider::Ollama, None) => Self::Ollama,
        }
    }

    /// The path to post to, relative to the base URL.
    pub fn route(self, base: &Url, model: &str) -> String {
        match self {
            Self::Chat => "chat/completions".into(),
            Self::Responses => "responses".into(),
            Self::Completions => "completions".into(),
            Self::Anthropic => "messages".into(),
            Self::Gemini => format!("models/{model}:streamGenerateContent?alt=sse"),
            Self::Ollama if base.path().ends_with("/v1/") => "../api/chat".into(),
            Self::Ollama => "api/chat".into(),
        }
    }

    /// Builds the request's body. Fails if the model lacks something that its settings ask for.
    pub fn body(self, call: &RequestParts) -> Result<Value, String> {
        let mut body = match self {
            Self::Chat => chat::body(call),
            Self::Responses => responses::body(call),
            Self::Completions => completions::body(call),
            Self::Anthropic => anthropic::body(call)?,
            Self::Gemini => gemini::body(call)?,
            Self::Ollama => ollama::body(call),
        };
        for (path, value) in &call.settings.params {
            set(&mut body, path, value.clone());
        }
        Ok(body)
    }

    /// Adds one event of a reply to `heard`. A reply that is not streamed is one event.
    pub fn hear(self, heard: &mut Heard, event: &Value) -> Result<(), Trouble> {
        match self {
            Self::Chat => chat::hear(heard, event),
            Self::Responses => responses::hear(heard, event)?,
            Self::Completions => completions::hear(heard, event),
            Self::Anthropic => anthropic::hear(heard, event),
            Self::Gemini => gemini::hear(heard, event),
            Self::Ollama => ollama::hear(heard, event),
        }
        Trouble::inside(event).map_or(Ok(()), Err)
    }
}

impl Heard {
    /// The length in bytes of the text and the thinking together.
    pub fn length(&self) -> usize {
        self.text.len() + self.thinking.len()
    }

    fn note_model(&mut self, model: &Value) {
        if let Some(model) = model.as_str().filter(|model| !model.is_empty()) {
            self.model = Some(model.into());
        }
    }

    /// Notes why the reply ended, if it gives a reason. `meaning` translates the reasons that are the model's own
    /// doing.
    fn note_ending(&mut self, reason: &Value, meaning: fn(&str) -> Option<Finish>) {
        if let Some(reason) = reason.as_str().filter(|reason| !reason.is_empty()) {
            self.ending =
                Some(meaning(reason).map_or_else(|| StopReason::Unknown(reason.into()), StopReason::Own));
        }
    }

    /// Notes what chat completions and plain ones say beside their text.
    fn note_openai_reply(&mut self, reply: &Value) {
        self.note_model(&reply["model"]);
        self.note_tier(&reply["service_tier"]);
        self.note_openai_usage(&reply["usage"], ["prompt_tokens", "completion_tokens"]);
        if let Some(host) = reply["provider"].as_str() {
            self.host = Some(host.into());
        }
    }

    /// Notes the cost and the token counts. OpenAI's APIs count alike, but under different names, which `input` and
    /// `output` give.
    fn note_openai_usage(&mut self, usage: &Value, [input, output]: [&str; 2]) {
        self.cost = reported_cost(usage).or(self.cost);
        if !usage[input].is_number() {
            return;
        }

        let detail = |side: &str, name: &str| tokens(&usage[format!("{side}_details")][name]);
        let counted_in = tokens(&usage[input]);
        let counted_out = tokens(&usage[output]);
        let reasoning = detail(output, "reasoning_tokens");
        // xAI and some gateways leave thought out of the output, and only the total or the thought's own count shows that.
        let all_out = match tokens(&usage["total_tokens"]).saturating_sub(counted_in) {
            rest if rest > counted_out => rest,
            _ if reasoning > counted_out => counted_out + reasoning,
            _ => counted_out,
        };
        self.tokens = Some(Tokens {
            input: counted_in,
            cached: detail(input, "cached_tokens").max(tokens(&usage["prompt_cache_hit_tokens"])),
            cache_written: detail(input, "cache_write_tokens"),
            output: all_out,
            reasoning: reasoning.max(all_out - counted_out),
        });
    }

    fn note_tier(&mut self, tier: &Value) {
        if let Some(tier) = tier.as_str() {
            self.tier = Some(tier.to_lowercase());
        }
    }
}

/// The cost in dollars that OpenRouter or xAI reports with a reply.
fn reported_cost(usage: &Value) -> Option<f64> {
    const TICKS_IN_A_DOLLAR: f64 = 1e10;
    let in_ticks = usage["cost_in_usd_ticks"].as_f64().map(|ticks| ticks / TICKS_IN_A_DOLLAR);
    let own = usage["cost"].as_f64().or(in_ticks)?;
    // With a key of the user's own, OpenRouter's figure is only its fee.
    let vendors = match usage["is_byok"] == true {
        true => usage["cost_details"]["upstream_inference_cost"].as_f64()?,
        false => 0.0,
    };
    Some(own + vendors).filter(|cost| (0.0..1e6).contains(cost))
}

/// Sets the field at a path such as `a.b`, making what leads to it. Null takes the field out.
fn set(body: &mut Value, path: &str, value: impl Into<Value>) {
    let value = value.into();
    if !body.is_object() {
        *body = json!({});
    }
    match path.split_once('.') {
        Some((first, _)) if value.is_null() && body.get(first).is_none() => {}
        Some((first, rest)) => set(&mut body[first], rest, value),
        None if value.is_null() => drop(body.as_object_mut().and_then(|fields| fields.remove(path))),
        None => body[path] = value,
    }
}

/// The prompt's messages, in the shape that all providers but Gemini share.
fn messages(prompt: &Prompt) -> Value {
    let message = |message: &Message| match message {
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Model(text) => json!({"role": "assistant", "content": text}),
    };
    prompt.messages.iter().map(message).collect()
}

/// Makes each object in a schema forbid other fields. Only then do OpenAI and Anthropic hold an answer to it.
fn closed(schema: &Value) -> Value {
    let Some(keywords) = schema.as_object() else { return schema.clone() };
    let mut closed: Value =
        keywords.iter().map(|(keyword, inner)| (keyword.clone(), closed(inner))).collect();
    if schema["type"] == "object" {
        closed["additionalProperties"] = false.into();
    }
    closed
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Limits which hosts OpenRouter may use. It would otherwise use one that drops the effort or the schema.
fn choose_host(body: &mut Value, settings: &ChatSettings) {
    if settings.provider == Provider::OpenRouter {
        set(body, "provider.require_parameters", true);
        set(body, "provider.only", settings.host.clone().map(|host| vec![host]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No stand-in can have OpenAI's own address.
    #[test]
    fn only_openai_itself_is_asked_by_the_responses_api_unasked() {
        let settings = ChatSettings::new(Provider::OpenAi, "any");
        let format = |url: &str| Format::of(&settings, &Provider::OpenAi.base(url).expect("a URL"));
        assert_eq!(format(Provider::OpenAi.usual_url()), Format::Responses);
        assert_eq!(format("https://api.openai.com.example.org/v1"), Format::Chat);
    }
}
