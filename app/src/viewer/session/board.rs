//! A game, as its board sees it.

use leptos::prelude::*;

use super::Session;
use crate::viewer::{
    board::{BoardSource, BoardState, Ends, Shown},
    scope::Scope,
};

const LAST_MOVE_LIFE_MS: f64 = 60_000.0;

impl Session {
    pub fn board(self) -> BoardSource {
        let is_long_ago = Memo::new(move |_| {
            let played_at = self.read(|head| Some(head.progress.last_move.as_ref()?.ts)).flatten();
            played_at.is_some_and(|seconds| self.now.get() as f64 - seconds * 1000.0 > LAST_MOVE_LIFE_MS)
        });
        let state = Memo::new(move |_| {
            let is_past = self.is_looking_back();
            let is_sent = self.sent.get().is_some();
            let suggestion = self.suggestion.get().filter(|_| !is_past);
            BoardState {
                own_side: self.own_side().filter(|_| !is_past),
                can_move: self.playable().is_some(),
                suggested: suggestion.and_then(|suggestion| Shown::squares_of(&suggestion.uci)),
                arrows: self
                    .better_move()
                    .map(|ends| (ends, "better"))
                    .into_iter()
                    .chain(self.refutation())
                    .collect(),
                hides_last_arrow: !is_past && !is_sent && is_long_ago.get(),
                is_sending: is_sent && !is_past,
                is_past,
            }
        });

        let own_move = self.own_move_scope();
        BoardSource {
            shown: self.shown,
            bottom: self.bottom,
            state,
            turn: Scope::new(move || (own_move.current(), self.is_looking_back())),
            subject: Scope::new(move || self.id.get()),
            on_move: Callback::new(move |played| self.play(played)),
        }
    }

    /// The arrows that show why the move on the board is bad.
    fn refutation(self) -> Vec<(Ends, &'static str)> {
        let reason =
            self.reviewed(self.looking_at()).and_then(|ply| ply.reason).filter(|_| self.trial().is_none());
        let arrows = reason.into_iter().flat_map(|reason| reason.arrows);
        arrows.filter_map(|arrow| Some((Shown::squares_of(&arrow)?, "refutation red"))).collect()
    }

    /// What should have been played in place of the move on the board.
    fn better_move(self) -> Option<Ends> {
        let missed =
            self.read(|head| head.progress.solution.clone()?.missed)?.filter(|_| !self.is_looking_back());
        let blamed = self
            .reviewed(self.looking_at())
            .filter(|ply| ply.verdict.glyph().is_some() && self.trial().is_none());
        Shown::squares_of(missed.or(blamed.map(|ply| ply.line_uci))?.split(' ').next()?)
    }
}
