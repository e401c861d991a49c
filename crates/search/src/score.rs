//! Scores, and the arithmetic of mates.

/// The search goes no further from the root than this.
pub(crate) const MAX_PLY: usize = 120;
const MATE: i32 = 30_000;
pub(crate) const INFINITE: i32 = MATE + 1;
pub(crate) const DRAW: i32 = 0;

/// A score for the side to move. A quicker mate is greater than a slower one, and any mate greater than any material.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

impl Score {
    /// The inverse of [`Self::centipawns`], mates included.
    pub fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns.clamp(-MATE, MATE))
    }

    /// The score in centipawns, where a mate counts as about 30,000.
    pub fn centipawns(self) -> i32 {
        self.0
    }

    /// The number of moves to mate, negative when being mated, or `None` if the score is no mate.
    pub fn mate(self) -> Option<i32> {
        is_mate(self.0).then(|| (MATE - self.0.abs() + 1) / 2 * self.0.signum())
    }
}

pub(crate) fn mated_at(ply: usize) -> i32 {
    ply as i32 - MATE
}

pub(crate) fn is_mate(score: i32) -> bool {
    score.abs() >= MATE - MAX_PLY as i32
}

/// Counts a mate from `plies` further down the line; back up it if they are negative.
pub(crate) fn rebase(score: i32, plies: i32) -> i32 {
    if is_mate(score) { score + plies * score.signum() } else { score }
}
