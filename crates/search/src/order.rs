//! Trying the likeliest moves first.

use shakmaty::{ByColor, Chess, Color, Move, Position};

use crate::{
    exchange::{booty, exchange, worth},
    score::MAX_PLY,
};

const SOUND_CAPTURE: i32 = 1 << 24;
const KILLER: i32 = 1 << 20;
const LOSING_CAPTURE: i32 = -(1 << 24);
const HISTORY_CEILING: i32 = 1 << 14;

fn path(played: Move) -> usize {
    played.from().map_or(0, usize::from) << 6 | usize::from(played.to())
}

pub fn is_quiet(played: Move) -> bool {
    !played.is_capture() && !played.is_promotion()
}

pub fn loses_material(position: &Chess, played: Move) -> bool {
    booty(played) < worth(played.promotion().unwrap_or(played.role())) && exchange(position, played) < 0
}

/// What the search has learnt about quiet moves.
pub struct Experience {
    killers: [[Option<usize>; 2]; MAX_PLY],
    history: ByColor<Vec<i32>>,
}

impl Experience {
    pub fn new() -> Self {
        Self { killers: [[None; 2]; MAX_PLY], history: ByColor::new_with(|_| vec![0; 64 * 64]) }
    }

    pub fn priority(&self, position: &Chess, played: Move, ply: usize) -> i32 {
        if !is_quiet(played) {
            victim_first(played)
                + if loses_material(position, played) { LOSING_CAPTURE } else { SOUND_CAPTURE }
        } else if let Some(age) = self.killers[ply].iter().position(|&killer| killer == Some(path(played))) {
            KILLER - age as i32
        } else {
            self.history[position.turn()][path(played)]
        }
    }

    /// Notes that `refutation` caused a cutoff after the moves in `tried` had failed to.
    pub fn learn(
        &mut self,
        side: Color,
        refutation: Move,
        tried: impl Iterator<Item = Move>,
        depth: i32,
        ply: usize,
    ) {
        let killers = &mut self.killers[ply];
        let key = Some(path(refutation));
        if killers[0] != key {
            *killers = [key, killers[0]];
        }

        let bonus = (16 * depth * depth).min(HISTORY_CEILING / 8);
        for (played, bonus) in tried.map(|failed| (failed, -bonus)).chain([(refutation, bonus)]) {
            // The nearer the ceiling, the smaller the step, so old results fade.
            let credit = &mut self.history[side][path(played)];
            *credit += bonus - *credit * bonus.abs() / HISTORY_CEILING;
        }
    }
}

/// A capture's priority: the most valuable victim first, and then the least valuable attacker.
pub fn victim_first(played: Move) -> i32 {
    booty(played) - i32::from(played.role())
}

/// The moves of every position on the current line, each position's above its parent's.
#[derive(Default)]
pub struct MoveStack(pub Vec<(i32, Move)>);

impl MoveStack {
    /// Brings the best of the moves from `index` up to `index`. Most nodes need only the first, so none is sorted.
    pub fn select(&mut self, index: usize) -> Option<Move> {
        let rest = &mut self.0[index..];
        let mut best = 0;
        let mut highest = i32::MIN;
        for (offset, &(priority, _)) in rest.iter().enumerate() {
            if priority > highest {
                best = offset;
                highest = priority;
            }
        }
        let chosen = rest.get(best)?.1;
        rest.swap(0, best);
        Some(chosen)
    }

    /// Drops the moves from `index` on that fail `test`.
    pub fn keep(&mut self, index: usize, test: impl Fn(Move) -> bool) {
        self.0.extract_if(index.., |&mut (_, played)| !test(played)).for_each(drop);
    }
}
