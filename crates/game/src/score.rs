//! An engine's reading of a position.

use std::{cmp::Ordering, fmt};

use shakmaty::{Board, Color};

/// An evaluation, always from White's point of view.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Score {
    Centipawns(i32),
    /// `winner` forces mate in this many moves; 0 when it is on the board.
    Mate {
        winner: Color,
        moves: u32,
    },
}

impl Score {
    pub fn centipawns(self) -> Option<i32> {
        match self {
            Self::Centipawns(centipawns) => Some(centipawns),
            Self::Mate { .. } => None,
        }
    }

    /// Moves to mate, negative when Black gives it.
    pub fn mate(self) -> Option<i64> {
        match self {
            Self::Centipawns(_) => None,
            Self::Mate { winner, moves } => Some(winner.fold_wb(1, -1) * i64::from(moves)),
        }
    }

    pub fn favors(self) -> Option<Color> {
        match self {
            Self::Centipawns(centipawns) => match centipawns.cmp(&0) {
                Ordering::Greater => Some(Color::White),
                Ordering::Less => Some(Color::Black),
                Ordering::Equal => None,
            },
            Self::Mate { winner, .. } => Some(winner),
        }
    }

    /// How far `color` is ahead, with any mate beyond all material.
    pub fn lead(self, color: Color) -> i32 {
        match self {
            Self::Centipawns(centipawns) => centipawns.saturating_mul(color.fold_wb(1, -1)),
            Self::Mate { winner, .. } if winner == color => i32::MAX,
            Self::Mate { .. } => i32::MIN,
        }
    }
}

/// Writes the score as `+0.34`, `#3` or `#-2`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(centipawns) => {
                let sign = if centipawns < 0 { '-' } else { '+' };
                let size = centipawns.unsigned_abs();
                write!(f, "{sign}{}.{:02}", size / 100, size % 100)
            }
            Self::Mate { winner, moves } => write!(f, "#{}{moves}", winner.fold_wb("", "-")),
        }
    }
}

/// The side that has at least a rook's worth more material. If that side only draws, it has spoiled a win.
pub fn far_ahead(board: &Board) -> Option<Color> {
    const ROOK: u32 = 5;
    let worth = |color| -> u32 {
        let pieces = board.iter().filter(|(_, piece)| piece.color == color);
        pieces.filter_map(|(_, piece)| crate::value(piece.role)).map(u32::from).sum()
    };
    Color::ALL.into_iter().find(|&color| worth(color) >= worth(!color) + ROOK)
}
