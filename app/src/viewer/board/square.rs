//! One square, its marks and its piece.

use game::notation::role_name;
use leptos::prelude::*;
use shakmaty::{Piece, Position, Square};
use wire::piece_code;

use super::{
    BoardSource, Hand, Shown,
    keyboard::Cursor,
    motion::{MotionFrame, SquareOccupant},
    pointer::Pointer,
};

#[component]
pub fn Cell(
    square: Square,
    source: BoardSource,
    hand: Hand,
    pointer: Pointer,
    cursor: Cursor,
    frame: Memo<MotionFrame>,
) -> impl IntoView {
    let occupant = Memo::new(move |before| frame.read().occupant(square, before));
    let is_target = move || hand.targets.get().contains(square);
    let class = move || {
        let suggested = source.state.read().suggested;
        let marks = [
            (hand.own.get().contains(square), " own"),
            (hand.selected() == Some(square), " selected"),
            (is_target(), " target"),
            (is_target() && source.playable().is_none(), " early"),
            (touches(hand.premove.get().and_then(|premove| premove.squares()), square), " premove"),
            (touches(suggested, square), " suggested"),
            (pointer.lifted.get() == Some(square), " lifted"),
            (pointer.hovered.get() == Some(square), " hovered"),
        ];
        let marks = marks.into_iter().filter_map(|(on, mark)| on.then_some(mark));
        plain_class(square, &source.shown.read()) + &marks.collect::<String>()
    };
    let label = move || {
        let holds = occupant
            .get()
            .piece
            .map_or("empty".into(), |piece| format!("{} {}", piece.color, role_name(piece.role)));
        format!("{square}, {holds}{}", if is_target() { ", possible move" } else { "" })
    };

    view! {
        <div
            class=class
            role="gridcell"
            data-square=square.to_string()
            data-file=square.file().to_string()
            data-rank=square.rank().to_string()
            aria-label=label
            aria-selected=move || (hand.selected() == Some(square)).to_string()
            tabindex=move || if cursor.square() == square { "0" } else { "-1" }
            on:focus=move |_| cursor.focused.set(Some(square))
            // Assistive technology clicks without any pointer.
            on:click=move |event| if event.detail() == 0 { hand.tap(square) }
        >
            <For each=move || [occupant.get()] key=|occupant| *occupant children=move |occupant| contents(square, occupant) />
        </div>
    }
}

/// Those of a square's CSS classes that need nothing but the position.
pub fn plain_class(square: Square, shown: &Shown) -> String {
    let marks = [
        (square.is_dark(), " dark"),
        (shown.position.board().occupied().contains(square), " occupied"),
        (touches(shown.last_move, square), " last"),
        (shown.check() == Some(square), " check"),
    ];
    let mut class = "square".to_owned();
    for (on, mark) in marks {
        if on {
            class.push_str(mark);
        }
    }
    class
}

fn touches(ends: Option<(Square, Square)>, square: Square) -> bool {
    ends.is_some_and(|(from, to)| from == square || to == square)
}

/// A square's piece, and the one that it displaced. They are made anew for each arrival, which is what starts
/// their CSS animations.
fn contents(
    square: Square,
    SquareOccupant { piece, came_from, displaced, .. }: SquareOccupant,
) -> impl IntoView {
    let taken = displaced.map(|piece| view! { <Figure piece class="taken" /> });
    let slide = came_from.map(|from| (from.file() - square.file(), square.rank() - from.rank()));
    (taken, piece.map(|piece| on_board(piece, slide)))
}

/// A piece on its square, sliding in from this many squares to the right and down.
pub fn on_board(piece: Piece, slide: Option<(i32, i32)>) -> impl IntoView {
    let offset = slide.map(|(right, down)| format!("--dx:{right};--dy:{down}")).unwrap_or_default();
    let class = if slide.is_some() { "sliding" } else { "" };
    view! { <Figure piece class attr:data-piece=piece_code(piece) attr:style=offset /> }
}

/// The picture of a piece, wherever it is used.
#[component]
pub fn Figure(piece: Piece, #[prop(optional)] class: &'static str) -> impl IntoView {
    view! { <span class=format!("piece {} {class}", piece_code(piece))></span> }
}
