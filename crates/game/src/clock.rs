//! Time, and the chess clock.

use std::{fmt, ops::Add, time::Duration};

use jiff::Timestamp;
use shakmaty::{ByColor, Color};

/// Milliseconds since the Unix epoch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(pub u64);

impl Moment {
    /// Zero if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0))
    }

    pub(super) fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0.try_into().unwrap_or(i64::MAX)).unwrap_or(Timestamp::MAX)
    }

    pub fn epoch_seconds(self) -> f64 {
        self.0 as f64 / 1000.0
    }
}

/// RFC 3339, to the second.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0}", self.timestamp())
    }
}

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.as_millis().try_into().unwrap_or(u64::MAX)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TimeControl {
    pub initial: Duration,
    pub increment: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clock {
    pub control: TimeControl,
    banked: ByColor<Duration>,
    running: Option<(Color, Moment)>,
}

impl Clock {
    pub(super) fn new(control: TimeControl) -> Self {
        Self { control, banked: ByColor::new_with(|_| control.initial), running: None }
    }

    pub fn left(&self, color: Color, now: Moment) -> Duration {
        match self.running {
            Some((on_move, since)) if on_move == color => self.banked[color].saturating_sub(now.since(since)),
            _ => self.banked[color],
        }
    }

    /// When the running side's time is up; `None` while the clock is stopped.
    pub fn flag_falls(&self) -> Option<Moment> {
        self.running.map(|(color, since)| since + self.banked[color])
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// How long a machine may think about one move: a slice of its time, and never most of it.
    pub fn allowance(&self, color: Color, now: Moment) -> Duration {
        const HANDOVER: Duration = Duration::from_millis(100);
        let spendable = self.left(color, now).saturating_sub(HANDOVER);
        (spendable / 30 + self.control.increment * 3 / 4).min(spendable / 2)
    }

    pub(super) fn start(&mut self, color: Color, at: Moment) {
        self.running = Some((color, at));
    }

    pub(super) fn stop(&mut self, at: Moment) {
        self.banked = ByColor::new_with(|color| self.left(color, at));
        self.running = None;
    }

    pub(super) fn set(&mut self, color: Color, left: Duration) {
        self.banked[color] = left;
        self.running = None;
    }
}
