//! Gemini's `generateContent`.

use std::time::{Duration, SystemTime};

use game::excerpt;
use models::{Diagnosis, Endpoint, Response, Retry, ServiceConfig};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{Brief, Failure, Key, Reply, SetupError, bill, tokens};
use crate::Thinking;

const BASE_URL: &str = "https://generativelanguage.googleapis.com";
const MODEL: &str = "gemini-3.5-flash-lite";
/// 1 January 2027, when the introductory price of gemini-3.8-flash ends.
const FLASH_PRICE_RISE: Duration = Duration::from_secs(1_798_761_600);
/// Thought comes out of the same allowance as the answer.
const MOST_OUTPUT_TOKENS: u32 = 8192;

static CONFIG: ServiceConfig = ServiceConfig {
    name: "planner",
    key_header: ("x-goog-api-key", ""),
    attempts: 5,
    timeout: Duration::from_secs(60),
    first_wait: Duration::from_secs(1),
    longest_wait: Duration::from_secs(60),
    diagnose,
};

#[derive(Debug, Clone)]
pub struct Gemini {
    endpoint: Endpoint,
    model: String,
}

impl Gemini {
    pub fn new(base_url: Option<&str>, key: Key, model: Option<&str>) -> Result<Self, SetupError> {
        let model = model.map_or(MODEL, |model| model.trim_start_matches("models/"));
        // Only the beta knows aliases such as gemini-flash-latest, and previews are reported to need it too.
        let version = if ["-latest", "-preview", "-exp"].iter().any(|mark| model.contains(mark)) {
            "v1beta"
        } else {
            "v1"
        };
        let path = [version, "models", &format!("{model}:generateContent")];
        Ok(Self {
            endpoint: Endpoint::new(&CONFIG, base_url.unwrap_or(BASE_URL), &path, Some(key))?,
            model: model.into(),
        })
    }

    pub(super) fn model(&self) -> &str {
        &self.model
    }

    pub(super) async fn ask(
        &self,
        brief: &Brief,
        deadline: Instant,
    ) -> Result<Reply<Result<Value, Failure>>, Failure> {
        let request = json!({
            "systemInstruction": {"parts": [{"text": brief.instructions}]},
            "contents": [{"role": "user", "parts": [{"text": brief.situation.to_string()}]}],
            "generationConfig": {
                "responseMimeType": "application/json",
                "responseJsonSchema": brief.schema,
                "maxOutputTokens": MOST_OUTPUT_TOKENS,
                "thinkingConfig": thinking_config(&self.model, brief.thinking),
            },
        });
        let reply = self.endpoint.post(&request, deadline).await?;
        let count = |name| tokens(&reply["usageMetadata"][name]);
        let output = count("candidatesTokenCount") + count("thoughtsTokenCount");
        Ok(Reply {
            model: self.model.clone(),
            usage: bill(0, count("promptTokenCount"), output, prices(&self.model, SystemTime::now())),
            content: answer(&reply).map_err(|fault| self.endpoint.failure(fault)),
        })
    }
}

fn prices(model: &str, date: SystemTime) -> Option<(f64, f64)> {
    match model {
        MODEL => Some((0.30, 2.50)),
        "gemini-3.8-flash" if date < SystemTime::UNIX_EPOCH + FLASH_PRICE_RISE => Some((0.75, 3.75)),
        "gemini-3.8-flash" | "gemini-4-hydrogen" => Some((1.50, 7.50)),
        _ => None,
    }
}

/// Gemini 2.5 refuses a level, and takes a number of tokens.
fn thinking_config(model: &str, thinking: Thinking) -> Value {
    let budget = match thinking {
        Thinking::Low => 1024,
        Thinking::Medium => 2048,
        Thinking::High => 4096,
    };
    if model.starts_with("gemini-2.5") {
        json!({"thinkingBudget": budget})
    } else {
        json!({"thinkingLevel": thinking.as_str().to_uppercase()})
    }
}

fn answer(reply: &Value) -> Result<Value, String> {
    if let Some(reason) = reply["promptFeedback"]["blockReason"].as_str() {
        return Err(format!("the prompt was blocked ({})", excerpt(reason)));
    }
    let candidate = &reply["candidates"][0];
    if let Some(reason) = candidate["finishReason"].as_str().filter(|&reason| reason != "STOP") {
        return Err(format!("the answer was broken off ({})", excerpt(reason)));
    }
    let parts = candidate["content"]["parts"].as_array().into_iter().flatten();
    let text: String =
        parts.filter(|part| part["thought"] != true).filter_map(|part| part["text"].as_str()).collect();
    serde_json::from_str(&text).map_err(|_| format!("the answer is not JSON: {:?}", excerpt(&text)))
}

fn diagnose(Response { status, text, json, .. }: &Response) -> Diagnosis {
    let error = &json["error"];
    let details = || error["details"].as_array().into_iter().flatten();
    let said = error["message"].as_str().unwrap_or(text);
    let message = if details().any(|detail| detail["reason"] == "API_KEY_INVALID") {
        "the key was refused; check GEMINI_API_KEY".into()
    } else if error["status"] == "FAILED_PRECONDITION" {
        format!("the account's region or billing does not allow it. {said}")
    } else {
        said.into()
    };

    let mut violations = details().filter_map(|detail| detail["violations"].as_array()).flatten();
    if violations.any(|violation| violation["quotaId"].as_str().is_some_and(|quota| quota.contains("PerDay")))
    {
        return Diagnosis { message: format!("the day's quota is used up. {said}"), retry: Retry::Never };
    }
    let named_wait = details().find_map(|detail| {
        Duration::try_from_secs_f64(detail["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok()?).ok()
    });
    let passes = matches!(status.as_u16(), 408 | 429 | 500 | 502..=504 | 529);
    Diagnosis { message, retry: if passes { Retry::After(named_wait) } else { Retry::Never } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_price_depends_on_the_model_and_the_date() {
        let year_2027 = httpdate::parse_http_date("Fri, 01 Jan 2027 00:00:00 GMT").expect("a date");
        assert_eq!(prices("gemini-3.8-flash", year_2027 - Duration::from_secs(1)), Some((0.75, 3.75)));
        assert_eq!(prices("gemini-3.8-flash", year_2027), Some((1.50, 7.50)));
        assert_eq!(prices("gemini-unheard-of", year_2027), None);
    }
}
