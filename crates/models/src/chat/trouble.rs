//! Telling trouble that passes from trouble that someone has to mend.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use super::gate::Setback;
use crate::named_wait;

const LONGEST_QUOTE: usize = 300;

pub struct Trouble {
    /// The service's own words may hold the key.
    pub said: String,
    pub remedy: Remedy,
}

pub enum Remedy {
    Wait(Setback),
    CheckKey,
    CheckModel,
    AddCredit,
    CheckOptions,
    CheckUrl,
}

impl Trouble {
    pub fn passing(said: impl ToString) -> Self {
        Self { said: said.to_string(), remedy: Remedy::Wait(Setback::default()) }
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
        Self { said: format!("HTTP {status} {}", said.unwrap_or(text)), remedy }
    }

    /// Some services answer 200, and put the error in the body.
    pub fn inside(body: &Value) -> Option<Self> {
        let choice = &body["choices"][0];
        let holder = [body, choice].into_iter().find(|holder| !holder["error"].is_null());
        let status = holder.and_then(|holder| holder["error"]["code"].as_u64()?.try_into().ok());
        let holder = holder.or((choice["finish_reason"] == "error").then_some(choice))?;
        Some(Self::of_status(status.unwrap_or(500), &HeaderMap::new(), &holder.to_string()))
    }
}

/// One line of a length that suits a message.
pub fn quote(said: &str) -> String {
    let words = said.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_QUOTE).collect()
}

fn details(error: &Value) -> impl Iterator<Item = &Value> {
    error["details"].as_array().into_iter().flatten()
}

/// Gemini's.
fn retry_delay(error: &Value) -> Option<Duration> {
    details(error).find_map(|detail| {
        Duration::try_from_secs_f64(detail["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok()?).ok()
    })
}

/// These come with the status of a rate limit, or of a bad request.
fn is_out_of_credit(error: &Value) -> bool {
    let code = error["code"].as_str().unwrap_or_default();
    let mut violations = details(error).filter_map(|detail| detail["violations"].as_array()).flatten();
    error["type"] == "insufficient_quota"
        || ["credit_balance_exhausted", "_spend_limit_exceeded", "_usage_limit_exceeded"]
            .iter()
            .any(|end| code.ends_with(end))
        || error["details"]["error_code"] == "enforced_spend_limit_reached"
        || error["message"].as_str().is_some_and(|message| message.contains("credit balance"))
        || violations
            .any(|violation| violation["quotaId"].as_str().is_some_and(|quota| quota.contains("PerDay")))
}
