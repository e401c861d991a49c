//! Time, and the chess clock.

use std::{fmt, num::NonZeroU32, ops::Add, time::Duration};

use jiff::Timestamp;
use shakmaty::{ByColor, Color};

/// Milliseconds since the Unix epoch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(pub u64);

impl Moment {
    /// The time from `earlier` to this moment, or zero if `earlier` is in fact later.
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

/// Writes the moment in RFC 3339, to the second.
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
    /// The number of moves in a period. After each period, `initial` is added again.
    pub moves: Option<NonZeroU32>,
}

impl TimeControl {
    /// How many moves are left in the period, the next one included, for a player who has made `played` moves.
    pub fn moves_to_go(self, played: usize) -> Option<u32> {
        self.moves.map(|moves| moves.get() - played as u32 % moves)
    }
}

/// Writes the time control as PGN does: `40/60+0.6`.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}+{}", self.initial.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// The terms of a game's clock. By default there is none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Timing {
    pub controls: ByColor<Option<TimeControl>>,
    /// How long after its time is up a flag falls.
    pub margin: Duration,
}

impl Timing {
    pub fn of_both(control: Option<TimeControl>) -> Self {
        Self { controls: ByColor::new_with(|_| control), margin: Duration::ZERO }
    }

    /// The time control that both sides have. `None` if the sides differ, or neither is timed.
    pub fn shared(self) -> Option<TimeControl> {
        if self.controls.white == self.controls.black { self.controls.white } else { None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clock {
    margin: Duration,
    /// Each side's time, not counting the turn that is running. `None` for a side that is not timed.
    banked: ByColor<Option<Duration>>,
    running: Option<(Color, Moment)>,
}

impl Clock {
    pub(super) fn new(Timing { controls, margin }: Timing) -> Option<Self> {
        let banked = controls.map(|control| Some(control?.initial));
        banked.iter().any(Option::is_some).then_some(Self { margin, banked, running: None })
    }

    pub fn left(&self, color: Color, now: Moment) -> Option<Duration> {
        let spent = match self.running {
            Some((on_move, since)) if on_move == color => now.since(since),
            _ => Duration::ZERO,
        };
        Some(self.banked[color]?.saturating_sub(spent))
    }

    /// When the running side has lost on time; `None` while the clock is stopped.
    pub fn flag_falls(&self) -> Option<Moment> {
        let (color, since) = self.running?;
        Some(since + self.banked[color]? + self.margin)
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub(super) fn start(&mut self, color: Color, at: Moment) {
        self.running = Some((color, at));
    }

    pub(super) fn stop(&mut self, at: Moment) {
        self.banked = ByColor::new_with(|color| self.left(color, at));
        self.running = None;
    }

    pub(super) fn set(&mut self, color: Color, left: Option<Duration>) {
        self.banked[color] = left;
        self.running = None;
    }
}
