//! One question to an engine, and its answer.

use std::{num::NonZeroU32, time::Duration};

use shakmaty::{ByColor, Chess, EnPassantMode, Move, Position, fen::Fen, uci::UciMove};

#[derive(Debug, Clone)]
pub struct Job {
    /// An engine sees repetitions only through `moves`, so this should follow the last capture or pawn move.
    /// It must not lie much further back: GNU Chess aborts on 4 KB of input.
    pub start: Chess,
    /// Legal moves from `start`, leading to a position in which there is a move to find.
    pub moves: Vec<Move>,
    /// Names and values, free of line breaks.
    pub options: Vec<(String, String)>,
    pub depth: Option<u8>,
    /// GNU Chess pays no heed to it.
    pub nodes: Option<u64>,
    pub time: Time,
    /// Jobs with the same session share the engine's hash table, and must have the same options.
    pub session: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Time {
    /// The most that this move may take.
    Move(Duration),
    /// The engine shares out its own time.
    Clocks { left: ByColor<Duration>, increment: Duration },
    /// The engine is told of no limit, so its move does not depend on the machine's load.
    Untold { patience: Duration },
}

impl Time {
    /// Beyond this, the engine is late.
    pub(crate) fn longest(self) -> Duration {
        match self {
            Self::Move(time) | Self::Untold { patience: time } => time,
            Self::Clocks { left, .. } => left.white.max(left.black),
        }
    }

    /// Told to the engine, unless it already has a shorter time.
    pub fn at_most(self, time: Duration) -> Self {
        Self::Move(self.longest().min(time))
    }

    fn arguments(self) -> String {
        // To Stockfish a limit of zero means no limit.
        let millis = |time: Duration| time.as_millis().max(1);
        match self {
            Self::Move(time) => format!(" movetime {}", millis(time)),
            Self::Clocks { left, increment } => {
                let (ByColor { white, black }, increment) = (left.map(millis), increment.as_millis());
                format!(" wtime {white} btime {black} winc {increment} binc {increment}")
            }
            Self::Untold { .. } => String::new(),
        }
    }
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
        let depth = self.depth.map(|depth| format!(" depth {}", depth.max(1))).unwrap_or_default();
        let nodes = self.nodes.map(|nodes| format!(" nodes {}", nodes.max(1))).unwrap_or_default();
        format!("position fen {fen} moves{moves}\ngo{depth}{nodes}{}\n", self.time.arguments())
    }
}
