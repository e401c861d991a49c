//! Looking at the game: its history, the other way up, its threats.

use game::write_fen;
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};
use wire::Quality;

use super::{
    icons::{self, IconButton},
    settings::Settings,
};
use crate::viewer::{
    appearance::Appearance,
    board::Hand,
    browser::{copy, on_mount, take_fragment},
    session::Session,
};

#[component]
pub fn Navigation(session: Session, hand: Hand, quality: Quality) -> impl IntoView {
    let appearance = expect_context::<Appearance>();
    let first = move || session.look_at(0);
    let back = move || session.look_at(session.looking_at().saturating_sub(1));
    let forward = move || session.look_at(session.looking_at() + 1);
    let live = move || session.follow();
    let flip = move || session.flip();
    let copy_fen = move |_| {
        let fen = write_fen(&session.shown.read().position);
        spawn_local(async move {
            if copy(&fen).await {
                session.mention("FEN copied.");
            }
        });
    };

    on_mount(move || {
        // The way back from the analysis board leads to the move that was studied.
        if let Some(plies) = take_fragment("#ply=").and_then(|plies| plies.parse().ok()) {
            session.look_at(plies);
        }
        window_event_listener(ev::keydown, move |event| {
            match event.key().as_str() {
                "Escape" => return hand.let_go(),
                _ if is_meant_elsewhere(&event) => return,
                "ArrowLeft" => back(),
                "ArrowRight" => forward(),
                "Home" | "ArrowUp" => first(),
                "End" | "ArrowDown" => live(),
                "f" => flip(),
                "m" => session.look_at_next_mistake(),
                _ => return,
            }
            event.prevent_default();
        });
    });
    let at_start = move || (session.looking_at() == 0).to_string();
    let at_end = move || (!session.is_looking_back()).to_string();

    view! {
        <div class="navigation" role="group" aria-label="View">
            <IconButton icon=icons::FIRST label="First position" attr:aria-disabled=at_start on:click=move |_| first() />
            <IconButton icon=icons::BACK label="Previous move" attr:aria-disabled=at_start on:click=move |_| back() />
            <IconButton icon=icons::FORWARD label="Next move" attr:aria-disabled=at_end on:click=move |_| forward() />
            <IconButton
                icon=icons::LAST
                label="Back to live"
                attr:aria-disabled=at_end
                class:calling=move || session.is_looking_back()
                on:click=move |_| live()
            />
            <IconButton icon=icons::FLIP label="Flip board" on:click=move |_| flip() />
            <IconButton
                icon=icons::THREATS
                label="Show threats"
                attr:aria-pressed=move || appearance.choices.read().threats.to_string()
                on:click=move |_| appearance.choose(|choices| choices.threats = !choices.threats)
            />
            <IconButton icon=icons::COPY label="Copy FEN" on:click=copy_fen />
            <Settings session quality />
        </div>
    }
}

/// Whether a key press is for something other than the page's shortcuts.
///
/// The board and the promotion picker mark the keys that they use; the browser's own controls do not.
pub fn is_meant_elsewhere(event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is_in =
        |selector| target.as_ref().is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))));
    let scrolls_text =
        matches!(event.key().as_str(), "ArrowUp" | "ArrowDown") && is_in("[role=group][tabindex]");
    let is_shortcut = event.alt_key() || event.ctrl_key() || event.meta_key();
    event.default_prevented() || is_in("input, select, textarea, dialog") || scrolls_text || is_shortcut
}
