//! The buttons that end, steer or export a game.

use leptos::{prelude::*, task::spawn_local};

use crate::{
    game::{DrawAction, SeatKind},
    viewer::{actions::Action, browser::copy, network::fetch_text, session::Session},
    wire::{DrawRequest, PlayerRequest, Role, Side},
};

#[component]
pub fn Controls(session: Session) -> impl IntoView {
    let player = Memo::new(move |_| {
        session.own_side().filter(|&color| session.allows(Role::seat(color))).map(Side::from)
    });
    let kinds = Memo::new(move |_| session.read(|head| head.fixed.roster.players));
    let resigner = Memo::new(move |_| {
        let (own, kinds) = (player.get()?.color(), kinds.get()?);
        [own, !own]
            .into_iter()
            .find(|&color| kinds[color] == SeatKind::WebUser && session.seats.get()[color])
            .map(Side::from)
    });
    let owner = move || session.in_progress() && session.allows(Role::Owner);
    let machines =
        move || kinds.get().is_some_and(|kinds| kinds.white.is_machine() && kinds.black.is_machine());
    let match_id = Memo::new(move |_| session.read(|head| head.fixed.match_id.clone()).flatten());
    let restart = if session.feed.game.read_value().is_none() { "Restart" } else { "Abort" };

    view! {
        <div class="controls">
            <Show when=move || player.get().is_some()><Bargaining session player /></Show>
            <Show when=move || owner() && machines()><Pacing session /></Show>
            {move || resigner.get().map(|player| view! {
                <button class="danger" on:click=move |_| session.send(Action::Resign(PlayerRequest { player }))>
                    "Resign"
                </button>
            })}
            <Show when=move || owner() && resigner.get().is_none()>
                <button class="danger" on:click=move |_| session.send(Action::Abort)>{restart}</button>
            </Show>
            {move || match_id.get().map(|id| view! { <a class="button" href=format!("/matches/{id}")>"Match"</a> })}
            <Show when=move || session.read(|head| head.progress.game_over) == Some(true)><Export session /></Show>
        </div>
    }
}

#[component]
fn Bargaining(session: Session, player: Memo<Option<Side>>) -> impl IntoView {
    // With both seats here, an undo is of the last move.
    let undoer = move || {
        let last_mover =
            session.read(|head| head.progress.last_move.as_ref().map(|entry| entry.color)).flatten()?;
        let own = player.get()?;
        if session.seats.get()[last_mover.color()] {
            Some(last_mover)
        } else {
            (session.plies.get() > 1).then_some(own)
        }
    };
    let undo = move |_| {
        let Some(player) = undoer() else { return };
        let other = !player.color();
        let agreement = session.seats.get()[other].then(|| PlayerRequest { player: other.into() });
        spawn_local(async move {
            if let Some((_, agreement)) =
                session.perform(Action::Undo(PlayerRequest { player })).await.zip(agreement)
            {
                session.send(Action::Undo(agreement));
            }
        });
    };
    let offer_draw = move |_| {
        if let Some(player) = player.get() {
            session.send(Action::Draw(DrawRequest { player, action: DrawAction::Offer }));
        }
    };
    view! {
        <button disabled=move || undoer().is_none() on:click=undo>"Undo"</button>
        <button on:click=offer_draw>"Offer draw"</button>
    }
}

#[component]
fn Pacing(session: Session) -> impl IntoView {
    let paused = move || session.read(|head| head.progress.paused) == Some(true);
    let toggle = move |_| session.send(if paused() { Action::Resume } else { Action::Pause });
    view! {
        <button on:click=toggle>{move || if paused() { "Resume" } else { "Pause" }}</button>
        <button on:click=move |_| session.send(Action::Step)>"Step"</button>
    }
}

#[component]
fn Export(session: Session) -> impl IntoView {
    let transcript =
        move || format!("/game/transcript?game={}", session.id.get().as_deref().unwrap_or_default());
    let standard = move || transcript() + "&format=standard";
    let copy_pgn = move |_| {
        let url = standard();
        spawn_local(async move {
            match fetch_text(&url, None).await {
                Ok(pgn) if copy(&pgn).await => session.mention("PGN copied."),
                Ok(_) => {}
                Err(refusal) => session.complain(&refusal.error),
            }
        });
    };
    view! {
        <a class="button wide" href=transcript download>"Download transcript (PGN)"</a>
        <a class="button" href=standard download title="With [%eval] and [%clk], for other chess tools">"Standard PGN"</a>
        <button on:click=copy_pgn title="Copy the standard PGN" aria-label="Copy PGN">"Copy"</button>
    }
}
