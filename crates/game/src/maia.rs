//! Which of Maia's networks.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{PlayerSpec, SeatKind};

/// The lichess rating of the players that a network learnt from. It is not the network's own strength.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "u16")]
pub struct MaiaRating(u16);

#[derive(Debug, thiserror::Error)]
#[error("Maia's rating must be from 1100 to 1900, in steps of 100")]
pub struct NoSuchMaia;

impl MaiaRating {
    pub const ALL: [Self; 9] = [
        Self(1100),
        Self(1200),
        Self(1300),
        Self(1400),
        Self(1500),
        Self(1600),
        Self(1700),
        Self(1800),
        Self(1900),
    ];
    pub const MIDDLE: Self = Self(1500);

    /// The name of a seat that this network plays.
    pub fn title(self) -> String {
        format!("Maia {self}")
    }

    /// This rating's index in [`Self::ALL`].
    pub fn index(self) -> usize {
        usize::from(self.0 - Self::ALL[0].0) / 100
    }
}

impl TryFrom<u16> for MaiaRating {
    type Error = NoSuchMaia;

    fn try_from(rating: u16) -> Result<Self, NoSuchMaia> {
        Self::ALL.into_iter().find(|known| known.0 == rating).ok_or(NoSuchMaia)
    }
}

impl FromStr for MaiaRating {
    type Err = NoSuchMaia;

    fn from_str(text: &str) -> Result<Self, NoSuchMaia> {
        text.trim().parse::<u16>().map_err(|_| NoSuchMaia)?.try_into()
    }
}

impl fmt::Display for MaiaRating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl PlayerSpec {
    pub fn maia(&self) -> Option<MaiaRating> {
        if self.kind() == SeatKind::MAIA.as_str() { self.argument().parse().ok() } else { None }
    }
}
