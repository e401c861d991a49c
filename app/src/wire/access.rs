//! Naming a game, and what the tokens of a private one stand for.

use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};
use vocabulary::keywords;

use super::GameId;
use crate::game::{Seat, SeatKind};

/// Which game a request means, and the token that it brings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// `None` is the main table.
    pub game: Option<GameId>,
    pub token: Option<String>,
}

keywords! {
    #[derive(PartialOrd, Ord)]
    pub enum Role {
        White = "white",
        Black = "black",
        WhitePerson = "white_person",
        BlackPerson = "black_person",
        Owner = "owner",
    }
}

impl Role {
    pub fn seat(color: Color) -> Self {
        color.fold_wb(Self::White, Self::Black)
    }

    /// The person who decides for a centaur.
    pub fn person(color: Color) -> Self {
        color.fold_wb(Self::WhitePerson, Self::BlackPerson)
    }

    /// Whoever makes the moves of a seat.
    pub fn mover(color: Color, kind: SeatKind) -> Self {
        if kind == SeatKind::Centaur { Self::person(color) } else { Self::seat(color) }
    }

    pub fn color(self) -> Option<Color> {
        match self {
            Self::White | Self::WhitePerson => Some(Color::White),
            Self::Black | Self::BlackPerson => Some(Color::Black),
            Self::Owner => None,
        }
    }

    /// The roles that a game with these seats hands out. No one speaks for a machine.
    pub fn of_game(seats: &ByColor<Seat>) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&role| {
            role.color().is_none_or(|color| {
                let kind = seats[color].kind;
                !kind.is_machine() && (role == Self::seat(color) || role == Self::mover(color, kind))
            })
        })
    }
}
