//! Setting up a position, piece by piece.

use game::{pgn::Tree, role_name};
use leptos::{html::Div, prelude::*};
use shakmaty::{Chess, Color, Piece, Role, Square};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};
use wire::piece_code;

use super::{
    Study,
    draft::{Draft, RIGHTS, Switches},
};
use crate::viewer::{
    board::{Figure, Point, ROWS},
    storage::{Keep, Storage},
    words,
};

const KEPT_DRAFT: &str = "analysis.draft";

/// Whether this tab left the editor open, in which case a reload opens it again.
pub fn was_left_open(storage: Storage) -> bool {
    storage.get(Keep::ForTab, KEPT_DRAFT).is_some()
}

fn piece_name(piece: Piece) -> String {
    format!("{} {}", piece.color, role_name(piece.role))
}

/// A checkbox's label, and what it sets.
type Switch = (&'static str, fn(&mut Switches) -> &mut bool);

#[component]
pub fn Editor(study: Study, is_open: RwSignal<bool>) -> impl IntoView {
    let storage = expect_context::<Storage>();
    let kept = untrack(|| Draft::open(&storage.load(Keep::ForTab, KEPT_DRAFT)?));
    let draft = RwSignal::new(kept.unwrap_or_else(|| Draft::of(&study.shown.get_untracked().position)));
    Effect::new(move || storage.save(Keep::ForTab, KEPT_DRAFT, &draft.read().save()));
    let close = move || {
        storage.set(Keep::ForTab, KEPT_DRAFT, None);
        is_open.set(false);
    };

    let grid = NodeRef::<Div>::new();
    let focus = move || {
        let cell = grid
            .get_untracked()?
            .query_selector(&format!("[data-square={}]", draft.read_untracked().cursor))
            .ok()??;
        cell.dyn_into::<HtmlElement>().ok()?.focus().ok()
    };
    grid.on_load(move |_| {
        window().scroll_to_with_x_and_y(0.0, 0.0);
        request_animation_frame(move || _ = focus());
    });
    let key = move |event: KeyboardEvent| {
        let bottom = Color::from_white(!study.is_flipped.get());
        let cursor = draft.read().cursor;
        let name = event.key();
        let Point { x, y } = Point::centre_of(cursor, bottom);
        let go = |x, y| draft.write().cursor = Point { x, y }.square(bottom).unwrap_or(cursor);
        match name.as_str() {
            _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return,
            "ArrowLeft" => go(x - 1.0, y),
            "ArrowRight" => go(x + 1.0, y),
            "ArrowUp" => go(x, y - 1.0),
            "ArrowDown" => go(x, y + 1.0),
            "Enter" | " " => draft.write().touch(cursor),
            "Delete" | "Backspace" => draft.write().put(cursor, None),
            letter if let Some(piece) = letter.parse().ok().and_then(Piece::from_char) => {
                draft.write().put(cursor, Some(piece))
            }
            _ => return,
        }
        event.prevent_default();
        focus();
    };

    let cell = move |square: Square| {
        let piece = Memo::new(move |_| draft.read().board.piece_at(square));
        view! {
            <div
                class=move || format!("square{}{}", if square.is_dark() { " dark" } else { "" }, if draft.read().picked == Some(square) { " selected" } else { "" })
                role="gridcell"
                data-square=square.to_string()
                data-file=square.file().to_string()
                data-rank=square.rank().to_string()
                aria-label=move || format!("{square}, {}", piece.get().map_or("empty".into(), piece_name))
                tabindex=move || if draft.read().cursor == square { "0" } else { "-1" }
                on:click=move |_| draft.write().touch(square)
            >
                <span class=move || piece.get().map(|piece| format!("piece {}", piece_code(piece))).unwrap_or_default()></span>
            </div>
        }
    };
    let brush = move |piece: Piece| {
        let choose = move |_| {
            draft.update(|draft| {
                draft.brush = if draft.brush == Some(piece) { None } else { Some(piece) };
                draft.picked = None;
            })
        };
        view! { <button aria-label=piece_name(piece) aria-pressed=move || (draft.read().brush == Some(piece)).to_string() on:click=choose><Figure piece /></button> }
    };
    let switch = move |(label, field): Switch| {
        view! {
            <label class="check">
                <input type="checkbox" prop:checked=move || *field(&mut draft.get().switches) on:change=move |event| *field(&mut draft.write().switches) = event_target_checked(&event) />
                {label}
            </label>
        }
    };
    let switches: [Switch; _] = [
        ("Black to move", |switches| &mut switches.is_blacks_turn),
        ("Chess960", |switches| &mut switches.is_chess960),
        (RIGHTS[0].2, |switches| &mut switches.rights[0]),
        (RIGHTS[1].2, |switches| &mut switches.rights[1]),
        (RIGHTS[2].2, |switches| &mut switches.rights[2]),
        (RIGHTS[3].2, |switches| &mut switches.rights[3]),
    ];

    let remove = move |_| {
        draft.update(|draft| {
            if let Some(square) = draft.picked.take() {
                draft.put(square, None);
            }
        })
    };
    let finish = move |_| {
        if let Ok(position) = draft.get().position() {
            if position != study.shown.read().position {
                study.load(Tree::new(position));
            }
            close();
        }
    };

    let rows =
        ROWS.map(|squares| view! { <div class="rank" role="row">{Vec::from(squares.map(cell))}</div> });
    let pieces = [Color::White, Color::Black]
        .into_iter()
        .flat_map(|color| Role::ALL.into_iter().rev().map(move |role| role.of(color)));
    view! {
        <main class="play analysis editor">
            <div class="board-frame">
                <div class="board" class:flipped=move || study.is_flipped.get()>
                    <div class="squares" role="grid" aria-label="Position to edit" node_ref=grid on:keydown=key>{Vec::from(rows)}</div>
                </div>
            </div>
            <div class="panel">
                <h2>"Edit the position"</h2>
                <div class="palette" role="group" aria-label="Piece to put down">{pieces.map(brush).collect_view()}</div>
                <p class="muted">"Choose a piece, and then its squares. With none chosen, click a piece and then where it goes. On the board you can also type KQRBNP for White, kqrbnp for Black, or Delete."</p>
                <div class="choice">
                    <button disabled=move || draft.read().picked.is_none() on:click=remove>"Remove piece"</button>
                    <button on:click=move |_| draft.write().clear()>"Clear board"</button>
                    <button on:click=move |_| draft.set(Draft::of(&Chess::default()))>"Usual start"</button>
                </div>
                <div class="pairs">{Vec::from(switches.map(switch))}</div>
                <p class="form-error" role="status">{Signal::derive(move || words::sentence(&draft.read().position().err().unwrap_or_default()))}</p>
                <div class="choice">
                    <button class="primary" disabled=move || draft.read().position().is_err() on:click=finish>"Analyse this position"</button>
                    <button on:click=move |_| close()>"Cancel"</button>
                </div>
            </div>
        </main>
    }
}
