//! The two clocks of the machine.

use std::{
    sync::LazyLock,
    time::{Instant, SystemTime},
};

use game::Moment;

/// The monotonic clock, for measuring spans. It was the date when the process began, and has run steadily since,
/// whatever was done to the wall clock.
pub fn now() -> Moment {
    static START: LazyLock<(Moment, Instant)> = LazyLock::new(|| (date(), Instant::now()));
    START.0 + START.1.elapsed()
}

pub fn date() -> Moment {
    Moment::default() + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
