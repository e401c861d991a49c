//! Setting up a position, piece by piece.

use game::{FenError, Variant, pgn::Tree, read_fen_as, role_name};
use leptos::{html::Div, prelude::*};
use shakmaty::{Board, CastlingSide, Chess, Color, Piece, Position, Role, Square};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};
use wire::piece_code;

use super::Study;
use crate::viewer::{
    board::{Figure, Point, ROWS},
    words,
};

const RIGHTS: [(Color, CastlingSide, char, &str); 4] = [
    (Color::White, CastlingSide::KingSide, 'K', "White O-O"),
    (Color::White, CastlingSide::QueenSide, 'Q', "White O-O-O"),
    (Color::Black, CastlingSide::KingSide, 'k', "Black O-O"),
    (Color::Black, CastlingSide::QueenSide, 'q', "Black O-O-O"),
];

/// A position that need not be one that can occur.
#[derive(Clone, PartialEq)]
pub struct Draft {
    board: Board,
    is_blacks_turn: bool,
    rights: [bool; 4],
    is_chess960: bool,
    /// What a click puts on a square. With none, a click picks a piece up and the next puts it down.
    brush: Option<Piece>,
    picked: Option<Square>,
    cursor: Square,
}

impl Draft {
    pub fn of(position: &Chess) -> Self {
        Self {
            board: position.board().clone(),
            is_blacks_turn: position.turn().is_black(),
            rights: RIGHTS.map(|(color, side, ..)| position.castles().has(color, side)),
            is_chess960: !Variant::of(position).is_standard(),
            brush: None,
            picked: None,
            cursor: Square::E4,
        }
    }

    fn position(&self) -> Result<Chess, String> {
        let rights: String = RIGHTS
            .iter()
            .zip(self.rights)
            .filter_map(|(right, is_held)| is_held.then_some(right.2))
            .collect();
        let fen = format!(
            "{} {} {}",
            self.board,
            if self.is_blacks_turn { 'b' } else { 'w' },
            if rights.is_empty() { "-" } else { &rights }
        );
        read_fen_as(&fen, if self.is_chess960 { Variant::Chess960 } else { Variant::Standard }).map_err(|error| match error {
            FenError::Chess960 => "a castling right has no king and rook on their home squares; take it away, or choose Chess960".into(),
            error => error.to_string(),
        })
    }

    /// The brush's own piece is taken off.
    fn touch(&mut self, square: Square) {
        self.cursor = square;
        let piece = match (self.brush, self.picked.take()) {
            (Some(brush), _) => Some(brush).filter(|&brush| self.board.piece_at(square) != Some(brush)),
            (None, Some(from)) => self.board.remove_piece_at(from),
            (None, None) => return self.picked = self.board.piece_at(square).map(|_| square),
        };
        self.put(square, piece);
    }

    fn put(&mut self, square: Square, piece: Option<Piece>) {
        match piece {
            Some(piece) => self.board.set_piece_at(square, piece),
            None => self.board.discard_piece_at(square),
        }
    }
}

fn piece_name(piece: Piece) -> String {
    format!("{} {}", piece.color, role_name(piece.role))
}

/// A checkbox's label, and what it sets.
type Switch = (&'static str, fn(&mut Draft) -> &mut bool);

#[component]
pub fn Editor(study: Study, is_open: RwSignal<bool>) -> impl IntoView {
    let (draft, grid) =
        (RwSignal::new(Draft::of(&study.shown.get_untracked().position)), NodeRef::<Div>::new());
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
        let (bottom, cursor, name) =
            (Color::from_white(!study.is_flipped.get()), draft.read().cursor, event.key());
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
                (draft.brush, draft.picked) = (Some(piece).filter(|_| draft.brush != Some(piece)), None)
            })
        };
        view! { <button aria-label=piece_name(piece) aria-pressed=move || (draft.read().brush == Some(piece)).to_string() on:click=choose><Figure piece /></button> }
    };
    let switch = move |(label, field): Switch| {
        view! {
            <label class="check">
                <input type="checkbox" prop:checked=move || *field(&mut draft.get()) on:change=move |event| *field(&mut draft.write()) = event_target_checked(&event) />
                {label}
            </label>
        }
    };
    let switches: [Switch; _] = [
        ("Black to move", |draft| &mut draft.is_blacks_turn),
        ("Chess960", |draft| &mut draft.is_chess960),
        (RIGHTS[0].3, |draft| &mut draft.rights[0]),
        (RIGHTS[1].3, |draft| &mut draft.rights[1]),
        (RIGHTS[2].3, |draft| &mut draft.rights[2]),
        (RIGHTS[3].3, |draft| &mut draft.rights[3]),
    ];
    let remove = move |_| {
        draft.update(|draft| {
            let picked = draft.picked.take();
            picked.into_iter().for_each(|square| draft.put(square, None));
        })
    };
    let clear = move |_| {
        draft.update(|draft| (draft.board, draft.rights, draft.picked) = (Board::empty(), [false; 4], None))
    };
    let finish = move |_| {
        if let Ok(position) = draft.get().position() {
            // The draft holds less than a position does, so one that nobody has touched must not replace it.
            if Draft::of(&study.shown.read().position).position().as_ref() != Ok(&position) {
                study.load(Tree::new(position));
            }
            is_open.set(false);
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
                    <button on:click=clear>"Clear board"</button>
                    <button on:click=move |_| draft.set(Draft::of(&Chess::default()))>"Usual start"</button>
                </div>
                <div class="pairs">{Vec::from(switches.map(switch))}</div>
                <p class="form-error" role="status">{Signal::derive(move || words::sentence(&draft.read().position().err().unwrap_or_default()))}</p>
                <div class="choice">
                    <button class="primary" disabled=move || draft.read().position().is_err() on:click=finish>"Analyse this position"</button>
                    <button on:click=move |_| is_open.set(false)>"Cancel"</button>
                </div>
            </div>
        </main>
    }
}
