//! Naming a game, and what the tokens of a private one stand for.

use game::{SeatKind, Setup, keywords};
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::{GameId, Sides};

/// Which game a request means, and the token that it brings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameRef {
    /// The game's id, or `None` for the main table.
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

    /// The role of the person who decides for a centaur.
    pub fn person(color: Color) -> Self {
        color.fold_wb(Self::WhitePerson, Self::BlackPerson)
    }

    /// The role of whoever makes the moves of a seat.
    pub fn mover(color: Color, kind: SeatKind) -> Self {
        if kind == SeatKind::Centaur { Self::person(color) } else { Self::seat(color) }
    }

    /// The same role on the other side of the board.
    pub fn swapped(self) -> Self {
        match self.color() {
            Some(color) if self == Self::seat(color) => Self::seat(!color),
            Some(color) => Self::person(!color),
            None => self,
        }
    }

    /// Whether this is an agent's role. An agent's token is for the API: on the page it can only watch.
    pub fn is_agent(self, players: Sides<SeatKind>) -> bool {
        self.color().is_some_and(|color| self == Self::seat(color) && players[color].is_agent())
    }

    pub fn color(self) -> Option<Color> {
        match self {
            Self::White | Self::WhitePerson => Some(Color::White),
            Self::Black | Self::BlackPerson => Some(Color::Black),
            Self::Owner => None,
        }
    }

    /// The roles that a private game hands out. No one speaks for a machine, or owns a game of a match.
    pub fn of_game(setup: &Setup) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&role| {
            let Some(color) = role.color() else { return setup.pairing.is_none() };
            let kind = setup.seats[color].kind();
            !kind.is_machine() && (role == Self::seat(color) || role == Self::mover(color, kind))
        })
    }
}
