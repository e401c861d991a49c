//! How each rung of the ladder plays. No rung reads a clock, so none is weaker on a busy machine.

use app::game::{Rung, notation::uci};
use jev::play::dice;
use rand::{Rng, seq::IndexedRandom};
use search::Request;
use shakmaty::{Chess, Move, Position};

#[derive(Debug, Clone, Copy)]
pub enum Recipe {
    /// Our own search finds this share of the moves, and the rest are drawn by lot.
    Lottery {
        sound_percent: u32,
    },
    Stockfish {
        nodes: u64,
    },
}

const DEPTH: u8 = 2;

/// Changing a rung, or the search under it, moves the scale: measure the ladder again.
const RECIPES: [Recipe; Rung::COUNT] = {
    const fn lottery(sound_percent: u32) -> Recipe {
        Recipe::Lottery { sound_percent }
    }
    const fn stockfish(nodes: u64) -> Recipe {
        Recipe::Stockfish { nodes }
    }
    [
        lottery(0),
        lottery(16),
        lottery(29),
        lottery(41),
        lottery(53),
        lottery(65),
        lottery(76),
        lottery(86),
        lottery(94),
        stockfish(100),
        stockfish(250),
        stockfish(500),
        stockfish(950),
        stockfish(1700),
        stockfish(3100),
        stockfish(5600),
        stockfish(10_000),
    ]
};

impl Recipe {
    pub fn of(rung: Rung) -> Self {
        RECIPES[rung.index()]
    }

    pub fn describe(self) -> String {
        match self {
            Self::Lottery { sound_percent: 0 } => "random moves".into(),
            Self::Lottery { sound_percent } => {
                format!("{sound_percent}% searched to depth {DEPTH}, the rest random")
            }
            Self::Stockfish { nodes } => format!("Stockfish at {nodes} nodes"),
        }
    }
}

/// The move after `moves`, which `seed` fixes.
pub fn draw_move(sound_percent: u32, start: &Chess, moves: &[Move], seed: &str) -> Option<Move> {
    let mut dice = dice(seed);
    if dice.random_ratio(sound_percent, 100) {
        return Some(
            Request { depth: DEPTH, ..Request::new(start, moves) }.run(&|| false).best.first()?.played,
        );
    }
    let mut position = start.clone();
    moves.iter().for_each(|&played| position.play_unchecked(played));
    let mut legal = position.legal_moves();
    legal.sort_by_cached_key(|&candidate| uci(candidate));
    legal.choose(&mut dice).copied()
}
