//! Mouse, pen and touch.

use leptos::{html::Div, prelude::*};
use shakmaty::{Position, Square};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, PointerEvent};

use super::{
    BoardSource, Figure, Hand,
    arrows::{Brush, Sketch},
    geometry::{Point, snap},
};

/// How far the pointer must move to begin a drag, in CSS pixels. A smaller slip is still a click.
const DRAG_THRESHOLD: f64 = 3.0;
const RIGHT_BUTTON: i16 = 2;

#[derive(Clone, Copy)]
pub struct Pointer {
    source: BoardSource,
    hand: Hand,
    sketch: Sketch,
    board: NodeRef<Div>,
    grip: RwSignal<Option<Grip>>,
    /// The square whose piece is being dragged.
    pub lifted: Memo<Option<Square>>,
    pub hovered: Memo<Option<Square>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Grip {
    from: Square,
    was_selected: bool,
    pressed: Point,
    /// Where the piece is, once the press has become a drag.
    dragged_to: Option<Point>,
    left_home: bool,
}

impl Pointer {
    pub fn new(source: BoardSource, hand: Hand, sketch: Sketch, board: NodeRef<Div>) -> Self {
        let grip = RwSignal::new(None::<Grip>);
        // The selection ends when the piece is captured, and the drag with it.
        let drag =
            move || grip.get().filter(|grip| grip.dragged_to.is_some() && hand.selected() == Some(grip.from));
        let lifted = Memo::new(move |_| Some(drag()?.from));
        let hovered = Memo::new(move |_| drag()?.dragged_to?.square(source.bottom.get()));
        Self { source, hand, sketch, board, grip, lifted, hovered }
    }

    /// The event's place on the board, and the size of a square in pixels.
    fn locate(self, event: &PointerEvent) -> Option<(Point, f64)> {
        let bounds = self.board.get()?.get_bounding_client_rect();
        let size = bounds.width() / 8.0;
        let x = f64::from(event.client_x()) - bounds.left();
        let y = f64::from(event.client_y()) - bounds.top();
        event.is_primary().then_some((Point { x: x / size, y: y / size }, size))
    }

    pub fn press(self, event: &PointerEvent) {
        let Some((pressed, _)) = self.locate(event) else { return };
        let Some((square, board)) = pressed.square(self.source.bottom.get()).zip(self.board.get()) else {
            return;
        };
        board.set_pointer_capture(event.pointer_id()).ok();
        // After using the mouse, the arrow keys should walk the history, not the squares or a text field.
        document().active_element().and_then(|focused| focused.dyn_into::<HtmlElement>().ok()?.blur().ok());

        if event.button() == RIGHT_BUTTON || event.shift_key() {
            let was_cancelling = self.hand.premove.get().is_some();
            self.hand.let_go();
            if !was_cancelling {
                self.sketch.begin(square, Brush::chosen_by(event));
            }
        } else if event.button() == 0 {
            self.sketch.clear();
            let was_selected = self.hand.selected() == Some(square);
            let grip = Grip { from: square, was_selected, pressed, dragged_to: None, left_home: false };
            self.grip.set(self.hand.press(square).then_some(grip));
        }
    }

    pub fn glide(self, event: &PointerEvent) {
        let Some((point, square_size)) = self.locate(event) else { return };
        let bottom = self.source.bottom.get();
        self.sketch.extend(|from| snap(from, point, bottom));
        let Some(grip) = self.grip.get() else { return };
        // A second button during a drag arrives as a move, not as a press.
        if event.button() == RIGHT_BUTTON {
            self.hand.let_go();
            self.cancel();
        } else if grip.dragged_to.is_some() || point.distance(grip.pressed) * square_size >= DRAG_THRESHOLD {
            let left_home = grip.left_home || point.square(bottom) != Some(grip.from);
            self.grip.set(Some(Grip { dragged_to: Some(point), left_home, ..grip }));
        }
    }

    pub fn release(self, event: &PointerEvent) {
        let Some((point, _)) = self.locate(event) else { return };
        self.sketch.finish();
        let Some(grip) = self.grip.try_update(Option::take).flatten() else { return };
        let stays_selected = match point.square(self.source.bottom.get()) {
            Some(square) if square == grip.from => !grip.was_selected && !grip.left_home,
            Some(square) => self.hand.put(square, true),
            None => false,
        };
        if !stays_selected {
            self.hand.deselect();
        }
    }

    pub fn cancel(self) {
        self.grip.set(None);
        self.sketch.abandon();
    }

    pub fn held_piece(self) -> Option<impl IntoView + use<>> {
        let piece = self.source.shown.read().position.board().piece_at(self.lifted.get()?)?;
        let place = move || {
            let Point { x, y } = self.grip.get()?.dragged_to?;
            Some(format!("transform:translate({:.1}%,{:.1}%)", x * 100.0 - 50.0, y * 100.0 - 50.0))
        };
        Some(view! { <div class="held" style=move || place().unwrap_or_default()><Figure piece /></div> })
    }
}
