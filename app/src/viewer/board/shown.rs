//! The position on the board, which may be behind the game or one move ahead of it.

use game::{Variant, notation::endpoints, read_fen_as};
use shakmaty::{ByColor, ByRole, Chess, Move, Position, Square, uci::UciMove};
use wire::Scene;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shown {
    pub position: Chess,
    pub played: Option<Move>,
    pub last_move: Option<(Square, Square)>,
    /// What each side has taken on the way here.
    pub captures: ByColor<ByRole<u8>>,
}

impl Shown {
    /// The position after the first `plies` of the log, and then the move `more`.
    pub fn of(scene: &Scene, plies: usize, more: Option<UciMove>) -> Self {
        let mut shown = Self { position: scene.start(), ..Self::default() };
        let logged = scene.move_log.iter().take(plies).filter_map(|recorded| recorded.entry.uci.parse().ok());
        for uci in logged.chain(more) {
            if let Ok(played) = uci.to_move(&shown.position) {
                shown.play(played);
            }
        }
        shown
    }

    /// The position of a FEN. It is only to look at, so it is read by Chess960's rules, which allow the most.
    pub fn at(fen: &str, last_uci: Option<&str>) -> Self {
        let position = read_fen_as(fen, Variant::Chess960).unwrap_or_default();
        Self { position, last_move: last_uci.and_then(Self::squares_of), ..Self::default() }
    }

    pub fn squares_of(uci: &str) -> Option<(Square, Square)> {
        let uci: UciMove = uci.parse().ok()?;
        uci.from().zip(uci.to())
    }

    pub(super) fn play(&mut self, played: Move) {
        if let Some(taken) = played.capture() {
            self.captures[self.position.turn()][taken] += 1;
        }
        self.position.play_unchecked(played);
        self.played = Some(played);
        self.last_move = Some(endpoints(played));
    }

    /// The square of the king that is in check, if one is.
    pub fn check(&self) -> Option<Square> {
        self.position.board().king_of(self.position.turn()).filter(|_| self.position.is_check())
    }
}
