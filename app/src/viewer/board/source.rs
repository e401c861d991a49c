//! All that the board needs of the page that it is on.

use leptos::prelude::*;
use shakmaty::{Chess, Color, Move, Square};

use super::Shown;
use crate::viewer::scope::Scope;

/// The squares that a move or an arrow goes from and to. If both are the same, it is drawn as a ring.
pub type Ends = (Square, Square);

#[derive(Clone, Copy)]
pub struct BoardSource {
    pub shown: Memo<Shown>,
    /// The side at the bottom of the board.
    pub bottom: Memo<Color>,
    pub state: Memo<BoardState>,
    /// The scope of a selection, a premove and the choice of a promotion.
    pub turn: Scope,
    /// The scope of the drawings, which also end when the position changes.
    pub subject: Scope,
    pub on_move: Callback<Move>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct BoardState {
    /// Whose pieces may be picked up.
    pub own_side: Option<Color>,
    /// Whether a move made now is played. Otherwise it is a premove.
    pub can_move: bool,
    pub suggested: Option<Ends>,
    /// The arrows that the page wants drawn, each with its CSS class.
    pub arrows: Vec<(Ends, &'static str)>,
    pub hides_last_arrow: bool,
    /// Whether the server has yet to confirm the last move.
    pub is_sending: bool,
    pub is_past: bool,
}

impl BoardSource {
    /// The position on the board, if a move made in it now would be played.
    pub fn playable(self) -> Option<Chess> {
        self.state.read().can_move.then(|| self.shown.read().position.clone())
    }

    pub fn play(self, played: Move) {
        self.on_move.run(played);
    }
}
