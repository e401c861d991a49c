//! The slice of a run that one machine plays.

use std::{fmt, num::NonZeroU32, str::FromStr};

use game::Round;
use serde::{Deserialize, Serialize};

/// A slice of a run: every `count`th pair of games. Both 0 and `count` name the last slice, so schedulers may count
/// from either 0 or 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u32,
    count: NonZeroU32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: NonZeroU32::MIN };

    /// The shard as `--shard` takes it, counting from 1.
    pub fn as_typed(self) -> String {
        let index = if self.index == 0 { self.count.get() } else { self.index };
        format!("{index}/{}", self.count)
    }

    /// Whether both shards come from a split into the same number of slices.
    pub(crate) fn is_beside(self, other: Self) -> bool {
        self.count == other.count
    }

    /// Whether this shard plays the round. Each pairing begins with another shard, so that short pairings are shared
    /// out too.
    pub(crate) fn has(self, pairing: usize, round: Round) -> bool {
        (round.pair + pairing as u32) % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read =
            |(index, count): (&str, &str)| Some((index.trim().parse().ok()?, count.trim().parse().ok()?));
        let parts: Option<(u32, NonZeroU32)> = text.split_once('/').and_then(read);
        let (index, count) = parts
            .filter(|(index, count)| *index <= count.get())
            .ok_or("a shard is K/N with K at most N, as 2/8")?;
        Ok(Self { index: index % count, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-of-{}", self.index, self.count)
    }
}
