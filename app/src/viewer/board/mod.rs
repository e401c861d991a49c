//! The board.

mod arrows;
mod geometry;
mod hand;
mod keyboard;
mod mini;
mod motion;
mod pointer;
mod promotion;
mod shown;
mod source;
mod square;

pub use arrows::Brush;
use arrows::{Arrows, Sketch};
pub use geometry::{Point, ROWS};
pub use hand::{Hand, Premove};
use keyboard::Cursor;
use leptos::{html::Div, prelude::*};
pub use mini::MiniBoard;
#[cfg(feature = "ssr")]
pub use mini::diagram;
use motion::MotionFrame;
use pointer::Pointer;
use promotion::PromotionPicker;
use shakmaty::{Color, Position};
pub use shown::Shown;
pub use source::{BoardSource, BoardState, Ends};
use square::Cell;
pub use square::Figure;

use super::browser::on_resize;

#[component]
pub fn Board(source: BoardSource, hand: Hand) -> impl IntoView {
    let frame_element = NodeRef::<Div>::new();
    let element = NodeRef::<Div>::new();
    let sketch = Sketch::new(source);
    let pointer = Pointer::new(source, hand, sketch, element);
    let cursor = Cursor::new(source, hand, element);
    let pieces = Memo::new(move |_| source.shown.read().position.board().clone());
    let frame = Memo::new(move |before| MotionFrame::after(before, pieces.get(), hand.take_dropped()));
    let width = crisp_width(frame_element);
    let rows = ROWS.map(|squares| {
        let cells = squares.map(|square| view! { <Cell square source hand pointer cursor frame /> });
        view! { <div class="rank" role="row">{Vec::from(cells)}</div> }
    });

    view! {
        <div class="board-frame" node_ref=frame_element>
            <div
                class="board"
                class:flipped=move || source.bottom.get() == Color::Black
                class:selecting=move || hand.selected().is_some()
                class:sending=move || source.state.read().is_sending
                class:past=move || source.state.read().is_past
                style:width=move || width.get().map_or("100%".into(), |width| format!("{width}px"))
            >
                <div
                    class="squares"
                    role="grid"
                    aria-label="Chess board"
                    node_ref=element
                    on:pointerdown=move |event| pointer.press(&event)
                    on:pointermove=move |event| pointer.glide(&event)
                    on:pointerup=move |event| pointer.release(&event)
                    on:pointercancel=move |_| pointer.cancel()
                    on:mousedown=|event| event.prevent_default()
                    on:contextmenu=|event| event.prevent_default()
                    on:keydown=move |event| cursor.key(&event)
                >
                    {Vec::from(rows)}
                </div>
                <Arrows source sketch />
                {move || pointer.held_piece()}
                <PromotionPicker source hand cursor />
            </div>
        </div>
    }
}

/// The frame's width, rounded down so that every square is a whole number of device pixels.
fn crisp_width(frame: NodeRef<Div>) -> RwSignal<Option<f64>> {
    let width = RwSignal::new(None);
    frame.on_load(move |frame| {
        let measured = frame.clone();
        on_resize(&frame, move || {
            let ratio = window().device_pixel_ratio();
            let pixels_per_square = (measured.get_bounding_client_rect().width() * ratio / 8.0).floor();
            width.set(Some(pixels_per_square * 8.0 / ratio));
        });
    });
    width
}
