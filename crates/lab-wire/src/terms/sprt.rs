//! The bounds of a sequential test.

use std::str::FromStr;

use game::keywords;
use serde::{Deserialize, Serialize};
use serde_json::Map;
use stats::{Model, Sprt};
use utoipa::ToSchema;
use wire::{ApiError, Read, finite, read};

keywords! {
    #[derive(Default)]
    pub enum EloScale {
        #[default]
        Logistic = "logistic",
        Normalized = "normalized",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SprtTerms {
    #[serde(deserialize_with = "finite")]
    pub elo0: f64,
    #[serde(deserialize_with = "finite")]
    pub elo1: f64,
    /// The chance of wrongly accepting `elo1`. Default 0.05.
    #[serde(default = "usual_risk", deserialize_with = "finite")]
    pub alpha: f64,
    /// The chance of wrongly accepting `elo0`. Default 0.05.
    #[serde(default = "usual_risk", deserialize_with = "finite")]
    pub beta: f64,
    /// Default `logistic`, the scale of the report's `elo`.
    #[serde(default)]
    #[schema(inline)]
    pub model: EloScale,
}

fn usual_risk() -> f64 {
    0.05
}

impl SprtTerms {
    pub fn test(self) -> Sprt {
        let Self { elo0, elo1, alpha, beta, model } = self;
        Sprt {
            elo0,
            elo1,
            alpha,
            beta,
            model: if model == EloScale::Logistic { Model::Logistic } else { Model::Normalised },
        }
    }

    pub fn checked(self) -> Result<Self, ApiError> {
        let reach = if self.model == EloScale::Logistic { 1000.0 } else { 200.0 };
        if !(-reach <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= reach) {
            return Err(ApiError::field(
                "sprt",
                format!("elo0 must be below elo1, and both within ±{reach}"),
            ));
        }
        if ![self.alpha, self.beta].iter().all(|risk| (1e-6..0.5).contains(risk)) {
            return Err(ApiError::field("sprt", "alpha and beta must be above 0 and below 0.5"));
        }
        Ok(self)
    }
}

/// Reads `ELO0,ELO1`, then any of `alpha=`, `beta=` and `model=`.
impl FromStr for SprtTerms {
    type Err = ApiError;

    fn from_str(typed: &str) -> Result<Self, ApiError> {
        let refusal = |fault: &str| ApiError::field("sprt", fault);
        let mut unnamed = ["elo0", "elo1"].into_iter();
        let mut fields = Map::new();
        for part in typed.split([',', ' ']).filter(|part| !part.is_empty()) {
            let field = part.split_once('=').or_else(|| Some((unnamed.next()?, part)));
            let (name, value) = field.ok_or_else(|| refusal("it is ELO0,ELO1, as 0,10"))?;
            fields.insert(name.into(), value.into());
        }

        if !fields.contains_key("elo0") || !fields.contains_key("elo1") {
            return Err(refusal("it takes two numbers, as 0,10"));
        }
        let Read { request, warnings } = read::<Self>(fields).map_err(|fault| refusal(&fault.error))?;
        match warnings.first() {
            Some(warning) => Err(refusal(&warning.replace(" was ignored", ""))),
            None => request.checked(),
        }
    }
}
