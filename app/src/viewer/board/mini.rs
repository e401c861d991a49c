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
    view! { <div class="board mini" aria-hidden="true">{squares(&shown)}</div> }
}

/// A diagram of the position after the move `uci`. Each of `arrows` is a move in UCI, with its CSS class.
#[cfg(feature = "ssr")]
pub fn diagram(fen: &str, uci: &str, arrows: Vec<(&str, &'static str)>) -> AnyView {
    let mut shown = Shown::at(fen, None);
    let mover = shown.position.turn();
    if let Ok(played) = game::notation::read_move(&shown.position, uci) {
        shown.play(played);
    }
    let arrow = |(uci, class)| Some(super::arrows::shape(Shown::squares_of(uci)?, class, mover));
    let arrows = arrows.into_iter().filter_map(arrow).collect_view();
    view! {
        <div class="board mini" class:flipped=mover.is_black() aria-hidden="true">
            {squares(&shown)}
            <svg class="arrows" viewBox="0 0 8 8"><g class="marks">{arrows}</g></svg>
        </div>
    }
    .into_any()
}

fn squares(shown: &Shown) -> impl IntoView + use<> {
    let rows = ROWS.map(|squares| {
        let cells = squares.map(|square| {
            let piece = shown.position.board().piece_at(square).map(|piece| on_board(piece, None));
            view! { <div class=plain_class(square, shown) data-square=square.to_string()>{piece}</div> }
        });
        view! { <div class="rank">{Vec::from(cells)}</div> }
    });
    view! { <div class="squares">{Vec::from(rows)}</div> }
}
