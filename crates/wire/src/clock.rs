//! A time control as it is asked for.

use std::{fmt, num::NonZeroU32, str::FromStr, time::Duration};

use game::{PlayerSpec, SpecError, TimeControl};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ApiError, finite, within};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClockRequest {
    /// Each side's seconds at the start, up to a day.
    #[serde(deserialize_with = "finite")]
    pub initial: f64,
    /// Seconds added after each move, up to an hour.
    #[serde(default, deserialize_with = "finite")]
    pub increment: f64,
    /// After each so many moves, `initial` is added again.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "within::<_, _, 1, 10_000>"
    )]
    pub moves: Option<u32>,
}

impl ClockRequest {
    pub const LONGEST_SECONDS: f64 = 86_400.0;

    /// The option by which any player has a clock of its own.
    pub const OPTION: &str = "clock";

    pub fn of(spec: &PlayerSpec) -> Result<Option<Self>, SpecError> {
        spec.option(Self::OPTION).map(str::parse).transpose().map_err(|fault| spec.error(fault))
    }

    pub fn time_control(self) -> Result<TimeControl, ApiError> {
        let read = |field: &str, seconds: f64, least: f64, most: f64| {
            if (least..=most).contains(&seconds) {
                Ok(Duration::from_millis((seconds * 1000.0).round() as u64))
            } else {
                Err(ApiError::field(field, format!("must be from {least} to {most} seconds")))
            }
        };
        Ok(TimeControl {
            initial: read("clock.initial", self.initial, 0.1, Self::LONGEST_SECONDS)?,
            increment: read("clock.increment", self.increment, 0.0, 3600.0)?,
            moves: self.moves.and_then(NonZeroU32::new),
        })
    }
}

impl From<TimeControl> for ClockRequest {
    fn from(control: TimeControl) -> Self {
        Self {
            initial: control.initial.as_secs_f64(),
            increment: control.increment.as_secs_f64(),
            moves: control.moves.map(NonZeroU32::get),
        }
    }
}

/// Reads a time control as cutechess writes it: `10+0.1`, `1:30+1` or `40/60+0.6`.
impl FromStr for ClockRequest {
    type Err = ApiError;

    fn from_str(typed: &str) -> Result<Self, ApiError> {
        let read = || {
            let (period, increment) = typed.split_once('+').unwrap_or((typed, "0"));
            let (moves, time) = match period.split_once('/') {
                Some((moves, time)) => (Some(moves), time),
                None => (None, period),
            };
            let (minutes, seconds) = time.split_once(':').unwrap_or(("0", time));
            let number = |text: &str| {
                text.trim().trim_end_matches('s').parse::<f64>().ok().filter(|&number| number >= 0.0)
            };
            let moves = moves.map(|moves| moves.trim().parse().map(NonZeroU32::get)).transpose().ok()?;
            Some(Self {
                initial: 60.0 * number(minutes)? + number(seconds)?,
                increment: number(increment)?,
                moves,
            })
        };
        let clock = read()
            .ok_or_else(|| ApiError::field("clock", "it is in seconds, as 10+0.1, 1:30+1 or 40/60+0.6"))?;
        clock.time_control().map(|_| clock)
    }
}

impl fmt::Display for ClockRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}+{}", self.initial, self.increment)
    }
}
