//! One request and its answer. Nothing else knows the library that speaks the providers' formats.

use game::Usage;
use genai::{
    Headers, ModelIden, ServiceTarget,
    chat::{ChatMessage, ChatOptions, ChatRequest, ChatResponse, JsonSpec, ReasoningEffort, StopReason},
    resolver::{AuthData, Endpoint},
    webc,
};
use reqwest::Url;
use serde_json::{Value, json};

use super::{
    Answer, Effort, Finish, Message, Prompt, Provider, Settings,
    trouble::{Remedy, Trouble},
};
use crate::{Key, bill, http, tokens};

/// Trouble may come with a bill, if the service broke off midway.
pub type Outcome = Result<Answer, (Trouble, Option<Usage>)>;

pub async fn send(
    client: reqwest::Client,
    base: &Url,
    key: Option<&Key>,
    settings: &Settings,
    prompt: &Prompt,
) -> Outcome {
    let auth = match (key, settings.provider) {
        (None, Provider::OpenAi | Provider::OpenRouter | Provider::Ollama) => {
            AuthData::RequestOverride { url: format!("{base}chat/completions"), headers: Headers::default() }
        }
        _ => AuthData::from_single(key.map_or("", Key::reveal)),
    };
    let model = ModelIden::new(settings.provider.adapter(), settings.model.clone());
    let target = ServiceTarget { endpoint: Endpoint::from_owned(base.as_str()), auth, model };
    let messages = prompt.messages.iter().map(|message| match message {
        Message::User(text) => ChatMessage::user(text),
        Message::Model(text) => ChatMessage::assistant(text),
    });
    let client = genai::Client::builder()
        .with_reqwest(client)
        .build()
        .map_err(|error| (Trouble::passing(error), None))?;
    match client
        .exec_chat(target, ChatRequest::new(messages.collect()), Some(&options(settings, prompt)))
        .await
    {
        Ok(response) => read(settings, response),
        Err(genai::Error::ChatResponseGeneration { response_body, .. }) => {
            read_unusual(settings, &response_body)
        }
        Err(genai::Error::WebModelCall { webc_error, .. }) => Err((trouble(webc_error), None)),
        Err(other) => Err((Trouble { said: other.to_string(), remedy: Remedy::CheckOptions }, None)),
    }
}

fn options(settings: &Settings, prompt: &Prompt) -> ChatOptions {
    let Settings { provider, model, effort, temperature, max_tokens, .. } = settings;
    let mut options = ChatOptions {
        temperature: *temperature,
        max_tokens: *max_tokens,
        reasoning_effort: effort.map(library_effort),
        response_format: prompt.schema.clone().map(|schema| JsonSpec::new("answer", schema).into()),
        capture_raw_body: Some(true),
        capture_reasoning_content: Some(!model.starts_with("gemma")),
        ..ChatOptions::default()
    };
    // Given no effort, the library takes the end of a name such as mistral-medium for one. These two send nothing.
    match provider {
        Provider::Anthropic => {}
        Provider::Gemini => _ = options.reasoning_effort.get_or_insert(ReasoningEffort::Zero),
        Provider::OpenRouter => options.reasoning_effort = Some(ReasoningEffort::Budget(0)),
        Provider::OpenAi | Provider::Ollama => {
            _ = options.reasoning_effort.get_or_insert(ReasoningEffort::Budget(0))
        }
    }
    let mut extra = serde_json::Map::new();
    if let Some(effort) = effort.filter(|_| *provider == Provider::OpenRouter) {
        extra.insert("reasoning".into(), json!({"effort": effort}));
    }
    // The library knows only some of the models that refuse `max_tokens`, which other servers still need.
    if *provider == Provider::OpenRouter || (*provider == Provider::OpenAi && settings.base_url.is_none()) {
        extra.extend(options.max_tokens.take().map(|most| ("max_completion_tokens".into(), most.into())));
    }
    options.with_extra_body(extra.into())
}

fn library_effort(effort: Effort) -> ReasoningEffort {
    match effort {
        Effort::None => ReasoningEffort::Zero,
        Effort::Minimal => ReasoningEffort::Minimal,
        Effort::Low => ReasoningEffort::Low,
        Effort::Medium => ReasoningEffort::Medium,
        Effort::High => ReasoningEffort::High,
        Effort::ExtraHigh => ReasoningEffort::XHigh,
        Effort::Max => ReasoningEffort::Max,
    }
}

fn read(settings: &Settings, response: ChatResponse) -> Outcome {
    let body = response.captured_raw_body.unwrap_or_default();
    let count = |tokens: Option<i32>| tokens.and_then(|tokens| u64::try_from(tokens).ok());
    let reasoning =
        count(response.usage.completion_tokens_details.and_then(|details| details.reasoning_tokens));
    let (input, output) =
        (count(response.usage.prompt_tokens), count(response.usage.completion_tokens).or(reasoning));
    let usage = Usage {
        reasoning_tokens: reasoning.unwrap_or(0),
        ..usage(settings, &body, input, output.unwrap_or(0))
    };
    if let Some(trouble) = Trouble::inside(&body) {
        return Err((trouble, input.map(|_| usage)));
    }
    let (message, is_gemini) = (&body["choices"][0]["message"], settings.provider == Provider::Gemini);
    let refusal = message["refusal"].as_str().filter(|refusal| !refusal.is_empty());
    let finish = match response.stop_reason {
        _ if refusal.is_some() || body["promptFeedback"]["blockReason"].is_string() => Finish::Declined,
        Some(StopReason::MaxTokens(_)) => Finish::CutOff,
        Some(StopReason::ContentFilter(_)) => Finish::Declined,
        Some(StopReason::Other(_)) if is_gemini => Finish::Declined,
        None if response.content.is_empty() && !message.is_object() => return read_unusual(settings, &body),
        _ => Finish::Whole,
    };
    Ok(Answer {
        model: response.provider_model_iden.model_name.to_string(),
        text: refusal.map_or_else(|| response.content.texts().concat(), Into::into),
        thinking: response.reasoning_content.unwrap_or_default(),
        finish,
        usage,
    })
}

/// A body in which the library finds no answer.
fn read_unusual(settings: &Settings, body: &Value) -> Outcome {
    if !body["promptFeedback"]["blockReason"].is_string() {
        let shapeless = || Trouble::passing(format!("its reply holds no answer: {body}"));
        return Err((Trouble::inside(body).unwrap_or_else(shapeless), None));
    }
    Ok(Answer {
        model: body["modelVersion"].as_str().unwrap_or(&settings.model).into(),
        text: String::new(),
        thinking: String::new(),
        finish: Finish::Declined,
        usage: usage(settings, body, Some(tokens(&body["usageMetadata"]["promptTokenCount"])), 0),
    })
}

/// A cost that the service reports wins. Prices tell nothing where it has counted no tokens, unless they are zero.
fn usage(settings: &Settings, body: &Value, input: Option<u64>, output: u64) -> Usage {
    let dollars = |cost: &Value| cost.as_f64().filter(|cost| (0.0..1e6).contains(cost));
    let reported = &body["usage"];
    // With a key of the user's own, OpenRouter's figure is only its fee.
    let vendors = if reported["is_byok"] == true {
        dollars(&reported["cost_details"]["upstream_inference_cost"])
    } else {
        Some(0.0)
    };
    let cost = dollars(&reported["cost"]).zip(vendors).map(|(own, vendors)| own + vendors);
    let prices = settings.prices.filter(|&prices| input.is_some() || prices == (0.0, 0.0));
    let priced = bill(0, input.unwrap_or(0), output, prices);
    Usage { cost_usd: cost.or(priced.cost_usd), ..priced }
}

fn trouble(error: webc::Error) -> Trouble {
    match error {
        webc::Error::ResponseFailedStatus { status, body, headers } => {
            Trouble::of_status(status.as_u16(), &headers, &body)
        }
        webc::Error::ResponseFailedNotJson { content_type, .. } => Trouble {
            said: format!("its reply is of the type {content_type:?}, not JSON"),
            remedy: Remedy::CheckUrl,
        },
        webc::Error::Reqwest(error) => Trouble::passing(http::describe(error)),
        webc::Error::ResponseFailedInvalidJson { .. } | webc::Error::JsonValueExt(_) => {
            Trouble::passing("its reply is broken JSON")
        }
    }
}
