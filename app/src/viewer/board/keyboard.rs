//! Playing with the cursor keys.

use leptos::{html::Div, prelude::*};
use shakmaty::Square;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::{BoardSource, Hand, geometry::Point};

/// The one square that the Tab key reaches.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub focused: RwSignal<Option<Square>>,
    source: BoardSource,
    hand: Hand,
    board: NodeRef<Div>,
}

impl Cursor {
    pub fn new(source: BoardSource, hand: Hand, board: NodeRef<Div>) -> Self {
        Self { focused: RwSignal::default(), source, hand, board }
    }

    pub fn square(self) -> Square {
        self.focused.get().unwrap_or_else(|| self.source.bottom.get().fold_wb(Square::E2, Square::E7))
    }

    pub fn key(self, event: &KeyboardEvent) {
        match event.key().as_str() {
            _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return,
            "ArrowLeft" => self.step(-1.0, 0.0),
            "ArrowRight" => self.step(1.0, 0.0),
            "ArrowUp" => self.step(0.0, -1.0),
            "ArrowDown" => self.step(0.0, 1.0),
            "Enter" | " " => self.hand.tap(self.square()),
            _ => return,
        }
        event.prevent_default();
    }

    fn step(self, right: f64, down: f64) {
        let bottom = self.source.bottom.get();
        let Point { x, y } = Point::centre_of(self.square(), bottom);
        if let Some(next) = (Point { x: x + right, y: y + down }).square(bottom) {
            self.focus(next);
        }
    }

    pub fn focus(self, square: Square) -> Option<()> {
        let cell = self.board.get()?.query_selector(&format!("[data-square={square}]")).ok()??;
        cell.dyn_into::<HtmlElement>().ok()?.focus().ok()
    }
}
