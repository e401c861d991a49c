//! Whom the page acts for, and the switch between the roles that it holds.

use game::color_name;
use leptos::prelude::*;
use wire::Head;

use super::{Invitations, dialog::Modal};
use crate::viewer::{
    browser::{on_mount, take_fragment},
    keyring::Stance,
    session::{Access, InvitationStatus, Session},
    words,
};

/// The fragment of an address that opens the dialog of the game's links.
pub const LINKS_FRAGMENT: &str = "#links";

#[component]
pub fn RoleBar(session: Session) -> impl IntoView {
    let Access { offered, stance, invitation, .. } = session.access;
    let is_checking =
        move || matches!(invitation.get(), Some(InvitationStatus::Checking | InvitationStatus::Unanswered));
    let can_switch = move || offered.read().len() > 1 && !is_checking();
    let name = move |stance| session.read(|head| label(stance, head)).unwrap_or_default();
    let option = move |offer: Stance| {
        view! { <option value=offer.key() prop:selected=move || stance.get() == offer>{Signal::derive(move || name(offer))}</option> }
    };
    let switch = move |event| {
        let key = event_target_value(&event);
        if let Some(chosen) = offered.get().into_iter().find(|offer| offer.key() == key) {
            session.access.switch_to(chosen);
        }
    };
    let match_id = move || session.read(|head| head.fixed.match_id.clone()).flatten();
    let goes_on = move || stance.get().color().is_some() && !session.in_progress();
    let is_private = move || session.read(|head| head.fixed.private) == Some(true) && match_id().is_none();

    let new_game = if session.feed.game.read_value().is_none() { "#new-game" } else { "/games#new-game" };

    let links = Modal::new();
    on_mount(move || {
        if take_fragment(LINKS_FRAGMENT).is_some() {
            links.open();
        }
    });
    let invitations = move || {
        let head =
            session.head.get_untracked().filter(|_| links.was_opened.get() && offered.read().len() > 1)?;
        Some(view! { <Invitations id=head.fixed.id players=head.fixed.roster.players /> })
    };

    view! {
        <div class="role" role="group" aria-label="Your role">
            <select aria-label="Acting as" hidden=move || !can_switch() on:change=switch>
                {move || offered.get().into_iter().map(option).collect_view()}
            </select>
            <b hidden=can_switch>{Signal::derive(move || if is_checking() { "Checking your link…".into() } else { name(stance.get()) })}</b>
            <span class="muted" hidden=move || !is_private() || !session.in_progress()>"Private game"</span>
            <button hidden=move || !(is_private() && can_switch()) on:click=move |_| links.open()>"Links"</button>
            <a class="button" class:primary=goes_on hidden=move || match_id().is_none() href=move || match_id().map(|id| format!("/matches/{id}"))>
                {Signal::derive(move || if goes_on() { "Continue" } else { "Match" }.to_owned())}
            </a>
            <a class="button" hidden=move || session.in_progress() || match_id().is_some() href=new_game>"New game"</a>
            <a class="button" hidden=move || session.in_progress() href="#export">"PGN"</a>
            {links.view("Links", "Close links", invitations)}
        </div>
    }
}

fn label(stance: Stance, head: &Head) -> String {
    let players = head.fixed.roster.players;
    match (stance, stance.color()) {
        (Stance::BothSides, _) => "Playing both sides".into(),
        (Stance::As(role), _) if role.is_agent(players) => {
            format!("Watching as {}", words::holder(role, players))
        }
        (_, Some(color)) => format!("Playing {}", color_name(color)),
        (Stance::As(_), None) if head.fixed.private => "Watching as owner".into(),
        _ => "Watching".into(),
    }
}
