//! Choosing what a pawn becomes.

use game::notation::role_name;
use leptos::{html::Button, prelude::*};
use shakmaty::{Color, Rank, Role, Square};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent, MouseEvent};

use super::{BoardSource, Figure, Hand, geometry::Point, keyboard::Cursor};

const ORDER: [Role; 4] = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop];

#[component]
pub fn PromotionPicker(source: BoardSource, hand: Hand, cursor: Cursor) -> impl IntoView {
    let choice = move |to: Square, place: u8, role: Role| {
        let color = Color::from_white(to.rank() == Rank::Eighth);
        // The choices hang from the promotion square toward the middle of the board.
        let corner = move || {
            let Point { x, y } = Point::centre_of(to, source.bottom.get());
            let y = if y < 4.0 { y + f64::from(place) } else { y - f64::from(place) };
            format!("left:{}%;top:{}%", (x - 0.5) * 12.5, (y - 0.5) * 12.5)
        };
        let button = NodeRef::<Button>::new();
        if place == 0 {
            button.on_load(|button| drop(button.focus()));
        }
        let choose = move |event: MouseEvent| {
            let by_key = event.detail() == 0;
            // A touch that opened the picker ends in a click on whatever now lies under the finger.
            if by_key || button.get().is_some_and(|button| button.has_attribute("data-pressed")) {
                hand.promote(role);
            }
            if by_key {
                cursor.focus(to);
            }
        };
        view! {
            <button
                node_ref=button
                style=corner
                aria-label=format!("Promote to {}", role_name(role))
                on:pointerdown=move |event| {
                    event.stop_propagation();
                    button.get().map(|button| button.set_attribute("data-pressed", ""));
                }
                on:click=choose
            >
                <Figure piece=role.of(color) />
            </button>
        }
    };

    let promoting = Memo::new(move |_| hand.promoting.get());
    move || {
        let (_, to) = promoting.get()?;
        Some(view! {
            <div
                class="promotion"
                role="dialog"
                aria-label="Promotion"
                on:pointerdown=move |_| hand.let_go()
                on:keydown=move |event| {
                    match event.key().as_str() {
                        "Escape" => {
                            hand.let_go();
                            cursor.focus(to);
                        }
                        key if key.starts_with("Arrow") => {
                            // Away from the board's edge is toward the later choices.
                            let hangs_down = Point::centre_of(to, source.bottom.get()).y < 4.0;
                            focus_neighbour(&event, matches!(key, "ArrowDown" | "ArrowRight") == hangs_down);
                        }
                        "Home" | "End" => {}
                        _ => return,
                    }
                    event.prevent_default();
                }
            >
                {untrack(|| (0..).zip(ORDER).map(|(place, role)| choice(to, place, role)).collect_view())}
            </div>
        })
    }
}

fn focus_neighbour(event: &KeyboardEvent, later: bool) -> Option<()> {
    let choice = event_target::<Element>(event);
    let neighbour = if later { choice.next_element_sibling() } else { choice.previous_element_sibling() };
    neighbour?.dyn_into::<HtmlElement>().ok()?.focus().ok()
}
