//! What is fixed when a game begins.

use std::time::Duration;

use shakmaty::{ByColor, Chess, Move};

use super::{Hint, Limit, Pairing, PerHint, Seat, Solution, Timing, Variant, write_fen};

#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub seats: ByColor<Seat>,
    pub start: Chess,
    /// Legal moves from `start` that open the log without having been played here.
    pub opening: Vec<Move>,
    pub hint_limits: PerHint<Limit>,
    pub timing: Timing,
    /// The pause before each move when both seats are machines.
    pub pace: Duration,
    pub seed: Option<u64>,
    /// The game is drawn when its log has this length.
    pub max_plies: usize,
    pub private: bool,
    /// The match that the game belongs to, whose referee then moves for its machines.
    pub pairing: Option<Pairing>,
    /// In a puzzle, what must follow the opening.
    pub solution: Option<Solution>,
}

impl Setup {
    pub const DEFAULT_PACE: Duration = Duration::from_secs(1);
    pub const DEFAULT_MAX_PLIES: usize = 2000;
    /// An upper bound on a game's length: more plies than the fifty-move rule lets any game last.
    pub const MOST_PLIES: usize = 20_000;

    /// An open, untimed game from the usual position.
    pub fn new(seats: ByColor<Seat>) -> Self {
        Self {
            seats,
            start: Chess::default(),
            opening: Vec::new(),
            hint_limits: PerHint::new_with(Hint::default_limit),
            timing: Timing::default(),
            pace: Self::DEFAULT_PACE,
            seed: None,
            max_plies: Self::DEFAULT_MAX_PLIES,
            private: false,
            pairing: None,
            solution: None,
        }
    }

    /// The FEN of the starting position, unless it is the usual one of standard chess.
    pub fn unusual_start(&self) -> Option<String> {
        let fen = write_fen(&self.start);
        let is_usual = Variant::of(&self.start).is_standard() && fen == write_fen(&Chess::default());
        if is_usual { None } else { Some(fen) }
    }

    /// Whether the game has ended before anyone can move, as one does that is taken up from a mate.
    pub fn is_over_at_once(&self) -> bool {
        crate::Game::new(self.clone(), crate::Moment(0)).is_over()
    }
}
