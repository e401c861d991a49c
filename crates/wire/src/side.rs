//! Colours, and pairs of values by colour.

use std::ops::{Index, IndexMut};

use game::keywords;
use serde::{Deserialize, Serialize};
use shakmaty::Color;
use utoipa::ToSchema;

keywords! {
    pub enum Side {
        White = "white",
        Black = "black",
    }
}

impl Side {
    pub fn color(self) -> Color {
        Color::from_white(self == Self::White)
    }
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        color.fold_wb(Self::White, Self::Black)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Sides<T> {
    pub white: T,
    pub black: T,
}

impl<T> Sides<T> {
    pub fn new_with(mut value: impl FnMut(Color) -> T) -> Self {
        Self { white: value(Color::White), black: value(Color::Black) }
    }
}

impl<T> Sides<Option<T>> {
    pub fn is_empty(&self) -> bool {
        self.white.is_none() && self.black.is_none()
    }
}

impl<T> Index<Color> for Sides<T> {
    type Output = T;

    fn index(&self, color: Color) -> &T {
        color.fold_wb(&self.white, &self.black)
    }
}

impl<T> IndexMut<Color> for Sides<T> {
    fn index_mut(&mut self, color: Color) -> &mut T {
        color.fold_wb(&mut self.white, &mut self.black)
    }
}
