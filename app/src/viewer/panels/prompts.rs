//! Things that wait for a decision: a suggestion, a draw offer, a request to undo, a fault.

use game::{DrawAction, Offer, color_name, notation::read_move};
use leptos::prelude::*;
use wire::{DrawRequest, PlayerRequest, Side, Suggestion};

use super::remark;
use crate::viewer::{
    actions::Action,
    browser::single_click,
    keyring::Stance,
    session::{Invitation, Session},
    words,
};

#[component]
pub fn Prompts(session: Session) -> impl IntoView {
    let draw_offer = Memo::new(move |_| session.read(|head| head.progress.draw_offer).flatten());
    let undo_request = Memo::new(move |_| session.read(|head| head.progress.undo_request).flatten());
    let draw_answer = Memo::new(move |_| {
        session.read(|head| Some(words::draw_answer(&head.progress.draw_answer.as_ref()?.verdict))).flatten()
    });
    let solution = Memo::new(move |_| {
        session.read(|head| Some(format!("Solution: {}", head.progress.solution.as_ref()?.text))).flatten()
    });
    let fault = Memo::new(move |_| {
        let link_fault = match session.access.invitation.get() {
            Some(Invitation::Refused) => Some("This link does not fit the game. It may have been cut short."),
            Some(Invitation::Unanswered) => {
                Some("The server did not answer, so your link is not checked yet. Trying again.")
            }
            Some(Invitation::Checking) | None => None,
        };
        link_fault.map(String::from).or(session.read(|head| {
            head.progress.engine_error.as_deref().or(head.progress.incident.as_deref()).map(words::sentence)
        })?)
    });
    let agents_link = Memo::new(move |_| {
        let Stance::As(role) = session.access.stance.get() else { return None };
        let players = session.read(|head| head.fixed.roster.players).filter(|_| session.in_progress())?;
        let color = role.color().filter(|_| role.is_agent(players))?;
        let advice =
            if players[color].plays_at_board() { " To play here, open its person's link." } else { "" };
        Some(format!("This token is for {}, which uses the API.{advice}", words::holder(role, players)))
    });
    let plain = |class: &'static str, text: Memo<Option<String>>| {
        move || text.get().map(|text| view! { <div class=class><p>{text}</p></div> })
    };
    let pending =
        move |what, asker: Memo<Option<Side>>| move || asker.get().map(|asker| offer(session, what, asker));

    view! {
        <div class="prompts" aria-live="polite">
            {plain("prompt fault", fault)}
            {pending(Offer::Draw, draw_offer)}
            {pending(Offer::Undo, undo_request)}
            {move || session.suggestion.get().map(|suggestion| advice(session, suggestion))}
            {plain("prompt solution", solution)}
            {plain("prompt", draw_answer)}
            {plain("prompt", agents_link)}
        </div>
    }
}

fn offer(session: Session, what: Offer, asker: Side) -> impl IntoView {
    let player = Side::from(!asker.color());
    let draw = |action| Action::Draw(DrawRequest { player, action });
    // Each answer has its usual label, and one to follow the name of the side.
    let (asks, answers) = match what {
        Offer::Draw => (
            "offers a draw.",
            vec![
                ("Accept draw", "accepts", draw(DrawAction::Accept)),
                ("Decline", "declines", draw(DrawAction::Decline)),
            ],
        ),
        Offer::Undo => (
            "asks to undo. Playing on declines.",
            vec![("Allow undo", "allows it", Action::Undo(PlayerRequest { player }))],
        ),
    };
    let button = move |(usual, named, action): (&'static str, &'static str, Action)| {
        let label = move || {
            if session.plays_both_sides() {
                format!("{} {named}", color_name(player.color()))
            } else {
                usual.into()
            }
        };
        view! {
            <button hidden=move || !session.seats.get()[player.color()] on:click=single_click(move || session.send(action.clone()))>
                {Signal::derive(label)}
            </button>
        }
    };
    view! {
        <div class="prompt offer">
            <p>{format!("{} {asks}", color_name(asker.color()))}</p>
            {answers.into_iter().map(button).collect_view()}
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
    let accept = move || {
        session.follow();
        if let Some(suggested) =
            session.playable().and_then(|position| read_move(&position, &suggestion.uci).ok())
        {
            session.play(suggested);
        }
    };
    let is_ours = move || session.turn().is_some_and(|turn| session.seats.get()[turn]);
    view! {
        <div class="prompt suggestion">
            <p hidden=is_ours>{format!("The agent suggests {}.", suggestion.san)}</p>
            <button class="primary" hidden=move || !is_ours() disabled=move || session.sent.get().is_some() on:click=single_click(accept)>
                {format!("Accept suggestion: {}", suggestion.san)}
            </button>
            <div class="notes" tabindex="0" role="group" aria-label="The agent's reasoning">{Vec::from(notes.map(note))}</div>
        </div>
    }
}
