//! Typing a move, and a line of chat to go with it.

use game::{Chat, Refusal};
use leptos::prelude::*;
use web_sys::SubmitEvent;

use crate::viewer::{board::Hand, scope::Scoped, session::Session};

#[component]
pub fn Entry(session: Session, hand: Hand) -> impl IntoView {
    let typed = Scoped::<String>::new(session.own_move_scope());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let text = typed.get();
        if text.trim().is_empty() {
            return session.mention("Chat goes out with your next move.");
        }
        session.follow();
        session.notice.clear();
        match hand.enter(&text) {
            Ok(()) => typed.clear(),
            Err(error) => session.complain(&Refusal::Move(error).into()),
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
                prop:value=move || typed.get()
                on:input=move |event| typed.set(event_target_value(&event))
            />
            <input
                aria-label="Chat, sent with your next move"
                placeholder="Chat with your move"
                autocomplete="off"
                dir="auto"
                maxlength=Chat::LIMIT
                disabled=move || session.turn() != session.own_side()
                prop:value=move || session.chat.get()
                on:input=move |event| session.chat.set(event_target_value(&event))
            />
            <button class="unseen" tabindex="-1">"Play"</button>
        </form>
    }
}
