//! Offering a rematch, accepting one, and following it to the new game.

use leptos::{prelude::*, task::spawn_local};
use wire::{GameId, Rematch as RematchState};

use crate::viewer::{
    actions::{Action, RematchRequest, Venue},
    browser::single_click,
    keyring::Stance,
    scope::Scoped,
    session::{Access, Session},
};

#[component]
pub fn Rematch(session: Session) -> impl IntoView {
    let Access { stance, keyring, .. } = session.access;
    let state = Memo::new(move |_| session.read(|head| head.rematch.clone()).flatten());
    let venue = if session.feed.game.read_value().is_some() { Venue::Beside } else { Venue::MainTable };
    let follow = move |new: &GameId| {
        if let Some(old) = session.id.get_untracked().filter(|_| venue == Venue::Beside) {
            keyring.carry_over(&old, new);
            window().location().assign(&format!("/games/{new}")).ok();
        }
    };
    // The main table's stream brings its next game by itself.
    let heed = move |state: &Option<RematchState>, before: Option<&Option<RematchState>>, _| {
        untrack(|| match (state, session.id.get()) {
            (Some(RematchState::Of(old)), Some(new)) => keyring.carry_over(old, &new),
            (Some(RematchState::Game(new)), _) if before.is_some() && stance.get() != Stance::Watching => {
                follow(new)
            }
            _ => {}
        });
    };
    Effect::watch(move || state.get(), heed, true);

    let asked = Scoped::<bool>::new(session.phase);
    let press = move || {
        if let Some(RematchState::Game(new)) = state.get() {
            return follow(&new);
        }
        let player = stance.get().color().map(Into::into);
        let asking = session.perform(Action::Rematch(RematchRequest { venue, player }));
        asked.set(true);
        spawn_local(async move {
            match asking.await.and_then(|receipt| receipt.started) {
                Some(game) => follow(&game.id),
                None => asked.clear(),
            }
        });
    };

    let is_our_offer = move || match state.get() {
        Some(RematchState::OfferedBy(side)) => stance.get().color() == Some(side.color()),
        _ => false,
    };
    let has_begun = move || matches!(state.get(), Some(RematchState::Game(_)));
    let is_shown = move || {
        session.read(|head| head.can_rematch) == Some(true)
            && (stance.get() != Stance::Watching || has_begun())
    };
    let label = move || match state.get() {
        _ if is_our_offer() => "Rematch offered",
        Some(RematchState::OfferedBy(_)) => "Accept the rematch",
        Some(RematchState::Game(_)) => "Go to the rematch",
        _ => "Rematch",
    };
    view! {
        <button class="primary" title="The same game, with the colours swapped" hidden=move || !is_shown() disabled=move || asked.get() || is_our_offer() on:click=single_click(press)>
            {Signal::derive(move || label().to_owned())}
        </button>
    }
}
