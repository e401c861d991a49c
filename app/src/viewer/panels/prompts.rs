//! Things that wait for a decision: a suggestion, a draw offer, a request to undo, a fault.

use leptos::prelude::*;

use super::remark;
use crate::{
    game::{DrawAction, color_name, notation::read_move},
    viewer::{actions::Action, session::Session, words},
    wire::{DrawRequest, PlayerRequest, Role, Side, Suggestion},
};

#[component]
pub fn Prompts(session: Session) -> impl IntoView {
    let draw_offer = Memo::new(move |_| session.read(|head| head.progress.draw_offer).flatten());
    let undo_request = Memo::new(move |_| session.read(|head| head.progress.undo_request).flatten());
    let draw_answer = Memo::new(move |_| {
        session.read(|head| Some(words::draw_answer(&head.progress.draw_answer.as_ref()?.verdict))).flatten()
    });
    let fault = Memo::new(move |_| {
        session.read(|head| head.progress.engine_error.clone()).flatten().or(session.pass_error())
    });
    // The side that must answer `asker`, if this browser speaks for it.
    let answerer = move |asker: Side| {
        Some(!asker.color())
            .filter(|&color| session.seats.get()[color] && session.allows(Role::seat(color)))
            .map(Side::from)
    };
    let offer = move |asker: Side| {
        let answer = move |player, action| session.send(Action::Draw(DrawRequest { player, action }));
        let buttons = move || {
            answerer(asker).map(|player| view! {
            <button class="primary" on:click=move |_| answer(player, DrawAction::Accept)>"Accept draw"</button>
            <button on:click=move |_| answer(player, DrawAction::Decline)>"Decline"</button>
        })
        };
        view! { <div class="prompt"><p>{format!("{} offers a draw.", color_name(asker.color()))}</p> {buttons}</div> }
    };
    let request = move |asker: Side| {
        let agree = move |player| session.send(Action::Undo(PlayerRequest { player }));
        let button = move || {
            answerer(asker).map(|player| {
                view! {
                    <button class="primary" on:click=move |_| agree(player)>"Allow undo"</button>
                }
            })
        };
        let text = format!("{} asks to undo a move. Playing on declines.", color_name(asker.color()));
        view! { <div class="prompt"><p>{text}</p> {button}</div> }
    };

    view! {
        <div class="prompts" aria-live="polite">
            {move || fault.get().map(|fault| view! { <div class="prompt fault"><p>{words::sentence(&fault)}</p></div> })}
            {move || draw_offer.get().map(offer)}
            {move || draw_answer.get().map(|answer| view! { <div class="prompt"><p>{answer}</p></div> })}
            {move || undo_request.get().map(request)}
            {move || session.suggestion.get().map(|suggestion| advice(session, suggestion))}
        </div>
    }
}

fn advice(session: Session, suggestion: Suggestion) -> impl IntoView {
    let notes = [
        ("Says", suggestion.chat),
        ("Tactics", suggestion.tactical_reasoning),
        ("Strategy", suggestion.strategic_reasoning),
    ];
    let note = |(label, text): (&str, Option<String>)| Some(remark("", label, text?));
    let accept = move |_| {
        session.follow();
        let suggested = session.playable().and_then(|position| read_move(&position, &suggestion.uci).ok());
        suggested.into_iter().for_each(|suggested| session.play(suggested));
    };
    view! {
        <div class="prompt suggestion">
            <div class="notes" tabindex="0" role="group" aria-label="The agent's reasoning">{Vec::from(notes.map(note))}</div>
            <button class="primary" disabled=move || session.own_side() != session.turn() on:click=accept>
                {format!("Accept suggestion: {}", suggestion.san)}
            </button>
        </div>
    }
}
