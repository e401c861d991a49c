//! Positions whose answer the search can prove, found in games made from a seed.

use jev::play::seeded_rng;
use rand::Rng;
use search::{Rated, Request};
use shakmaty::{Chess, Position};

use crate::openings::plausible_move;

pub const OPTIONS: usize = 8;
const LABEL_DEPTH: u8 = 3;
const WINNING_LEAD_CP: i32 = 200;
const BLUNDER_CP: i32 = 300;
/// A win of material must still stand at this depth.
const PROOF_DEPTH: u8 = 6;
/// With a larger lead, one move is much like another.
const UNDECIDED_CP: i32 = 300;
/// Play this loose leaves pieces and kings open.
const SLACK_CP: i32 = 150;
const PLIES: std::ops::Range<usize> = 12..120;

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
    /// [`OPTIONS`] of them, best first.
    pub moves: Vec<Rated>,
}

impl Case {
    /// The best move takes nothing and promotes nothing, so greed does not find it.
    pub fn is_quiet(&self) -> bool {
        self.moves.first().is_some_and(|best| !best.played.is_capture() && !best.played.is_promotion())
    }
}

/// Each comes from a game of its own, and every other one is quiet.
pub fn generate(theme: Theme, count: usize, seed: u64) -> Vec<Case> {
    let mut rng = seeded_rng(&format!("cases {theme:?} {seed}"));
    let find = |number: usize| loop {
        if let Some(case) = first_in_a_game(theme, number.is_multiple_of(2), &mut rng) {
            return case;
        }
    };
    (0..count).map(find).collect()
}

fn first_in_a_game(theme: Theme, quiet: bool, rng: &mut impl Rng) -> Option<Case> {
    let (mut position, from) = (Chess::default(), rng.random_range(PLIES.start..PLIES.end / 2));
    for ply in 0..PLIES.end {
        let case = (ply >= from).then(|| label(theme, &position)).flatten();
        if let Some(case) = case.filter(|case| case.is_quiet() == quiet) {
            return Some(case);
        }
        position.play_unchecked(plausible_move(&position, &[], SLACK_CP, rng)?);
    }
    None
}

fn label(theme: Theme, position: &Chess) -> Option<Case> {
    let ranked = |top, depth| Request { top, depth, ..Request::new(position, &[]) }.run(&|| false).best;
    let mates_at_once = |rated: &Rated| rated.score.mate() == Some(1);
    let leads = |moves: &[Rated]| matches!(moves, [best, second, ..] if best.score.centipawns() - second.score.centipawns() >= WINNING_LEAD_CP);
    // Most positions are ruled out by a search that costs far less than ranking every move.
    let is_promising = match theme {
        Theme::MateInOne => ranked(1, 1).first().is_some_and(mates_at_once),
        _ if search::glance(position).centipawns().abs() > UNDECIDED_CP => false,
        Theme::Material => leads(&ranked(2, LABEL_DEPTH)),
        Theme::Blunder | Theme::Any => true,
    };
    let mut moves = is_promising.then(|| ranked(usize::MAX, LABEL_DEPTH))?;
    let (best, worst) = (*moves.first()?, *moves.last()?);
    let is_plain = |rated: Rated| rated.score.mate().is_none();
    let fits = match theme {
        Theme::MateInOne => {
            moves.retain(|rated| *rated == best || !mates_at_once(rated));
            true
        }
        Theme::Material => {
            let proof = ranked(2, PROOF_DEPTH);
            let is_proved = leads(&proof) && proof.first()?.played == best.played;
            is_plain(best)
                && is_plain(*moves.get(1)?)
                && leads(&moves)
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
    Some(Case { position: position.clone(), moves: moves.get(..OPTIONS).filter(|_| fits)?.to_vec() })
}
