//! What a language model was asked, thought and answered. The server writes it, which keeps that code out of the browser.

#[cfg(feature = "ssr")]
pub mod account;

use game::SeatKind;
use leptos::prelude::*;
use wire::Head;

use crate::viewer::{
    network::{ServerAnswer, ServerQuestion, keep_asking},
    session::Session,
};

pub fn has_model(head: &Head) -> bool {
    [head.fixed.roster.players.white, head.fixed.roster.players.black]
        .into_iter()
        .any(SeatKind::answers_in_text)
}

#[component]
pub fn ModelAccount(session: Session) -> impl IntoView {
    let game = move || Some(format!("/game/model?game={}&", session.id.get()?));
    let question = Memo::new(move |_| {
        let version = session.read(|head| has_model(head).then_some(head.revision))??;
        Some(ServerQuestion {
            url: format!("{}from={}", game()?, session.looking_at()),
            token: None,
            version,
        })
    });
    let answer = keep_asking(question);
    // Only a change of the text replaces it, so what the reader has unfolded stays open.
    let html = Memo::new(move |_| match answer.get().zip(game()) {
        Some((ServerAnswer { question, body: Ok(html) }, game)) if question.url.starts_with(&game) => html,
        _ => String::new(),
    });
    view! {
        <div class="judgement model" tabindex="0" role="group" aria-label="The model's answers" hidden=move || question.read().is_none() inner_html=move || html.get()></div>
    }
}
