//! Calling a paid service: keys, retries, waits and metering.

pub mod chat;
mod endpoint;
mod http;
mod key;
mod meter;
pub mod prices;

pub use endpoint::{Diagnosis, JsonEndpoint, Response, Retry, ServiceConfig};
use game::Usage;
pub use http::{client_builder, download, named_wait};
pub use key::{Key, SetupError};
pub use meter::{Expense, Meter};
use serde_json::Value;

/// Why a model gave no answer, in words that are safe to show and to store.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    /// A temporary failure: the next request may well be answered.
    #[error("{0}")]
    Passing(String),
    /// A failure that someone has to mend.
    #[error("{0}")]
    Lasting(String),
}

#[derive(Debug, Clone)]
pub struct Reply<T> {
    /// The version of the model that answered.
    pub model: String,
    pub usage: Usage,
    /// What the model answered. It is unchecked, and may be anything.
    pub content: T,
}

/// Dollars for a million tokens, in and out.
pub type Prices = (f64, f64);

/// The bytes to a token, for estimates. Chess notation and diagrams take more tokens than prose does.
pub const BYTES_IN_A_TOKEN: usize = 3;

/// The token counts of one request.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tokens {
    /// All input tokens, including `cached` and `cache_written`.
    pub input: u64,
    pub cached: u64,
    pub cache_written: u64,
    /// All output tokens, including `reasoning`.
    pub output: u64,
    pub reasoning: u64,
}

/// The usage of one answered request. Without prices its cost is unknown, which is not the same as nothing.
pub fn bill(questions: usize, input_tokens: u64, output_tokens: u64, prices: Option<Prices>) -> Usage {
    let cost_usd =
        prices.map(|(input, output)| (input_tokens as f64 * input + output_tokens as f64 * output) / 1e6);
    Usage {
        requests: 1,
        questions: questions as u64,
        input_tokens,
        output_tokens,
        cost_usd,
        ..Usage::default()
    }
}

/// Reads a token count. One that is absent or absurd is zero.
pub fn tokens(count: &Value) -> u64 {
    count.as_u64().filter(|&count| count <= u32::MAX.into()).unwrap_or(0)
}
