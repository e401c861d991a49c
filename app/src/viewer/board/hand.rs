//! Choosing a move, whichever device does the pointing.

use leptos::prelude::*;
use shakmaty::{Bitboard, Move, Position, Role, Square};

use super::geometry::premove_targets;
use crate::{
    game::notation::{endpoints, moves_between},
    viewer::session::Session,
};

#[derive(Clone, Copy)]
pub struct Hand {
    session: Session,
    /// The pieces that may be picked up.
    pub own: Memo<Bitboard>,
    pub selected: RwSignal<Option<Square>>,
    /// Where the selected piece may go.
    pub targets: Memo<Bitboard>,
    pub premove: RwSignal<Option<(Square, Square)>>,
    /// The moves to choose from while the promotion picker is open.
    pub promotions: RwSignal<Vec<Move>>,
    /// Where a piece was just dropped: it is there already, and must not slide.
    dropped: StoredValue<Option<Square>>,
}

impl Hand {
    pub fn new(session: Session) -> Self {
        let selected = RwSignal::new(None);
        let own = Memo::new(move |_| {
            let side = session.own_side().filter(|_| session.preview.get().is_none());
            side.map_or(Bitboard::EMPTY, |color| session.shown.read().position.board().by_color(color))
        });
        let targets =
            Memo::new(move |_| selected.get().map_or(Bitboard::EMPTY, |from| targets_of(session, from)));
        let (premove, promotions, dropped) = Default::default();
        let hand = Self { session, own, selected, targets, premove, promotions, dropped };
        let game = Memo::new(move |_| (session.id.get(), session.in_progress()));
        Effect::watch(move || game.track(), move |(), _, _| hand.let_go(), false);
        Effect::new(move || hand.keep_up());
        hand
    }

    /// Follows the game: a captured piece is let go, and a premove is played when its turn comes.
    fn keep_up(self) {
        if self.selected.get().is_some_and(|square| !self.own.get().contains(square)) {
            self.selected.set(None);
        }
        let playable = self.session.playable();
        let still_legal =
            |choice: &Move| playable.as_ref().is_some_and(|position| position.is_legal(*choice));
        if !self.promotions.read().iter().all(still_legal) {
            self.promotions.set(Vec::new());
        }
        if let Some((position, (from, to))) = playable.zip(self.premove.get()) {
            self.premove.set(None);
            let mut meant = moves_between(&position, from, to).into_iter();
            let played = meant.find(|choice| choice.promotion().is_none_or(|role| role == Role::Queen));
            played.into_iter().for_each(|played| self.session.play(played));
        }
    }

    /// A press on a square. Tells whether it picked up a piece.
    pub fn press(self, square: Square) -> bool {
        let own = self.own.get().contains(square);
        // The one own piece that can be a target is the rook in castling.
        let meant_as_target = !own || self.session.playable().is_some();
        if meant_as_target && self.put(square, false) {
            return false;
        }
        self.premove.set(self.premove.get().filter(|_| own));
        self.selected.set(own.then_some(square));
        own
    }

    /// A press and release at once, as from a key.
    pub fn tap(self, square: Square) {
        if self.selected.get() == Some(square) {
            self.selected.set(None);
        } else {
            self.press(square);
        }
    }

    /// Puts the selected piece on `to`, if it may go there.
    pub fn put(self, to: Square, dropped: bool) -> bool {
        let Some(from) = self.selected.get().filter(|_| self.targets.get().contains(to)) else {
            return false;
        };
        self.selected.set(None);
        match self.session.playable().map(|position| moves_between(&position, from, to)).as_deref() {
            None => self.premove.set(Some((from, to))),
            Some(&[only]) => {
                self.dropped.set_value(dropped.then_some(to));
                self.session.play(only);
            }
            Some(choices) => self.promotions.set(choices.to_vec()),
        }
        true
    }

    pub fn let_go(self) {
        self.selected.set(None);
        self.premove.set(None);
        self.promotions.set(Vec::new());
    }

    pub(super) fn take_dropped(self) -> Option<Square> {
        self.dropped.write_value().take()
    }
}

fn targets_of(session: Session, from: Square) -> Bitboard {
    if let Some(position) = session.playable() {
        let moves = position.legal_moves().into_iter().filter(|legal| legal.from() == Some(from));
        return moves.flat_map(|legal| [legal.to(), endpoints(legal).1]).collect();
    }
    let position = &session.shown.read().position;
    let rooks = position.castles().castling_rights();
    position.board().piece_at(from).map_or(Bitboard::EMPTY, |piece| premove_targets(piece, from, rooks))
}
