//! All that the board needs of the page that it is on.

use leptos::prelude::*;
use shakmaty::{Chess, Color, Move, Square};

use super::Shown;
use crate::viewer::scope::Scope;

/// A ring if both ends are the same square.
pub type Ends = (Square, Square);

#[derive(Clone, Copy)]
pub struct Source {
    pub shown: Memo<Shown>,
    /// The side at the bottom of the board.
    pub bottom: Memo<Color>,
    pub state: Memo<BoardState>,
    /// A selection, a premove and the choice of a promotion last this long.
    pub turn: Scope,
    /// Drawings last no longer than this, nor than the position.
    pub subject: Scope,
    pub on_move: Callback<Move>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct BoardState {
    /// Whose pieces may be picked up.
    pub own_side: Option<Color>,
    /// Or else a move is a premove.
    pub can_move: bool,
    pub suggested: Option<Ends>,
    /// Each with its class.
    pub arrows: Vec<(Ends, &'static str)>,
    pub hides_last_arrow: bool,
    /// The last move is not confirmed yet.
    pub is_sending: bool,
    pub is_past: bool,
}

impl Source {
    /// The position on the board, if a move made in it now would be played.
    pub fn playable(self) -> Option<Chess> {
        self.state.read().can_move.then(|| self.shown.read().position.clone())
    }

    pub fn play(self, played: Move) {
        self.on_move.run(played);
    }
}
