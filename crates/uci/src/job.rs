//! One question to an engine, and its answer.

use std::{num::NonZeroU32, time::Duration};

use shakmaty::{Chess, EnPassantMode, Move, Position, fen::Fen, uci::UciMove};

#[derive(Debug, Clone)]
pub struct Job {
    /// An engine sees repetitions only through `moves`, so this should follow the last capture or pawn move.
    /// It must not lie much further back: GNU Chess aborts on 4 KB of input.
    pub start: Chess,
    /// Legal moves from `start`, leading to a position in which there is a move to find.
    pub moves: Vec<Move>,
    pub options: Vec<(&'static str, u32)>,
    pub depth: Option<u8>,
    pub time: Duration,
    /// Jobs with the same session may share the engine's hash table.
    pub session: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Answer {
    pub best: Move,
    pub score: Option<Score>,
}

/// For the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Score {
    Centipawns(i32),
    /// In moves; negative when being mated.
    Mate(i32),
}

impl Job {
    pub(crate) fn position(&self) -> Chess {
        let mut position = self.start.clone();
        self.moves.iter().for_each(|&played| position.play_unchecked(played));
        position
    }

    pub(crate) fn option_commands(&self) -> String {
        self.options.iter().map(|(name, value)| format!("setoption name {name} value {value}\n")).collect()
    }

    pub(crate) fn search_commands(&self) -> String {
        let mut setup = self.start.to_setup(EnPassantMode::Legal);
        // The move number means nothing to the search, and a huge one overflows an engine's int.
        setup.fullmoves = NonZeroU32::MIN;
        let fen = Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore());
        let moves: String =
            self.moves.iter().map(|&played| format!(" {}", UciMove::from_standard(played))).collect();
        // To Stockfish a limit of zero means no limit.
        let depth = self.depth.map(|depth| format!(" depth {}", depth.max(1))).unwrap_or_default();
        format!("position fen {fen} moves{moves}\ngo{depth} movetime {}\n", self.time.as_millis().max(1))
    }
}
