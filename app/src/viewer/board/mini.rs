//! A small board, only to look at.

use leptos::prelude::*;
use shakmaty::Position;

use super::{
    Shown,
    geometry::ROWS,
    square::{on_board, plain_class},
};

#[component]
pub fn MiniBoard(shown: Shown) -> impl IntoView {
    let rows = ROWS.map(|squares| {
        let cells = squares.map(|square| {
            let piece = shown.position.board().piece_at(square).map(|piece| on_board(piece, None));
            view! { <div class=plain_class(square, &shown) data-square=square.to_string()>{piece}</div> }
        });
        view! { <div class="rank">{Vec::from(cells)}</div> }
    });
    view! { <div class="board mini" aria-hidden="true"><div class="squares">{Vec::from(rows)}</div></div> }
}
