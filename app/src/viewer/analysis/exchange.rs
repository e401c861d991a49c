//! Bringing a position or a game to the board, and taking the tree away.

use game::write_fen;
use leptos::{prelude::*, task::spawn_local};
use web_sys::{Element, MouseEvent, SubmitEvent};

use super::Study;
use crate::viewer::{browser::copy, panels::sound_switch, scope::Scoped, session::Notice, words};

#[component]
pub fn Exchange(study: Study, is_editing: RwSignal<bool>) -> impl IntoView {
    let text = RwSignal::new(String::new());
    let outcome = Scoped::<Option<Notice>>::new(study.place);

    let load = move |event: SubmitEvent| {
        event.prevent_default();
        match study.load_text(&text.get()) {
            Ok(()) => text.set(String::new()),
            Err(fault) => outcome.set(Some(Notice { text: words::paste_fault(&fault), is_error: true })),
        }
    };
    let to_clipboard = move |what: &'static str, text: String| {
        spawn_local(async move {
            if copy(&text).await {
                outcome.set(Some(Notice { text: format!("{what} copied."), is_error: false }));
            }
        });
    };
    let download = move |click: MouseEvent| {
        let pgn = String::from(js_sys::encode_uri_component(&study.tree.read().write()));
        event_target::<Element>(&click)
            .set_attribute("href", &format!("data:application/x-chess-pgn;charset=utf-8,{pgn}"))
            .ok();
    };
    view! {
        <form class="exchange" aria-label="Import and export" on:submit=load>
            <textarea aria-label="Paste a FEN or a PGN" placeholder="Paste a FEN or a PGN" rows="2" spellcheck="false"
                prop:value=move || text.get() on:input=move |event| text.set(event_target_value(&event))></textarea>
            <div class="choice">
                <button disabled=move || text.read().trim().is_empty()>"Load"</button>
                <button type="button" on:click=move |_| is_editing.set(true)>"Edit position"</button>
                {sound_switch(expect_context())}
            </div>
            <div class="choice">
                <a class="button" href="#" download="analysis.pgn" on:click=download>"Download PGN"</a>
                <button type="button" on:click=move |_| to_clipboard("PGN", study.tree.read().write())>"Copy PGN"</button>
                <button type="button" on:click=move |_| to_clipboard("FEN", write_fen(&study.shown.read().position))>"Copy FEN"</button>
            </div>
            <p class="notice" role="status" class:error=move || outcome.get().is_some_and(|notice| notice.is_error)>
                {Signal::derive(move || outcome.get().map(|notice| notice.text).unwrap_or_default())}
            </p>
        </form>
    }
}
