//! Reading an `llm:` spec.

use std::time::Duration;

use game::{PlayerSpec, SpecError};
use models::chat::{Api, ChatSettings, Provider};
use serde_json::Value;
use wire::OptionInfo;

use crate::{
    asking::{PROMPT, PROMPT_FILE},
    options::{keyword, number, text},
};

/// The default `max_tokens` of `api=completions`. A base model would write on to the end of the game. This is room for
/// a move, even letter by letter.
const CONTINUATION_LENGTH: u32 = 16;

pub const OPTIONS: [OptionInfo; 16] = [
    OptionInfo::new("effort", "How hard it thinks, such as low, medium or high"),
    OptionInfo::new("temperature", "From 0 to 2; many models refuse any"),
    OptionInfo::new("max_tokens", "The longest answer, thinking included"),
    PROMPT,
    PROMPT_FILE,
    OptionInfo::new("api", "chat, responses or completions"),
    OptionInfo::new("context", "Ollama's context, in tokens"),
    OptionInfo::new("provider", "The one host at OpenRouter that may answer"),
    OptionInfo::new("param.", "Any field of the request, as param.top_k=40").for_the_operator(),
    OptionInfo::new("tier", "flex, for half the price and a slower answer").incidental(),
    OptionInfo::new("silence", "Seconds for which the service may send nothing").incidental(),
    OptionInfo::new("base_url", "Another server than the provider's").for_the_operator(),
    OptionInfo::new("key_env", "The variable that holds the key").for_the_operator().incidental(),
    OptionInfo::new("price_in", "Dollars for a million tokens in").incidental(),
    OptionInfo::new("price_out", "Dollars for a million tokens out").incidental(),
    OptionInfo::new("rpm", "Requests a minute, over all its games").incidental(),
];

pub fn of(spec: &PlayerSpec) -> Result<ChatSettings, SpecError> {
    let (provider, model) = spec.argument().split_once('/').unwrap_or((spec.argument(), ""));
    let provider: Provider = provider
        .parse()
        .map_err(|fault| spec.error(format!("it is llm:PROVIDER/MODEL, and the provider {fault}")))?;
    let model =
        if provider == Provider::Gemini { model.trim().trim_start_matches("models/") } else { model.trim() };
    if model.is_empty() || model.contains([',', ' ']) {
        return Err(spec.error(format!("name one model, as llm:{provider}/MODEL,KEY=VALUE")));
    }

    let prices = match [number(spec, "price_in", 0.0, 1e6)?, number(spec, "price_out", 0.0, 1e6)?] {
        [Some(input), Some(output)] => Some((input, output)),
        [None, None] => None,
        _ => return Err(spec.error("give both price_in and price_out, or neither")),
    };

    let key_env = text(spec, "key_env").map(|name| name.trim_start_matches('$'));
    if key_env.is_some_and(|name| !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')) {
        return Err(spec.error("key_env is the name of a variable, and not the key itself"));
    }

    let api = keyword(spec, "api")?;
    let max_tokens = number(spec, "max_tokens", 1.0, 1e7)?.map(|most| most as u32);
    let usual_max_tokens = (api == Some(Api::Completions)).then_some(CONTINUATION_LENGTH);

    let usual = ChatSettings::new(provider, model);
    Ok(ChatSettings {
        base_url: text(spec, "base_url").map(Into::into),
        key_env: key_env.map(Into::into),
        effort: keyword(spec, "effort")?,
        temperature: number(spec, "temperature", 0.0, 2.0)?,
        max_tokens: max_tokens.or(usual_max_tokens),
        api,
        context: number(spec, "context", 256.0, 1e8)?.map(|tokens| tokens as u32),
        host: text(spec, "provider").map(Into::into),
        tier: keyword(spec, "tier")?,
        params: params(spec)?,
        silence: number(spec, "silence", 1.0, 86_400.0)?.map_or(usual.silence, Duration::from_secs_f64),
        prices,
        spacing: number(spec, "rpm", 0.01, 1e6)?
            .map_or(Duration::ZERO, |rate| Duration::from_secs_f64(60.0 / rate)),
        ..usual
    })
}

/// Reads the `param.` options. A shell takes the quotes off a word, so a value that does not begin as JSON is taken for
/// text.
fn params(spec: &PlayerSpec) -> Result<Vec<(String, Value)>, SpecError> {
    let param = |(key, typed): &(String, String)| {
        let (_, path) = key.split_once('.')?;
        let value = match serde_json::from_str(typed) {
            _ if path.split('.').any(str::is_empty) => {
                Err("it is param.FIELD=JSON, as param.top_k=40".into())
            }
            Ok(value) => Ok(value),
            Err(_) if typed.starts_with(['{', '[', '"']) => Err(format!("{key}: it is not JSON")),
            Err(_) => Ok(Value::String(typed.clone())),
        };
        Some(value.map(|value| (path.to_owned(), value)).map_err(|fault: String| spec.error(fault)))
    };
    spec.settings().filter(|(_, typed)| !typed.is_empty()).filter_map(param).collect()
}
