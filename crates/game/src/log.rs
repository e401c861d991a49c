//! The moves of a game, and the positions that they lead to.

use std::{sync::Arc, time::Duration};

use imbl::Vector;
use shakmaty::{Chess, Color, EnPassantMode, Move, Position, san::SanPlus, uci::UciMove, zobrist::Zobrist64};

use super::{Chat, Ending, Moment, MoveReport, Name, Notes, Proposal, Seat, SeatKind, Status};

/// One move in the log.
#[derive(Debug, Clone, PartialEq)]
pub struct Ply {
    /// The ply's number, counted from 1 whatever the starting position.
    pub number: usize,
    pub color: Color,
    pub played: Move,
    pub san: SanPlus,
    pub uci: UciMove,
    pub by: SeatKind,
    pub name: Option<Name>,
    pub at: Moment,
    pub time_left: Option<Duration>,
    /// How long the mover took, waits that were not its own aside.
    pub thought: Option<Duration>,
    /// The notes are secret but for the chat, so other crates read them through `Finished`.
    pub(super) notes: Notes,
    pub(super) overridden: Option<Box<Proposal>>,
    /// What a centaur's agent said with the accepted suggestion, if its person said something else.
    pub agent_chat: Option<Chat>,
    /// Whether this is the move that a centaur's agent suggested.
    as_suggested: bool,
    /// A machine's report on the move. Other crates read it through `Game::report`, which may withhold it.
    pub(super) report: Option<MoveReport>,
    reached: Zobrist64,
}

impl Ply {
    pub fn chat(&self) -> Option<&Chat> {
        self.notes.chat.as_ref()
    }

    /// What a centaur's agent had suggested for this turn, whether or not it was played.
    pub fn suggestion(&self) -> Option<SanPlus> {
        self.overridden.as_ref().map(|proposal| proposal.san).or(self.as_suggested.then_some(self.san))
    }

    /// Whether a mock stood in for a model in choosing this move.
    pub fn is_mock(&self) -> bool {
        self.report.as_ref().is_some_and(|report| report.mock)
    }
}

/// Everything about a move that the position does not tell.
#[derive(Default)]
pub(super) struct Circumstances {
    pub at: Moment,
    pub time_left: Option<Duration>,
    pub notes: Notes,
    pub thought: Option<Duration>,
    pub report: Option<MoveReport>,
    pub proposal: Option<Proposal>,
}

/// A game's moves and its current position. Cloning costs the same however long the game is.
#[derive(Debug, Clone, PartialEq)]
pub struct Log {
    start: Arc<Chess>,
    plies: Vector<Arc<Ply>>,
    position: Chess,
    /// The position after the last capture or pawn move, and how many plies led to it. No earlier position
    /// can come again.
    anchor: (Arc<Chess>, usize),
}

impl Log {
    pub fn new(position: Chess) -> Self {
        let start = Arc::new(position.clone());
        Self { anchor: (start.clone(), 0), start, plies: Vector::new(), position }
    }

    pub fn start(&self) -> &Chess {
        &self.start
    }

    pub fn position(&self) -> &Chess {
        &self.position
    }

    pub fn len(&self) -> usize {
        self.plies.len()
    }

    pub fn is_empty(&self) -> bool {
        self.plies.is_empty()
    }

    pub fn get(&self, number: usize) -> Option<&Ply> {
        self.plies.get(number.checked_sub(1)?).map(Arc::as_ref)
    }

    pub fn last(&self) -> Option<&Ply> {
        self.get(self.len())
    }

    pub fn last_by(&self, color: Color) -> Option<&Ply> {
        self.after(0).rev().find(|ply| ply.color == color)
    }

    /// The plies that follow the first `skipped`.
    pub fn after(&self, skipped: usize) -> impl DoubleEndedIterator<Item = &Ply> {
        (skipped..self.len()).map(|index| self.plies[index].as_ref())
    }

    /// Who plays, or played, ply `number`.
    pub fn color_of(&self, number: usize) -> Color {
        if number % 2 == 1 { self.start.turn() } else { !self.start.turn() }
    }

    /// How many plies this log still shares with an earlier clone of itself.
    pub fn shared_with(&self, earlier: &Self) -> usize {
        let candidates = 0..self.len().min(earlier.len());
        let last_shared =
            candidates.rev().find(|&index| Arc::ptr_eq(&self.plies[index], &earlier.plies[index]));
        last_shared.map_or(0, |index| index + 1)
    }

    /// The shortest history from which an engine can see every possible repetition.
    pub fn recent(&self) -> (Chess, Vec<Move>) {
        let (position, plies) = &self.anchor;
        (Chess::clone(position), self.after(*plies).map(|ply| ply.played).collect())
    }

    /// What [`Log::recent`] gave when the log was `plies` long.
    pub fn recent_after(&self, plies: usize) -> (Chess, Vec<Move>) {
        let anchor =
            (1..=plies).rev().find(|&number| self.get(number).is_some_and(|ply| ply.played.is_zeroing()));
        let anchor = anchor.unwrap_or(0);
        (self.position_after(anchor), self.after(anchor).take(plies - anchor).map(|ply| ply.played).collect())
    }

    /// What a machine knows of its own earlier moves as `color`, whoever else may see them.
    pub fn own_reports(&self, color: Color) -> impl Iterator<Item = &MoveReport> {
        self.after(0).filter(move |ply| ply.color == color).filter_map(|ply| ply.report.as_ref())
    }

    pub fn position_after(&self, plies: usize) -> Chess {
        let mut position = self.start().clone();
        for ply in self.after(0).take(plies) {
            position.play_unchecked(ply.played);
        }
        position
    }

    /// The ending that the position itself imposes.
    pub fn verdict(&self) -> Option<Ending> {
        let position = &self.position;
        let draw = if position.is_checkmate() {
            return Some(Ending::won(Status::Checkmate, !position.turn()));
        } else if position.is_stalemate() {
            Status::Stalemate
        } else if position.is_insufficient_material() {
            Status::InsufficientMaterial
        } else if position.halfmoves() >= 100 {
            Status::FiftyMoves
        } else if self.occurrences() >= 3 {
            Status::Repetition
        } else {
            return None;
        };
        Some(Ending::level(draw))
    }

    fn occurrences(&self) -> usize {
        let (anchor, plies) = &self.anchor;
        let current = key(&self.position);
        let seen = self.after(*plies).map(|ply| ply.reached).chain([key(anchor)]);
        seen.filter(|&reached| reached == current).count()
    }

    pub(super) fn push(&mut self, played: Move, seat: &Seat, circumstances: Circumstances) {
        let Circumstances { at, time_left, notes, thought, report, mut proposal } = circumstances;
        let accepted = proposal.take_if(|proposal| proposal.suggested == played);
        let agent_chat = accepted.as_ref().and_then(|proposal| proposal.notes.chat.clone());

        let color = self.position.turn();
        let san = SanPlus::from_move_and_play_unchecked(&mut self.position, played);
        self.record(Arc::new(Ply {
            number: self.len() + 1,
            color,
            played,
            san,
            uci: played.to_uci(self.start.castles().mode()),
            by: seat.kind(),
            name: seat.signature(),
            at,
            time_left,
            agent_chat: agent_chat.filter(|agents| notes.chat.as_ref().is_some_and(|own| own != agents)),
            as_suggested: accepted.is_some(),
            notes: notes.or(accepted.map(|proposal| proposal.notes).unwrap_or_default()),
            overridden: proposal.map(Box::new),
            thought,
            report,
            reached: key(&self.position),
        }));
    }

    pub fn truncate(&mut self, plies: usize) {
        let whole = std::mem::replace(self, Self::new(self.start().clone()));
        for ply in whole.plies.into_iter().take(plies) {
            self.position.play_unchecked(ply.played);
            self.record(ply);
        }
    }

    fn record(&mut self, ply: Arc<Ply>) {
        if ply.played.is_zeroing() {
            self.anchor = (Arc::new(self.position.clone()), ply.number);
        }
        self.plies.push_back(ply);
    }
}

fn key(position: &Chess) -> Zobrist64 {
    position.zobrist_hash(EnPassantMode::Legal)
}
