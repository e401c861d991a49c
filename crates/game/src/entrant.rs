//! The two players of a match, whichever colours they have.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use shakmaty::Color;
use utoipa::ToSchema;

use super::Round;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Entrant {
    A,
    B,
}

impl Entrant {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    pub fn color(self, round: Round) -> Color {
        round.first_players_color() ^ (self == Self::B)
    }

    pub fn playing(color: Color, round: Round) -> Self {
        if Self::A.color(round) == color { Self::A } else { Self::B }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Both<T> {
    pub a: T,
    pub b: T,
}

impl<T> Both<T> {
    pub fn new_with(mut value: impl FnMut(Entrant) -> T) -> Self {
        Self { a: value(Entrant::A), b: value(Entrant::B) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.a, &self.b].into_iter()
    }
}

impl<T> Index<Entrant> for Both<T> {
    type Output = T;

    fn index(&self, entrant: Entrant) -> &T {
        if entrant == Entrant::A { &self.a } else { &self.b }
    }
}

impl<T> IndexMut<Entrant> for Both<T> {
    fn index_mut(&mut self, entrant: Entrant) -> &mut T {
        if entrant == Entrant::A { &mut self.a } else { &mut self.b }
    }
}
