//! The values of the `budget` and `book` terms.

use game::keywords;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use wire::finite;

use super::term::Input;

/// A run's budget, in dollars. As text it may have its dollar sign.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[schema(as = RunBudget)]
pub struct Budget(pub f64);

impl<'de> Deserialize<'de> for Budget {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let typed = match Value::deserialize(input)? {
            Value::String(text) => text.trim_matches(['$', ' ']).into(),
            number => number,
        };
        let dollars = finite(typed).map_err(serde::de::Error::custom)?;
        if dollars > 0.0 {
            Ok(Self(dollars))
        } else {
            Err(serde::de::Error::custom("must be above 0 dollars"))
        }
    }
}

keywords! {
    pub enum BuiltInBook {
        /// Openings that people play.
        Named = "named",
        /// Eight plies, drawn from the seed.
        Generated = "generated",
        /// No opening.
        Start = "start",
    }
}

impl BuiltInBook {
    pub(super) fn input() -> Input {
        Input::Choice(Self::ALL.iter().map(|book| (book.as_str(), book.in_words())).collect())
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Named => "Named openings that people play",
            Self::Generated => "Eight plies drawn from the seed",
            Self::Start => "None: the starting position",
        }
    }
}
