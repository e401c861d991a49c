//! Positions whose answer the search can prove, found in games made from a seed.

use jev::play::seeded_rng;
use search::{Rated, mates_by_checks};
use shakmaty::Chess;

use crate::positions::{self, LABEL_DEPTH, has_one_best, is_undecided, loose_game};

pub const OPTIONS: usize = 8;
const BLUNDER_CP: i32 = 300;
const GAME_DEPTH: u8 = 2;
/// A win of material must still stand at this depth.
const PROOF_DEPTH: u8 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Theme {
    MateInOne,
    Material,
    /// The last of the moves is the blunder.
    Blunder,
    Any,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub position: Chess,
    /// The [`OPTIONS`] moves that the judge is offered, best first.
    pub moves: Vec<Rated>,
}

impl Case {
    /// Whether the best move takes nothing and promotes nothing, so that greed does not find it.
    pub fn is_quiet(&self) -> bool {
        self.moves.first().is_some_and(|best| !best.played.is_capture() && !best.played.is_promotion())
    }
}

/// Finds `count` cases of a theme. Each comes from a game of its own, and every other one is quiet.
pub fn generate(theme: Theme, count: usize, seed: u64) -> Vec<Case> {
    let mut rng = seeded_rng(&format!("cases {theme:?} {seed}"));
    let find = |number: usize| loop {
        let mut cases = loose_game(GAME_DEPTH, &mut rng).filter_map(|position| label(theme, &position));
        if let Some(case) = cases.find(|case| case.is_quiet() == number.is_multiple_of(2)) {
            return case;
        }
    };
    (0..count).map(find).collect()
}

fn label(theme: Theme, position: &Chess) -> Option<Case> {
    let ranked = |top, depth| positions::ranked(position, top, depth);
    let mates_at_once = |rated: &Rated| rated.score.mate() == Some(1);
    // Most positions are ruled out by a search that costs far less than ranking every move.
    let is_promising = match theme {
        Theme::MateInOne => mates_by_checks(position, 1),
        _ if !is_undecided(position) => false,
        Theme::Material => has_one_best(&ranked(2, LABEL_DEPTH)),
        Theme::Blunder | Theme::Any => true,
    };
    if !is_promising {
        return None;
    }

    let mut moves = ranked(usize::MAX, LABEL_DEPTH);
    let best = *moves.first()?;
    let worst = *moves.last()?;
    let is_plain = |rated: Rated| rated.score.mate().is_none();
    let fits = match theme {
        Theme::MateInOne => {
            moves.retain(|rated| *rated == best || !mates_at_once(rated));
            true
        }
        Theme::Material => {
            let proof = ranked(2, PROOF_DEPTH);
            let is_proved = has_one_best(&proof) && proof.first()?.played == best.played;
            is_plain(best)
                && is_plain(*moves.get(1)?)
                && has_one_best(&moves)
                && is_proved
                && best.score.centipawns() > 0
        }
        Theme::Blunder => {
            *moves.get_mut(OPTIONS - 1)? = worst;
            is_plain(best)
                && is_plain(worst)
                && best.score.centipawns() - worst.score.centipawns() >= BLUNDER_CP
        }
        Theme::Any => is_plain(best),
    };
    if !fits {
        return None;
    }
    Some(Case { position: position.clone(), moves: moves.get(..OPTIONS)?.to_vec() })
}
