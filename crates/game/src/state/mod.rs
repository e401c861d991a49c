//! A game as it stands.

mod apply;

use std::sync::Arc;

use imbl::{OrdMap, Vector};
use shakmaty::{ByColor, Chess, Color, Move, Position};

use super::{
    Asked, BadMove, Budget, Clock, Dialogue, DrawVerdict, Ending, Exchange, Finished, ForfeitReason, Hint,
    Incident, Log, ModelUse, Moment, MoveReport, Offer, PerHint, Ply, Proposal, Score, Seat, SeatKind, Setup,
    SpentTry, Status, Variant, log::Circumstances,
};

/// The whole state of one game. Cloning costs the same however long the game is.
#[derive(Debug, Clone, PartialEq)]
pub struct Game {
    setup: Arc<Setup>,
    created: Moment,
    seats: ByColor<Seat>,
    log: Log,
    /// How much of the log is still the opening that the setup gave.
    given_plies: usize,
    position_changes: u64,
    undos: u32,
    clock: Option<Clock>,
    hints_used: ByColor<PerHint<u32>>,
    /// The side to move has had its hint, or was let off.
    hinted: bool,
    proposal: Option<Proposal>,
    undo_request: Option<Color>,
    draw_offer: Option<Color>,
    /// For each side, the offer of its own that the other side has declined.
    declined: ByColor<Option<Offer>>,
    pub(super) offered_since_moving: ByColor<bool>,
    /// A machine's grounds for its answer to the last offer, until the side that offered moves.
    draw_verdict: Option<(Color, DrawVerdict)>,
    model_use: ByColor<ModelUse>,
    asked: Vector<Arc<Asked>>,
    /// The answer of the model on move, until it has become a move or has spent a try.
    unused_answer: Option<Arc<Asked>>,
    pace: Pace,
    evals: OrdMap<usize, Score>,
    pub(super) eval_reads: Vector<usize>,
    /// Every try that either side has lost in this game, in order.
    spent_tries: Vector<SpentTry>,
    pub(super) tries_spent: u32,
    forfeit_reasons: Vec<ForfeitReason>,
    pub(super) incident: Option<Arc<Incident>>,
    ending: Option<Ending>,
    is_adjourned: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pace {
    Running,
    Stepping,
    Paused,
}

impl Game {
    /// Starts a game after the setup's opening. A game whose opening leaves nothing to play for is over from the start.
    pub fn new(setup: Setup, created: Moment) -> Self {
        let mut log = Log::new(setup.start.clone());
        for &played in &setup.opening {
            let seat = &setup.seats[log.position().turn()];
            log.push(played, seat, Circumstances { at: created, ..Circumstances::default() });
        }

        let mut game = Self {
            created,
            seats: setup.seats.clone(),
            given_plies: log.len(),
            log,
            position_changes: 0,
            undos: 0,
            clock: Clock::new(setup.timing),
            hints_used: ByColor::default(),
            hinted: false,
            proposal: None,
            undo_request: None,
            draw_offer: None,
            declined: ByColor::default(),
            offered_since_moving: ByColor::default(),
            draw_verdict: None,
            model_use: ByColor::default(),
            asked: Vector::new(),
            unused_answer: None,
            pace: Pace::Running,
            evals: OrdMap::new(),
            eval_reads: Vector::new(),
            spent_tries: Vector::new(),
            tries_spent: 0,
            forfeit_reasons: Vec::new(),
            incident: None,
            ending: None,
            is_adjourned: false,
            setup: Arc::new(setup),
        };
        game.ending = game.verdict();
        game
    }

    pub(super) fn verdict(&self) -> Option<Ending> {
        if let Some(solution) = &self.setup.solution {
            return solution.verdict(&self.log, self.given_plies);
        }
        let too_long = self.log.len() >= self.setup.max_plies;
        self.log.verdict().or(too_long.then_some(Ending::level(Status::Adjudicated)))
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn variant(&self) -> Variant {
        Variant::of(self.position())
    }

    pub fn created(&self) -> Moment {
        self.created
    }

    pub fn seats(&self) -> &ByColor<Seat> {
        &self.seats
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn position(&self) -> &Chess {
        self.log.position()
    }

    pub fn turn(&self) -> Color {
        self.position().turn()
    }

    /// A count that grows with every move and every undo, so equal counts mean the very same turn.
    pub fn position_changes(&self) -> u64 {
        self.position_changes
    }

    /// How often moves have been taken back.
    pub fn undos(&self) -> u32 {
        self.undos
    }

    /// The length of the log, less the moves that the setup gave.
    pub fn plies_played(&self) -> usize {
        self.log.len() - self.given_plies
    }

    pub fn clock(&self) -> Option<&Clock> {
        self.clock.as_ref()
    }

    /// The moves left in the period that `color` is in, if its time control has periods.
    pub fn moves_to_go(&self, color: Color) -> Option<u32> {
        let control = self.setup.timing.controls[color]?;
        let moves_played = (self.plies_played() + usize::from(color != self.turn())) / 2;
        control.moves_to_go(moves_played)
    }

    pub fn budget(&self, color: Color, hint: Hint) -> Budget {
        Budget { limit: self.setup.hint_limits[hint], used: self.hints_used[color][hint] }
    }

    /// Whether a trainee is on move, and has yet to ask for a hint that it could have.
    pub fn owes_hint(&self) -> bool {
        let could_ask = Hint::ALL.iter().any(|&hint| !self.budget(self.turn(), hint).is_spent());
        self.seats[self.turn()].kind() == SeatKind::ApiTrainee && could_ask && !self.hinted && !self.is_over()
    }

    /// The pending suggestion of the side to move.
    pub fn proposal(&self) -> Option<&Proposal> {
        self.proposal.as_ref()
    }

    pub fn undo_request(&self) -> Option<Color> {
        self.undo_request
    }

    pub fn draw_offer(&self) -> Option<Color> {
        self.draw_offer
    }

    /// What the other side has refused `asker` since it last moved.
    pub fn declined(&self, asker: Color) -> Option<Offer> {
        self.declined[asker]
    }

    /// Whether the analysis and the legal moves are shown.
    pub fn shows_aids(&self) -> bool {
        self.setup.pairing.as_ref().is_none_or(|pairing| pairing.aids) || self.finished().is_some()
    }

    /// Whether machines' opinions of the position are shown. A private game shows none until it is over.
    pub fn shows_opinions(&self) -> bool {
        !self.setup.private || self.finished().is_some()
    }

    pub fn report<'a>(&self, ply: &'a Ply) -> Option<&'a MoveReport> {
        ply.report.as_ref().filter(|_| self.shows_opinions())
    }

    /// A machine's grounds for its answer to the last draw offer, with the side that it answered for.
    pub fn draw_verdict(&self) -> Option<&(Color, DrawVerdict)> {
        self.draw_verdict.as_ref().filter(|_| self.shows_opinions())
    }

    pub fn model_use(&self) -> ByColor<ModelUse> {
        self.model_use
    }

    /// Every request to a seat's model, in the order of the answers.
    pub fn asked(&self) -> impl DoubleEndedIterator<Item = &Asked> {
        self.asked.iter().map(Arc::as_ref)
    }

    /// The requests of the last turn in which move `ply` was asked for.
    pub fn tries_for(&self, ply: usize) -> impl Iterator<Item = &Asked> {
        let turn =
            self.asked().filter(|asked| asked.exchange.ply == ply).map(|asked| asked.exchange.turn).max();
        self.asked().filter(move |asked| Some(asked.exchange.turn) == turn)
    }

    /// What the model on move knows of its own refused answers in this turn.
    pub fn own_refusals(&self) -> impl Iterator<Item = (&Exchange, &Dialogue)> {
        let is_refusal =
            |asked: &&Asked| asked.exchange.turn == self.position_changes && asked.exchange.refused.is_some();
        self.asked().filter(is_refusal).map(|asked| (&asked.exchange, &*asked.dialogue))
    }

    /// An answer that was paid for and never acted on, as after a crash, with the move that it gives.
    pub fn unused_answer(&self) -> Option<(&Exchange, Result<Move, BadMove>)> {
        let Asked { exchange, dialogue, .. } = self.unused_answer.as_deref()?;
        let reading = match exchange.refused {
            Some(bad_move) => Err(bad_move),
            None => Ok(self.seats[self.turn()].read_reply(&self.log, &dialogue.reply).ok()?),
        };
        Some((exchange, reading))
    }

    pub fn is_paused(&self) -> bool {
        self.pace != Pace::Running
    }

    pub fn is_between_machines(&self) -> bool {
        self.seats.iter().all(|seat| seat.kind().is_machine())
    }

    /// The machine that should be thinking now.
    pub fn machine_to_move(&self) -> Option<&Seat> {
        let seat = &self.seats[self.turn()];
        (seat.kind().is_machine() && !self.is_over() && self.pace != Pace::Paused).then_some(seat)
    }

    /// Whether `color` has something to do or to learn: its turn has come, or the end.
    pub fn calls_on(&self, color: Color) -> bool {
        self.is_over() || (self.turn() == color && self.proposal.is_none())
    }

    /// Whether the game will change even if no one asks it to.
    pub fn runs_by_itself(&self) -> bool {
        self.machine_to_move().is_some() || self.clock().is_some_and(Clock::is_running)
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        if self.is_over() { Vec::new() } else { self.position().legal_moves().to_vec() }
    }

    /// The eval bar's reading after this many plies. A mate or a dead draw on the board needs no engine.
    pub fn eval_after(&self, plies: usize) -> Option<Score> {
        let on_board = if self.is_over() && plies == self.log.len() { self.log.verdict() } else { None };
        match on_board.map(|ending| ending.winner) {
            Some(Some(winner)) => Some(Score::Mate { winner, moves: 0 }),
            Some(None) => Some(Score::Centipawns(0)),
            None => self.evals.get(&plies).copied(),
        }
    }

    /// The eval bar's reading of the latest position that has one.
    pub fn latest_eval(&self) -> Option<Score> {
        self.evals.get_max().map(|&(_, score)| score)
    }

    pub fn spent_tries(&self, color: Color) -> impl Iterator<Item = SpentTry> {
        self.spent_tries.iter().copied().filter(move |spent| spent.color == color)
    }

    /// Whether the side to move has spent a try on this turn.
    pub fn has_spent_a_try(&self) -> bool {
        self.tries_spent > 0
    }

    /// The tries that the side to move has left in this turn. Only a match counts them.
    pub fn tries_left(&self) -> Option<u32> {
        Some(self.setup.pairing.as_ref()?.tries.saturating_sub(self.tries_spent))
    }

    /// Why the loser forfeited.
    pub fn forfeit_reasons(&self) -> &[ForfeitReason] {
        &self.forfeit_reasons
    }

    pub fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    pub fn status(&self) -> Status {
        self.ending.map_or(Status::InProgress, |ending| ending.status)
    }

    pub fn winner(&self) -> Option<Color> {
        self.ending?.winner
    }

    /// The game as a [`Finished`], which unlocks its secrets. An adjourned game is over for now, but not finished.
    pub fn finished(&self) -> Option<Finished<'_>> {
        if self.is_adjourned {
            return None;
        }
        self.ending.map(|ending| Finished { game: self, ending })
    }
}
