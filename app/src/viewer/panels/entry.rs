//! Typing a move, and a line of chat to go with it.

use leptos::prelude::*;
use web_sys::SubmitEvent;

use crate::{
    game::{Chat, notation::read_move},
    viewer::{board::Hand, session::Session},
};

#[component]
pub fn Entry(session: Session, hand: Hand) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        session.preview.set(None);
        match session.playable().map(|position| read_move(&position, &typed.get())) {
            None => session.complain("it is not your turn"),
            Some(_) if typed.read().trim().is_empty() => {
                session.mention("Chat goes out with your next move.")
            }
            Some(Err(error)) => session.complain(&error.to_string()),
            Some(Ok(played)) => {
                hand.let_go();
                session.play(played);
                typed.set(String::new());
            }
        }
    };
    let seated = Memo::new(move |_| session.own_side().is_some());

    view! {
        <form class="entry" class:idle=move || !seated.get() on:submit=submit>
            <input
                class="typed-move"
                aria-label="Type a move"
                placeholder="Type a move"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                bind:value=typed
            />
            <input
                aria-label="Chat, sent with your next move"
                placeholder="Chat with your move"
                autocomplete="off"
                dir="auto"
                maxlength=Chat::LIMIT
                disabled=move || session.turn() != session.own_side()
                bind:value=session.chat
            />
            <button class="unseen" tabindex="-1">"Play"</button>
        </form>
    }
}
