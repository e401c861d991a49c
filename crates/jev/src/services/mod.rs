//! The two models: TypeSafe's System One as the judge, Gemini as the planner, and a mock of each.

mod gemini;
mod mock;
mod protocol;
mod typesafe;

use std::sync::Arc;

pub use gemini::Gemini;
pub use models::{Failure, Key, Meter, Reply, SetupError};
use models::{bill, chat::Services, tokens};
pub use protocol::{Brief, Inquiry, Question};
use serde_json::Value;
use tokio::time::Instant;
pub use typesafe::TypeSafe;

use crate::{Mode, Usage};

const CHARACTERS_PER_TOKEN: usize = 4;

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
    pub chat: Arc<Services>,
}

impl Default for Models {
    fn default() -> Self {
        Self { judge: Judge::Mock, planner: Planner::Off, chat: Arc::default() }
    }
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
            if self.mode() == Mode::Live { typesafe::prices(self.model()) } else { Some((0.0, 0.0)) };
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

    pub fn model(&self) -> &str {
        match self {
            Self::Live(client) => client.model(),
            other => other.mode().as_str(),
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
            Self::Off => Err(Failure::Passing("no planner is configured".into())),
        }
    }
}
