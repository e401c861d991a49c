//! What has been asked of paid models.

use std::{fmt, ops::AddAssign};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    /// The requests that were answered.
    pub requests: u64,
    pub questions: u64,
    pub input_tokens: u64,
    /// The output tokens, reasoning included.
    pub output_tokens: u64,
    /// The output tokens that were reasoning, if the service reports them.
    #[serde(default)]
    pub reasoning_tokens: u64,
    /// The cost at list prices; a mock costs nothing. Null once a model of unknown price has been used.
    pub cost_usd: Option<f64>,
    /// Requests that broke off or were given up. The service may have billed them, so `cost_usd` has an estimate.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub lost_requests: u64,
    /// The part of `cost_usd` that is an estimate: for those, and for any reply that counted no tokens.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub estimated_usd: f64,
}

fn is_zero<T: Default + PartialEq>(number: &T) -> bool {
    *number == T::default()
}

impl Default for Usage {
    fn default() -> Self {
        Self {
            requests: 0,
            questions: 0,
            input_tokens: 0,
            output_tokens: 0,
            reasoning_tokens: 0,
            cost_usd: Some(0.0),
            lost_requests: 0,
            estimated_usd: 0.0,
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.requests += more.requests;
        self.questions += more.questions;
        self.input_tokens += more.input_tokens;
        self.output_tokens += more.output_tokens;
        self.reasoning_tokens += more.reasoning_tokens;
        self.cost_usd = self.cost_usd.zip(more.cost_usd).map(|(cost, more)| to_the_nano(cost + more));
        self.lost_requests += more.lost_requests;
        self.estimated_usd = to_the_nano(self.estimated_usd + more.estimated_usd);
    }
}

fn to_the_nano(dollars: f64) -> f64 {
    (dollars * 1e9).round() / 1e9
}

/// A cost in words, to as many decimals as the format asks for: `$0.0042`, or `cost unknown`.
pub struct Dollars(pub Option<f64>);

impl fmt::Display for Dollars {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(cost) => write!(f, "${cost:.*}", f.precision().unwrap_or(4)),
            None => f.write_str("cost unknown"),
        }
    }
}

/// One seat's use of models in one game. Moves that were taken back or never played count too: they were paid for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ModelUse {
    pub usage: Usage,
    /// A mock has stood in for a model.
    pub mock: bool,
}
