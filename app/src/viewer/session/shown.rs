//! The position on the board, which may be behind the game or one move ahead of it.

use shakmaty::{Chess, Move, Position, Square, uci::UciMove};

use crate::{
    game::{notation::endpoints, read_fen},
    wire::Scene,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shown {
    pub position: Chess,
    pub last_move: Option<(Square, Square)>,
}

impl Shown {
    pub(super) fn of(
        scene: &Scene,
        preview: Option<usize>,
        ahead: Option<Move>,
        tried: Option<UciMove>,
    ) -> Self {
        let Some(plies) = preview else {
            let progress = &scene.head.progress;
            let mut shown =
                Self::at(&progress.fen, progress.last_move.as_ref().map(|entry| entry.uci.as_str()));
            ahead.into_iter().for_each(|played| shown.play(played));
            return shown;
        };
        let mut shown = Self { position: scene.start(), last_move: None };
        let logged = scene.move_log.iter().take(plies).filter_map(|recorded| recorded.entry.uci.parse().ok());
        for uci in logged.chain(tried) {
            uci.to_move(&shown.position).into_iter().for_each(|played| shown.play(played));
        }
        shown
    }

    pub fn at(fen: &str, last_uci: Option<&str>) -> Self {
        Self { position: read_fen(fen).unwrap_or_default(), last_move: last_uci.and_then(Self::squares_of) }
    }

    pub fn squares_of(uci: &str) -> Option<(Square, Square)> {
        let uci: UciMove = uci.parse().ok()?;
        uci.from().zip(uci.to())
    }

    fn play(&mut self, played: Move) {
        if self.position.is_legal(played) {
            self.position.play_unchecked(played);
            self.last_move = Some(endpoints(played));
        }
    }

    /// The king that is in check.
    pub fn check(&self) -> Option<Square> {
        self.position.board().king_of(self.position.turn()).filter(|_| self.position.is_check())
    }
}
