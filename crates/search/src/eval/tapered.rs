//! A pair of values: one for the middlegame and one for the endgame.

use std::{
    iter::Sum,
    ops::{Add, AddAssign, Mul, Sub},
};

use shakmaty::Board;

/// The phase of the starting position, where minor pieces count 1, rooks 2 and queens 4.
const FULL_BOARD: i32 = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tapered(pub i32, pub i32);

impl Tapered {
    pub const ZERO: Self = Self(0, 0);

    #[inline(always)]
    pub fn blend(self, board: &Board) -> i32 {
        let pieces = (board.knights() | board.bishops()).count()
            + 2 * board.rooks().count()
            + 4 * board.queens().count();
        let phase = FULL_BOARD.min(pieces as i32);
        (self.0 * phase + self.1 * (FULL_BOARD - phase)) / FULL_BOARD
    }
}

impl Add for Tapered {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Tapered {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Tapered {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1
    }
}

impl Mul<i32> for Tapered {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl Sum for Tapered {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Self::add)
    }
}
