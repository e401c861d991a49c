//! The two models: TypeSafe's System One as the judge, Gemini as the planner, and a mock of each.

mod endpoint;
mod gemini;
mod mock;
mod protocol;
mod typesafe;

use std::fmt;

pub use gemini::Gemini;
pub use protocol::{Brief, Inquiry, Question, Reply};
use serde_json::Value;
use tokio::time::Instant;
pub use typesafe::TypeSafe;

use crate::{Mode, Usage};

const CHARACTERS_PER_TOKEN: usize = 4;

/// Its `Debug` form shows nothing of it.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(String);

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("a key is one word of plain letters, digits and signs")]
    Key,
    #[error("the base URL must begin with http:// or https:// and name a host")]
    Url,
}

impl Key {
    /// Takes it as it is pasted or saved: with space, quotes or a byte-order mark around it.
    pub fn new(text: &str) -> Result<Self, SetupError> {
        let key = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'".contains(c));
        let is_word = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        is_word.then(|| Self(key.into())).ok_or(SetupError::Key)
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}

/// Why a model gave no answer, in words that are safe to show and to store.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Failure(String);

#[derive(Debug, Clone)]
pub enum Judge {
    Live(TypeSafe),
    Mock,
}

#[derive(Debug, Clone)]
pub enum Planner {
    Live(Gemini),
    Mock,
    Off,
}

#[derive(Debug, Clone)]
pub struct Models {
    pub judge: Judge,
    pub planner: Planner,
}

impl Judge {
    pub fn mode(&self) -> Mode {
        if matches!(self, Self::Mock) { Mode::Mock } else { Mode::Live }
    }

    pub fn model(&self) -> &str {
        match self {
            Self::Live(client) => client.model(),
            Self::Mock => mock::JUDGE,
        }
    }

    /// What `inquiry` should cost, going by its length.
    pub fn quote(&self, inquiry: &Inquiry) -> Usage {
        let tokens = serde_json::to_string(inquiry).map_or(0, |text| text.len() / CHARACTERS_PER_TOKEN);
        let prices =
            if self.mode() == Mode::Live { typesafe::prices(self.model()) } else { Default::default() };
        bill(inquiry.questions.len(), tokens as u64, 0, prices)
    }

    pub async fn ask(&self, inquiry: &Inquiry, deadline: Instant) -> Result<Reply<Value>, Failure> {
        match self {
            Self::Live(client) => client.ask(inquiry, deadline).await,
            Self::Mock => Ok(mock::judge(inquiry)),
        }
    }
}

impl Planner {
    pub fn mode(&self) -> Mode {
        match self {
            Self::Live(_) => Mode::Live,
            Self::Mock => Mode::Mock,
            Self::Off => Mode::Off,
        }
    }

    /// A reply that holds no plan is billed all the same, so its failure comes inside it.
    pub async fn ask(
        &self,
        brief: &Brief,
        deadline: Instant,
    ) -> Result<Reply<Result<Value, Failure>>, Failure> {
        match self {
            Self::Live(client) => client.ask(brief, deadline).await,
            Self::Mock => Ok(mock::planner(brief)),
            Self::Off => Err(Failure("no planner is configured".into())),
        }
    }
}

/// One answered request. Prices are dollars for a million tokens, in and out.
fn bill(
    questions: usize,
    input_tokens: u64,
    output_tokens: u64,
    (input_price, output_price): (f64, f64),
) -> Usage {
    let cost_usd = (input_tokens as f64 * input_price + output_tokens as f64 * output_price) / 1e6;
    Usage { requests: 1, questions: questions as u64, input_tokens, output_tokens, cost_usd }
}

/// A count that is absent or absurd is zero.
fn tokens(count: &Value) -> u64 {
    count.as_u64().filter(|&count| count <= u32::MAX.into()).unwrap_or(0)
}
