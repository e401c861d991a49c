//! The opponent's draw offer and request to undo. They take the place of the role bar, so their arrival moves nothing.

use game::{DrawAction, color_name};
use leptos::prelude::*;
use shakmaty::Color;
use wire::{DrawRequest, Head, PlayerRequest, Side};

use crate::viewer::{actions::Action, browser::single_click, session::Session};

#[component]
pub fn Offers(session: Session) -> impl IntoView {
    // The side that is to answer, if this page plays it.
    let answerer = move |asker: fn(&Head) -> Option<Side>| {
        Memo::new(move |_| Some(!session.read(asker)??.color()).filter(|&color| session.seats.get()[color]))
    };
    let of_draw = answerer(|head| head.progress.draw_offer);
    let of_undo = answerer(|head| head.progress.undo_request);
    let question = move || match (of_draw.get(), of_undo.get()) {
        (Some(color), _) => format!("{} offers a draw.", color_name(!color)),
        (None, Some(color)) => format!("{} asks to undo. Playing on declines.", color_name(!color)),
        (None, None) => String::new(),
    };
    // Each answer has its usual label, and one to follow the name of the side.
    let button = move |side: Memo<Option<Color>>,
                       usual: &'static str,
                       named: &'static str,
                       action: fn(Side) -> Action| {
        let label = move || match side.get().filter(|_| session.plays_both_sides()) {
            Some(color) => format!("{} {named}", color_name(color)),
            None => usual.into(),
        };
        let press = move || {
            if let Some(color) = side.get() {
                session.send(action(color.into()));
            }
        };
        view! { <button hidden=move || side.get().is_none() on:click=single_click(press)>{Signal::derive(label)}</button> }
    };

    view! {
        <div class="offers" aria-live="polite">
            <div class="prompt offer" hidden=move || question().is_empty()>
                {button(of_undo, "Allow undo", "allows it", |player| Action::Undo(PlayerRequest { player }))}
                <p>{Signal::derive(question)}</p>
                {button(of_draw, "Accept draw", "accepts", |player| Action::Draw(DrawRequest { player, action: DrawAction::Accept }))}
                {button(of_draw, "Decline", "declines", |player| Action::Draw(DrawRequest { player, action: DrawAction::Decline }))}
            </div>
        </div>
    }
}

/// An offer that this page cannot answer, in words.
pub fn standing(session: Session, head: &Head) -> Option<String> {
    let is_for_others = |asker: &Side| !session.seats.get()[!asker.color()];
    let draw = head.progress.draw_offer.filter(is_for_others).map(|asker| (asker, "offers a draw"));
    let undo = head.progress.undo_request.filter(is_for_others).map(|asker| (asker, "asks to undo"));
    draw.or(undo).map(|(asker, asks)| format!("{} {asks}", color_name(asker.color())))
}
