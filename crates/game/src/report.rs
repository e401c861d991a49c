//! What a machine says about its own decisions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Score, Usage};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MoveReport {
    pub score: Option<Score>,
    pub depth: Option<u8>,
    /// A mock stood in for a model.
    pub mock: bool,
    /// The kind's own account of the move, as JSON. The rules do not read it.
    pub detail: Option<Arc<str>>,
}

/// A judge's answer to a draw offer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DrawVerdict {
    /// The probability that the draw should be taken. It is accepted at 0.5 or more. Null if the judge failed,
    /// which declines.
    pub probability: Option<f64>,
    pub mock: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub usage: Usage,
}

impl DrawVerdict {
    const ACCEPT_FROM: f64 = 0.5;

    /// The verdict of a seat that asks no model.
    pub fn certain(accepts: bool) -> Self {
        Self { probability: Some(accepts.into()), mock: false, error: None, usage: Usage::default() }
    }

    pub fn accepts(&self) -> bool {
        self.probability >= Some(Self::ACCEPT_FROM)
    }
}
