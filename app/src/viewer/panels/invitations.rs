//! The links and tokens that this browser holds for a private game.

use game::SeatKind;
use leptos::{prelude::*, task::spawn_local};
use wire::{GameId, Role, Sides};

use crate::viewer::{browser::copy, keyring::Keyring, words};

#[component]
pub fn Invitations(id: GameId, players: Sides<SeatKind>) -> impl IntoView {
    let origin = window().location().origin().unwrap_or_default();
    let invitation = |(role, token): (Role, String)| {
        let who = words::holder(role, players);
        let is_agent = role.is_agent(players);
        let (kind, text) =
            if is_agent { ("Token", token) } else { ("Link", format!("{origin}/games/{id}#seat={token}")) };
        let purpose = match role {
            Role::Owner => "may abort, pause and steer".into(),
            _ if is_agent => format!("a bearer token for /api/games/{id}"),
            _ => "plays in a browser".into(),
        };
        let copied = RwSignal::new(false);
        let to_copy = StoredValue::new(text.clone());
        view! {
            <li>
                <p><b>{who.clone()}</b> " " <span class="muted">{purpose}</span></p>
                <input readonly aria-label=format!("{kind} for {who}") value=text.clone() />
                <button on:click=move |_| spawn_local(async move { copied.set(copy(&to_copy.get_value()).await) })>
                    {Signal::derive(move || String::from(if copied.get() { "Copied" } else { "Copy" }))}
                </button>
                <a class="button" hidden=is_agent href=(!is_agent).then_some(text) target="_blank" rel="noopener" aria-label=format!("Open as {who}")>"Open"</a>
            </li>
        }
    };
    let invitations = Keyring(expect_context()).tokens(&id).map(invitation).collect_view();
    view! {
        <div class="invitations">
            <p>"Send each player their own link. This browser keeps them all, under Links on the game's page."</p>
            <ul>{invitations}</ul>
        </div>
    }
}
