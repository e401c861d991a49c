//! Choosing a move, whichever device does the pointing.

use game::notation::{MoveError, endpoints, moves_between, read_move};
use leptos::prelude::*;
use shakmaty::{Bitboard, Chess, Move, Position, Role, Square};

use super::{BoardSource, Ends, geometry::premove_targets};
use crate::viewer::scope::Scoped;

#[derive(Clone, Copy)]
pub struct Hand {
    source: BoardSource,
    /// The pieces that may be picked up.
    pub own: Memo<Bitboard>,
    picked: Scoped<Option<Square>>,
    /// Where the selected piece may go.
    pub targets: Memo<Bitboard>,
    pub premove: Scoped<Option<Premove>>,
    /// A pawn's way to the last rank, while the promotion picker is open.
    pub promoting: Scoped<Option<Ends>>,
    /// Where a piece was just dropped: it is there already, and must not slide.
    dropped: StoredValue<Option<Square>>,
}

/// A move that waits for its turn.
#[derive(Debug, Clone, PartialEq)]
pub enum Premove {
    /// A move made on the board: from where, to where, and what a pawn is to become.
    Carried(Square, Square, Option<Role>),
    /// A typed move. Only the position that it meets can tell what it means; the squares are what it would mean now.
    Typed(String, Option<(Square, Square)>),
}

impl Premove {
    pub fn squares(&self) -> Option<(Square, Square)> {
        match *self {
            Self::Carried(from, to, _) => Some((from, to)),
            Self::Typed(_, squares) => squares,
        }
    }

    fn meaning_in(&self, position: &Chess) -> Option<Move> {
        match self {
            Self::Carried(from, to, promotion) => moves_between(position, *from, *to)
                .into_iter()
                .find(|choice| choice.promotion() == *promotion),
            Self::Typed(text, _) => read_move(position, text).ok(),
        }
    }
}

impl Hand {
    pub fn new(source: BoardSource) -> Self {
        let at_board = source.turn;
        let picked = Scoped::new(at_board);
        let own = Memo::new(move |_| {
            let side = source.state.read().own_side;
            side.map_or(Bitboard::EMPTY, |color| source.shown.read().position.board().by_color(color))
        });
        let targets = Memo::new(move |_| {
            selected(picked, own).map_or(Bitboard::EMPTY, |from| targets_of(source, from))
        });
        let premove = Scoped::new(at_board);
        let promoting = Scoped::new(at_board);
        let hand = Self { source, own, picked, targets, premove, promoting, dropped: StoredValue::default() };
        Effect::new(move || hand.play_premove());
        hand
    }

    fn play_premove(self) {
        if let Some((premove, position)) = self.premove.get().zip(self.source.playable()) {
            self.premove.clear();
            if let Some(played) = premove.meaning_in(&position) {
                self.source.play(played);
            }
        }
    }

    pub fn selected(self) -> Option<Square> {
        selected(self.picked, self.own)
    }

    pub fn deselect(self) {
        self.picked.clear();
    }

    /// Plays a typed move, or out of turn makes it the premove.
    pub fn enter(self, text: &str) -> Result<(), MoveError> {
        self.let_go();
        if let Some(position) = self.source.playable() {
            return read_move(&position, text).map(|played| self.source.play(played));
        }
        let position = self.source.shown.read().position.clone();
        if let Err(error @ MoveError::Unreadable(_)) = read_move(&position, text) {
            return Err(error);
        }
        let as_if_now = position.swap_turn().ok().and_then(|position| read_move(&position, text).ok());
        self.premove.set(Some(Premove::Typed(text.trim().into(), as_if_now.map(endpoints))));
        Ok(())
    }

    /// Handles a press on a square. Tells whether it picked up a piece.
    pub fn press(self, square: Square) -> bool {
        // An own piece can be a target too: the rook in castling, or one that a premove is to take back on.
        if self.put(square, false) {
            return false;
        }
        let own = self.own.get().contains(square);
        self.premove.set(self.premove.get().filter(|_| own));
        self.picked.set(own.then_some(square));
        own
    }

    /// Handles a press and a release at once, as from a key.
    pub fn tap(self, square: Square) {
        if self.selected() == Some(square) {
            self.deselect();
        } else {
            self.press(square);
        }
    }

    /// Puts the selected piece on `to`, if it may go there.
    pub fn put(self, to: Square, dropped: bool) -> bool {
        let Some(from) = self.selected().filter(|_| self.targets.get().contains(to)) else {
            return false;
        };
        self.deselect();
        let is_pawn = self.source.shown.read().position.board().pawns().contains(from);
        if is_pawn && Bitboard::BACKRANKS.contains(to) {
            self.promoting.set(Some((from, to)));
        } else {
            self.dropped.set_value((dropped && self.source.playable().is_some()).then_some(to));
            self.carry(Premove::Carried(from, to, None));
        }
        true
    }

    pub fn promote(self, role: Role) {
        if let Some((from, to)) = self.promoting.get() {
            self.let_go();
            self.carry(Premove::Carried(from, to, Some(role)));
        }
    }

    /// Plays the move, or out of turn makes it the premove.
    fn carry(self, carried: Premove) {
        match self.source.playable() {
            Some(position) => {
                if let Some(played) = carried.meaning_in(&position) {
                    self.source.play(played);
                }
            }
            None => self.premove.set(Some(carried)),
        }
    }

    pub fn let_go(self) {
        self.picked.clear();
        self.premove.clear();
        self.promoting.clear();
    }

    pub(super) fn take_dropped(self) -> Option<Square> {
        self.dropped.write_value().take()
    }
}

/// The picked square, while it holds an own piece. A piece that has been captured is no longer selected.
fn selected(picked: Scoped<Option<Square>>, own: Memo<Bitboard>) -> Option<Square> {
    picked.get().filter(|&square| own.get().contains(square))
}

fn targets_of(source: BoardSource, from: Square) -> Bitboard {
    if let Some(position) = source.playable() {
        let moves = position.legal_moves().into_iter().filter(|legal| legal.from() == Some(from));
        return moves.flat_map(|legal| [legal.to(), endpoints(legal).1]).collect();
    }
    let position = &source.shown.read().position;
    let rooks = position.castles().castling_rights();
    position.board().piece_at(from).map_or(Bitboard::EMPTY, |piece| premove_targets(piece, from, rooks))
}
