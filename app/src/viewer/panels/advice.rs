//! A centaur's suggestion. Its place is kept for the whole game, so its arrival moves nothing.

use game::{SeatKind, notation::read_move};
use leptos::prelude::*;
use shakmaty::Color;
use wire::Suggestion;

use super::remark;
use crate::viewer::{browser::single_click, keyring::Stance, session::Session};

#[component]
pub fn Advice(session: Session) -> impl IntoView {
    let has_centaur = move || {
        let stance = session.access.stance.get();
        let is_ours = |color: Color| stance == Stance::BothSides || stance.color() == Some(color);
        let players = session.read(|head| head.fixed.roster.players).filter(|_| session.in_progress());
        players.is_some_and(|players| {
            Color::ALL.into_iter().any(|color| players[color] == SeatKind::Centaur && is_ours(color))
        })
    };
    let may_accept = move || session.turn().is_some_and(|turn| session.seats.get()[turn]);
    let label = move || match session.suggestion.get() {
        Some(Suggestion { san, .. }) if may_accept() => format!("Accept suggestion: {san}"),
        Some(Suggestion { san, .. }) => format!("The agent suggests {san}."),
        None => "No suggestion yet".into(),
    };
    let accept = move || {
        session.follow();
        let offered = session.playable().zip(session.suggestion.get());
        if let Some(suggested) =
            offered.and_then(|(position, suggestion)| read_move(&position, &suggestion.uci).ok())
        {
            session.play(suggested);
        }
    };
    let is_spent =
        move || session.suggestion.read().is_none() || !may_accept() || session.sent.get().is_some();
    let notes = move || {
        let Suggestion { chat, tactical_reasoning, strategic_reasoning, .. } = session.suggestion.get()?;
        let notes = [("Says", chat), ("Tactics", tactical_reasoning), ("Strategy", strategic_reasoning)];
        Some(notes.into_iter().filter_map(|(label, text)| Some(remark("", label, text?))).collect_view())
    };

    view! {
        <div class="prompt suggestion" aria-live="polite" hidden=move || !has_centaur()>
            <button class="primary" disabled=is_spent on:click=single_click(accept)>{Signal::derive(label)}</button>
            <div class="notes" tabindex="0" role="group" aria-label="The agent's reasoning">{notes}</div>
        </div>
    }
}
