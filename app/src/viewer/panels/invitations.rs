//! The links of a new private game.

use leptos::{prelude::*, task::spawn_local};

use crate::{
    viewer::browser::copy,
    wire::{GameId, Role, Tokens},
};

#[component]
pub fn Invitations(id: GameId, tokens: Tokens) -> impl IntoView {
    let origin = window().location().origin().unwrap_or_default();
    let invitation = |(role, token): (Role, String)| {
        let who = match role {
            Role::White => "White",
            Role::Black => "Black",
            Role::WhitePerson => "White's person",
            Role::BlackPerson => "Black's person",
            Role::Owner => "Owner",
        };
        let link = format!("{origin}/games/{id}#seat={token}");
        let (copied, text) = (RwSignal::new(false), StoredValue::new(link.clone()));
        view! {
            <li>
                <b>{who}</b>
                <input readonly aria-label=format!("Link for {who}") value=link.clone() />
                <button on:click=move |_| spawn_local(async move { copied.set(copy(&text.get_value()).await) })>
                    {move || if copied.get() { "Copied" } else { "Copy" }}
                </button>
                <a class="button" href=link target="_blank" rel="noopener" aria-label=format!("Open as {who}")>"Open"</a>
            </li>
        }
    };
    view! {
        <div class="invitations" role="status">
            <p>
                "These links are shown only now. Each hands its seat to a browser; an agent sends the part after "
                <code>"seat="</code> " as its bearer token, to " <code>{format!("/api/games/{id}")}</code> "."
            </p>
            <ul>{tokens.into_iter().map(invitation).collect_view()}</ul>
        </div>
    }
}
