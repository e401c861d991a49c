//! One question to an engine, and its answer.

use std::{num::NonZeroU32, time::Duration};

use shakmaty::{ByColor, CastlingMode, Chess, Color, EnPassantMode, Move, Position, fen::Fen, uci::UciMove};

use crate::{InfoLine, Score};

/// The most plies to send in one command. GNU Chess aborts on 4 KB of input, and other engines' buffers are not much
/// larger.
const MOST_PLIES_SENT: usize = 750;
/// The highest move number to send. A huge one overflows an engine's int.
const LAST_MOVE_NUMBER: NonZeroU32 = NonZeroU32::new(10_000).unwrap();

#[derive(Debug, Clone)]
pub struct Job {
    pub start: Chess,
    /// Legal moves from `start`, leading to a position in which there is a move to find.
    pub moves: Vec<Move>,
    pub depth: Option<u8>,
    /// The most nodes to search. GNU Chess ignores this limit.
    pub nodes: Option<u64>,
    pub time: Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Time {
    /// The most that this move may take.
    Move(Duration),
    /// The engine shares out its own time.
    Clocks {
        left: ByColor<Duration>,
        increment: ByColor<Duration>,
        moves_to_go: Option<u32>,
        margin: Duration,
    },
    /// The engine is told of no limit, so its move does not depend on the machine's load.
    Untold { patience: Duration },
}

impl Time {
    /// The longest that the engine may take before it is late.
    pub(crate) fn longest(self) -> Duration {
        match self {
            Self::Move(time) | Self::Untold { patience: time } => time,
            Self::Clocks { left, margin, .. } => left.white.max(left.black) + margin,
        }
    }

    /// A time per move that the engine is told: `time`, or its own limit if that is shorter.
    pub fn at_most(self, time: Duration) -> Self {
        Self::Move(self.longest().min(time))
    }

    fn arguments(self) -> String {
        // To Stockfish a limit of zero means no limit.
        let millis = |time: Duration| time.as_millis().max(1);
        match self {
            Self::Move(time) => format!(" movetime {}", millis(time)),
            Self::Clocks { left, increment, moves_to_go, .. } => {
                let ByColor { white, black } = left.map(millis);
                let gain = increment.map(|gain| gain.as_millis());
                let period = moves_to_go.map(|moves| format!(" movestogo {moves}")).unwrap_or_default();
                format!(" wtime {white} btime {black} winc {} binc {}{period}", gain.white, gain.black)
            }
            Self::Untold { .. } => String::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SearchResult {
    pub best: Move,
    /// The principal variation that came with the score. Its moves have not been checked.
    pub line: Vec<UciMove>,
    pub score: Option<Score>,
    pub depth: Option<u8>,
}

impl SearchResult {
    pub(crate) fn new(best: Move, leading: Option<InfoLine>) -> Self {
        match leading {
            Some(InfoLine { moves, score, depth, .. }) => {
                Self { best, line: moves, score: Some(score), depth }
            }
            None => Self { best, line: Vec::new(), score: None, depth: None },
        }
    }
}

impl Job {
    /// The position to search.
    pub fn position(&self) -> Chess {
        self.position_after(self.moves.len())
    }

    fn position_after(&self, plies: usize) -> Chess {
        let mut position = self.start.clone();
        for &played in &self.moves[..plies] {
            position.play_unchecked(played);
        }
        position
    }

    /// The `position` and `go` commands. A game that is too long to send is cut after its last capture or pawn move,
    /// which hides no repetition.
    pub(crate) fn commands(&self) -> String {
        let skipped = if self.moves.len() > MOST_PLIES_SENT {
            self.moves.iter().rposition(|played| played.is_zeroing()).map_or(0, |index| index + 1)
        } else {
            0
        };
        let mut setup = self.position_after(skipped).to_setup(EnPassantMode::Legal);
        setup.fullmoves = setup.fullmoves.min(LAST_MOVE_NUMBER);
        let fen = Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore());

        let mode = self.start.castles().mode();
        let mut lines = match mode {
            CastlingMode::Standard if fen == Fen::default() => "position startpos moves".into(),
            CastlingMode::Standard => format!("position fen {fen} moves"),
            CastlingMode::Chess960 => format!("position fen {} moves", shredder(&fen)),
        };
        for &played in &self.moves[skipped..] {
            lines.push(' ');
            played.to_uci(mode).append_to_string(&mut lines);
        }

        let depth = self.depth.map(|depth| format!(" depth {}", depth.max(1))).unwrap_or_default();
        let nodes = self.nodes.map(|nodes| format!(" nodes {}", nodes.max(1))).unwrap_or_default();
        lines + &format!("\ngo{depth}{nodes}{}\n", self.time.arguments())
    }
}

/// Writes a Shredder-FEN, which names the files of the castling rooks. Every engine that plays Chess960 reads it.
fn shredder(fen: &Fen) -> String {
    let letters = |color: Color| {
        let rooks = (fen.as_setup().castling_rights & color.backrank()).into_iter().rev();
        rooks.map(move |rook| color.fold_wb(rook.file().upper_char(), rook.file().char()))
    };
    let text = fen.to_string();
    let rights: String = letters(Color::White).chain(letters(Color::Black)).collect();
    let fields = text
        .split(' ')
        .enumerate()
        .map(|(place, field)| if place == 2 && !rights.is_empty() { &rights } else { field });
    fields.collect::<Vec<_>>().join(" ")
}
