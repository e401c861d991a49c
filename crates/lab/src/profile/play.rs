//! What the reviews say of one side's moves.

use std::collections::{BTreeMap, BTreeSet};

use game::{Ply, notation::read_move};
use lab_wire::{EngineMatch, GamePhase, Overrides, Play, Share};
use shakmaty::{Chess, Color, Position};
use stats::Moments;
use wire::{Comparison, ReviewedPly, Verdict};

use super::record::Examined;
use crate::tenths;

const OPENING_MOVES: u32 = 12;
/// As on lichess, the endgame has no more pieces than this, kings and pawns aside.
const ENDGAME_PIECES: usize = 6;
/// The winning chances of a lead of five pawns.
const WON: f64 = 86.3;
/// A game is still open while neither side's winning chances are below this, which is a deficit of four pawns.
const OPEN: f64 = 18.6;
/// An agent stands out if the lower ends of both its intervals are above these. They are a rule of thumb.
const MANY_MATCHES: f64 = 0.3;
const MANY_MISTAKES: f64 = 0.25;

/// One side's moves in one reviewed game.
pub struct ReviewedSide<'a> {
    pub game: &'a Examined,
    pub moves: Vec<JudgedMove<'a>>,
    has_won: bool,
}

pub struct JudgedMove<'a> {
    pub ply: &'a Ply,
    pub review: &'a ReviewedPly,
    /// The position before the move.
    pub position: Chess,
    /// The mover's winning chances before the move and after it, out of 100.
    pub chances: (f64, f64),
}

impl JudgedMove<'_> {
    pub fn is_mistake(&self) -> bool {
        self.review.verdict >= Verdict::Mistake
    }

    pub fn chances_lost(&self) -> f64 {
        self.chances.0 - self.chances.1
    }

    pub fn phase(&self) -> GamePhase {
        let board = self.position.board();
        if (board.occupied() & !board.pawns() & !board.kings()).count() <= ENDGAME_PIECES {
            GamePhase::Endgame
        } else if self.position.fullmoves().get() <= OPENING_MOVES {
            GamePhase::Opening
        } else {
            GamePhase::Middlegame
        }
    }

    /// Whether the best move is quiet and the game still open. Anyone finds a recapture or the way out of a check, so
    /// only a quiet best move tells players apart.
    fn asks_for_a_quiet_move(&self) -> bool {
        let is_quiet = read_move(&self.position, &self.review.best).is_ok_and(|best| !best.is_capture());
        is_quiet && !self.position.is_check() && (OPEN..100.0 - OPEN).contains(&self.chances.0)
    }
}

impl<'a> ReviewedSide<'a> {
    /// The moves of `color` after the opening, or `None` until the game has been reviewed.
    pub fn of(game: &'a Examined, color: Color) -> Option<Self> {
        let review = game.review.as_ref()?;
        let log = game.subject.game.log();
        let own_chances = |white_chances: f64| color.fold_wb(white_chances, 100.0 - white_chances);
        let mut position = log.start().clone();
        let mut before = own_chances(review.first_white_chances);
        let mut moves = Vec::new();
        for (ply, reviewed) in log.after(0).zip(&review.plies) {
            let after = own_chances(reviewed.white_chances);
            if ply.color == color && ply.number > review.book_plies {
                moves.push(JudgedMove {
                    ply,
                    review: reviewed,
                    position: position.clone(),
                    chances: (before, after),
                });
            }
            position.play_unchecked(ply.played);
            before = after;
        }
        let score = if color == game.facts.color { game.facts.score } else { game.facts.score.reversed() };
        Some(Self { game, moves, has_won: score.wins > 0 })
    }

    pub fn had_won_position(&self) -> bool {
        self.moves.iter().any(|judged| judged.chances.0.max(judged.chances.1) >= WON)
    }
}

/// The share of the moves that pass `among` which also pass `counts`.
fn share(
    halves: &[ReviewedSide],
    among: impl Fn(&JudgedMove) -> bool,
    counts: impl Fn(&JudgedMove) -> bool,
) -> Share {
    Share::of_games(halves.iter().map(|half| {
        let moves = || half.moves.iter().filter(|judged| among(judged));
        (moves().filter(|judged| counts(judged)).count() as u32, moves().count() as u32)
    }))
}

pub fn play(halves: &[ReviewedSide]) -> Play {
    let kind_of = |judged: &JudgedMove| judged.review.reason.as_ref().map(|reason| reason.kind);
    let is_mistake = |judged: &JudgedMove| judged.is_mistake();
    let mistakes = halves.iter().flat_map(|half| &half.moves).filter(|judged| judged.is_mistake());
    let kinds: BTreeSet<_> = mistakes.filter_map(kind_of).collect();
    let of_kind = |kind| (kind, share(halves, is_mistake, |judged| kind_of(judged) == Some(kind)));
    let reason_shares: BTreeMap<_, _> = kinds.into_iter().map(of_kind).collect();
    let in_phase = |&phase: &GamePhase| (phase, share(halves, |judged| judged.phase() == phase, is_mistake));
    let won_positions = halves.iter().filter(|half| half.had_won_position());
    Play {
        mistakes: share(halves, |_| true, is_mistake),
        reasons: reason_shares.iter().map(|(&kind, share)| (kind, share.count)).collect(),
        reason_shares,
        phases: GamePhase::ALL.iter().map(in_phase).collect(),
        conversion: Share::of_games(won_positions.map(|half| (half.has_won.into(), 1))),
    }
}

pub fn engine_match(halves: &[ReviewedSide]) -> EngineMatch {
    let is_best = |judged: &JudgedMove| judged.review.verdict == Verdict::Best;
    let matches = share(halves, |judged| judged.asks_for_a_quiet_move(), is_best);
    let mistakes_elsewhere = share(
        halves,
        |judged| judged.asks_for_a_quiet_move() && !is_best(judged),
        |judged| judged.is_mistake(),
    );
    // We see how any other machine finds its moves.
    let is_agent = halves.iter().flat_map(|half| &half.moves).any(|judged| judged.ply.by.is_agent());
    let is_imported = halves.iter().any(|half| !half.game.comments.is_empty());
    let stands_out = is_agent
        && !is_imported
        && matches.low > Some(MANY_MATCHES)
        && mistakes_elsewhere.low > Some(MANY_MISTAKES);
    EngineMatch { matches, mistakes_elsewhere, stands_out }
}

pub fn overrides(halves: &[ReviewedSide]) -> Option<Overrides> {
    let moves = halves.iter().flat_map(|half| &half.moves);
    let costs: Vec<_> = moves.filter_map(|judged| Some(judged.review.overridden.as_ref()?.cost_cp)).collect();
    let count = |wanted| costs.iter().filter(|&&cost| Comparison::of(cost) == wanted).count() as u32;
    let moments = Moments::from_iter(costs.iter().map(|&cost| cost.into()));
    let (low, high) = moments.interval().unzip();
    Some(Overrides {
        better: count(Comparison::Better),
        same: count(Comparison::Same),
        worse: count(Comparison::Worse),
        mean_cost_cp: tenths(moments.mean()?),
        mean_cost_low: low.map(tenths),
        mean_cost_high: high.map(tenths),
    })
}
