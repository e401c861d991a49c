//! What is put to the models, and what comes back.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::Thinking;

/// Questions about one state. The judge answers each in isolation, and never sees its id.
#[derive(Debug, Clone, Serialize)]
pub struct Inquiry {
    pub state: Value,
    #[serde(serialize_with = "in_order")]
    pub questions: Vec<(String, JudgeQuestion)>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum JudgeQuestion {
    Choice {
        instructions: String,
        /// Each option's name and description.
        #[serde(serialize_with = "in_order")]
        criteria: Vec<(String, String)>,
    },
    Score {
        instructions: String,
        /// What each level means, the worst first.
        criteria: [&'static str; Self::LEVELS],
    },
    /// Yes or no, as a probability.
    Noul {
        instructions: String,
        #[serde(serialize_with = "yes_and_no")]
        criteria: [&'static str; 2],
    },
}

impl JudgeQuestion {
    pub const LEVELS: usize = 4;
}

/// Serializes entries as a map in their own order, since the order of the keys on the wire is the order that the judge
/// sees.
fn in_order<T: Serialize, S: Serializer>(entries: &[(String, T)], output: S) -> Result<S::Ok, S::Error> {
    output.collect_map(entries.iter().map(|(key, value)| (key, value)))
}

fn yes_and_no<S: Serializer>(outcomes: &[&str; 2], output: S) -> Result<S::Ok, S::Error> {
    output.collect_map(["true", "false"].into_iter().zip(outcomes))
}

/// A request for a plan.
#[derive(Debug, Clone)]
pub struct Brief {
    pub instructions: String,
    pub situation: Value,
    /// The JSON Schema of the answer.
    pub schema: Value,
    pub thinking: Thinking,
}
