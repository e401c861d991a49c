//! The System One protocol, as TypeSafe's own SDKs speak it.

use std::time::Duration;

use game::excerpt;
use models::{Diagnosis, JsonEndpoint, Response, Retry, ServiceConfig, named_wait};
use serde::Serialize;
use serde_json::Value;
use tokio::time::Instant;

use super::{Failure, Inquiry, Key, Reply, SetupError, bill, tokens};

const BASE_URL: &str = "https://api.typesafe.ai";
const MODEL: &str = "jev-latest";
const PRICES: (f64, f64) = (0.042, 0.0);

static CONFIG: ServiceConfig = ServiceConfig {
    name: "judge",
    key_header: ("authorization", "Bearer "),
    attempts: 3,
    timeout: Duration::from_secs(10),
    first_wait: Duration::from_millis(500),
    longest_wait: Duration::from_secs(5),
    diagnose,
};

#[derive(Debug, Clone)]
pub struct TypeSafe {
    endpoint: JsonEndpoint,
    model: String,
}

#[derive(Serialize)]
struct RequestBody<'a> {
    model: &'a str,
    #[serde(flatten)]
    inquiry: &'a Inquiry,
}

impl TypeSafe {
    pub fn new(base_url: Option<&str>, key: Option<Key>, model: Option<&str>) -> Result<Self, SetupError> {
        let endpoint = JsonEndpoint::new(&CONFIG, base_url.unwrap_or(BASE_URL), &["v1", "systemone"], key)?;
        Ok(Self { endpoint, model: model.unwrap_or(MODEL).into() })
    }

    pub(super) fn model(&self) -> &str {
        &self.model
    }

    pub(super) async fn ask(&self, inquiry: &Inquiry, deadline: Instant) -> Result<Reply<Value>, Failure> {
        let mut reply = self.endpoint.post(&RequestBody { model: &self.model, inquiry }, deadline).await?;
        let model = excerpt(reply["model"].as_str().unwrap_or(&self.model));
        let prices = prices(&model);
        let [input, output] = ["input_tokens", "output_tokens"].map(|count| tokens(&reply["usage"][count]));
        Ok(Reply {
            model,
            usage: bill(inquiry.questions.len(), input, output, prices),
            content: reply["answers"].take(),
        })
    }
}

/// The prices of a Jev model. Other servers speak the protocol with models of their own, whose price we cannot know.
pub(super) fn prices(model: &str) -> Option<(f64, f64)> {
    model.contains("jev").then_some(PRICES)
}

fn diagnose(Response { status, headers, text, json }: &Response) -> Diagnosis {
    let detail = &json["detail"];
    let places = [
        &json["error"],
        &json["error"]["message"],
        &json["message"],
        detail,
        &detail["message"],
        &detail["error_type"],
    ];
    let listed =
        detail.as_array().map(|faults| faults.iter().map(schema_fault).collect::<Vec<_>>().join("; "));
    let said = places.into_iter().find_map(Value::as_str).or(listed.as_deref()).unwrap_or(text);

    let message = match status.as_u16() {
        401 | 403 => format!("the key is missing or was refused; check TYPESAFE_API_KEY. {said}"),
        _ => said.into(),
    };
    let passes = matches!(status.as_u16(), 408 | 429 | 500..);
    Diagnosis { message, retry: if passes { Retry::After(named_wait(headers)) } else { Retry::Never } }
}

fn schema_fault(fault: &Value) -> String {
    let step = |step: &Value| step.as_str().map_or(step.to_string(), str::to_owned);
    let place: Vec<_> = fault["loc"].as_array().into_iter().flatten().map(step).collect();
    format!("{}: {}", place.join("."), step(&fault["msg"]))
}
