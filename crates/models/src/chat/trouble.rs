//! Telling trouble that passes from trouble that someone has to mend.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::gate::Setback;
use crate::named_wait;

const LONGEST_QUOTE: usize = 300;

pub struct Trouble {
    /// What went wrong. It may be in the service's own words, which may hold the key.
    pub said: String,
    pub remedy: Remedy,
    /// The HTTP status that the service gave, or that an error in a reply's body stands for.
    pub status: Option<u16>,
}

pub enum Remedy {
    Wait(Setback),
    CheckKey,
    CheckModel,
    AddCredit,
    CheckOptions,
    CheckUrl,
    LimitTheLength,
    /// No remedy is needed: a filter has refused the question, which counts as the model declining it.
    Filtered,
}

impl Trouble {
    pub fn passing(said: impl ToString) -> Self {
        Self { said: said.to_string(), remedy: Remedy::Wait(Setback::default()), status: None }
    }

    pub fn silence(span: Duration) -> Self {
        Self::passing(format!("it sent nothing for {} s", span.as_secs_f64()))
    }

    pub fn endless() -> Self {
        Self {
            said: "its reply is far longer than any answer".into(),
            remedy: Remedy::LimitTheLength,
            status: None,
        }
    }

    /// Whether the service itself has said that it failed.
    pub fn is_stated(&self) -> bool {
        self.status.is_some()
    }

    pub fn of_status(status: u16, headers: &HeaderMap, text: &str) -> Self {
        let body: Value = serde_json::from_str(text).unwrap_or_default();
        let error = &body["error"];
        let said =
            [&error["message"], error, &body["message"], &body["detail"]].into_iter().find_map(Value::as_str);
        let wait = named_wait(headers).or_else(|| retry_delay(error));
        let may_retry = headers.get("x-should-retry").is_none_or(|advice| advice != "false");

        let remedy = match status {
            _ if is_out_of_credit(error) => Remedy::AddCredit,
            // OpenAI gives the status of a rate limit to a request that no wait would make small enough.
            429 if said.is_some_and(|said| said.starts_with("Request too large")) => Remedy::CheckOptions,
            400 if error["code"] == "content_filter" => Remedy::Filtered,
            // OpenRouter's way of saying that the requests in flight hold all of the credit.
            402 if wait.is_none() => Remedy::AddCredit,
            402 | 408 | 409 | 429 | 500.. if may_retry => {
                Remedy::Wait(Setback { named_wait: wait, is_rate_limit: status == 429 })
            }
            401 | 403 => Remedy::CheckKey,
            _ if details(error).any(|detail| detail["reason"] == "API_KEY_INVALID") => Remedy::CheckKey,
            404 => Remedy::CheckModel,
            300..=399 | 405 => Remedy::CheckUrl,
            _ => Remedy::CheckOptions,
        };
        Self { said: format!("HTTP {status} {}", said.unwrap_or(text)), remedy, status: Some(status) }
    }

    /// Finds an error in an event. Once a reply has begun with 200, an error can only stand in its body.
    pub fn inside(event: &Value) -> Option<Self> {
        [&event["error"], &event["choices"][0]["error"]]
            .into_iter()
            .find(|error| !error.is_null())
            .map(Self::of_error)
    }

    pub fn of_error(error: &Value) -> Self {
        let numbered = error["code"].as_u64().and_then(|code| code.try_into().ok());
        let named = [&error["code"], &error["type"]].into_iter().find_map(|name| match name.as_str()? {
            "rate_limit_error" | "rate_limit_exceeded" => Some(429),
            "invalid_request_error" | "invalid_prompt" | "content_filter" => Some(400),
            _ => None,
        });
        Self::of_status(
            numbered.or(named).unwrap_or(500),
            &HeaderMap::new(),
            &json!({"error": error}).to_string(),
        )
    }
}

/// Makes `said` one line, of a length that suits a message.
pub fn quote(said: &str) -> String {
    let words = said.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_QUOTE).collect()
}

fn details(error: &Value) -> impl Iterator<Item = &Value> {
    error["details"].as_array().into_iter().flatten()
}

/// The wait that Gemini asks for in an error's details.
fn retry_delay(error: &Value) -> Option<Duration> {
    details(error).find_map(|detail| {
        Duration::try_from_secs_f64(detail["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok()?).ok()
    })
}

/// Whether an error says that the credit or quota is used up. Such errors come with the status of a rate limit, a bad
/// request or a bad key.
fn is_out_of_credit(error: &Value) -> bool {
    let code = error["code"].as_str().unwrap_or_default();
    let message = error["message"].as_str().unwrap_or_default().to_lowercase();
    let mut violations = details(error).filter_map(|detail| detail["violations"].as_array()).flatten();

    let code_endings = ["credit_balance_exhausted", "_spend_limit_exceeded", "_usage_limit_exceeded"];
    let phrases = ["credit balance", "usage limits", "key limit exceeded"];
    let is_daily_quota =
        |violation: &Value| violation["quotaId"].as_str().is_some_and(|quota| quota.contains("PerDay"));
    error["type"] == "insufficient_quota"
        || code_endings.iter().any(|end| code.ends_with(end))
        || error["details"]["error_code"] == "enforced_spend_limit_reached"
        || phrases.iter().any(|words| message.contains(words))
        || violations.any(is_daily_quota)
}
