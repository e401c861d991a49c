//! The same game again, with the colours swapped.

use leptos::{prelude::*, task::spawn_local};

use super::LINKS_FRAGMENT;
use crate::viewer::{
    actions::{Action, Receipt, Venue},
    browser::single_click,
    keyring::Stance,
    scope::Scoped,
    session::Session,
};

#[component]
pub fn Rematch(session: Session) -> impl IntoView {
    let is_offered = move || {
        let is_over =
            session.read(|head| head.progress.game_over && head.fixed.match_id.is_none()) == Some(true);
        is_over && session.access.stance.get() != Stance::Watching
    };
    let asked = Scoped::<bool>::new(session.phase);
    let ask = move || {
        let venue = if session.feed.game.read_value().is_some() { Venue::Beside } else { Venue::MainTable };
        let (stance, keyring) = (session.access.stance.get(), session.access.keyring);
        let starting = session.perform(Action::Rematch(venue));
        asked.set(true);
        spawn_local(async move {
            let Some(Receipt { started: Some(game), tokens, .. }) = starting.await else {
                return asked.clear();
            };
            if let Stance::As(role) = stance {
                keyring.choose(&game.id, Stance::As(role.swapped()));
            }
            if game.private {
                keyring.add_started(&game, &tokens);
            }
            if venue == Venue::Beside {
                // With a token for each side and the owner's, the opponent needs a new one.
                let fragment = if tokens.len() > 2 { LINKS_FRAGMENT } else { "" };
                window().location().assign(&format!("/games/{}{fragment}", game.id)).ok();
            }
        });
    };
    view! {
        <button class="primary" title="The same game, with the colours swapped" hidden=move || !is_offered() disabled=move || asked.get() on:click=single_click(ask)>
            "Rematch"
        </button>
    }
}
