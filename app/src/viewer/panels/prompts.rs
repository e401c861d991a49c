//! What the reader should know about the game: a fault, a puzzle's solution, how an agent takes its seat.

use game::color_name;
use leptos::prelude::*;
use shakmaty::Color;
use wire::{Head, Rematch};

use crate::viewer::{
    keyring::Stance,
    session::{InvitationStatus, Session},
    words,
};

#[component]
pub fn Prompts(session: Session) -> impl IntoView {
    let draw_answer = Memo::new(move |_| {
        session.read(|head| Some(words::draw_answer(&head.progress.draw_answer.as_ref()?.verdict))).flatten()
    });
    let solution = Memo::new(move |_| {
        session.read(|head| Some(format!("Solution: {}", head.progress.solution.as_ref()?.text))).flatten()
    });
    let fault = Memo::new(move |_| {
        let link_fault = match session.access.invitation.get() {
            Some(InvitationStatus::Refused) => {
                Some("This link does not fit the game. It may have been cut short.")
            }
            Some(InvitationStatus::Unanswered) => {
                Some("The server did not answer, so your link is not checked yet. Trying again.")
            }
            Some(InvitationStatus::Checking) | None => None,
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
    let agents_seat =
        Memo::new(move |_| session.read(|head| agents_seat(head, session.plies.get())).flatten());

    view! {
        <div class="prompts" aria-live="polite">
            {plain("prompt fault", fault)}
            {plain("prompt solution", solution)}
            {plain("prompt", draw_answer)}
            {plain("prompt", agents_link)}
            {plain("prompt", agents_seat)}
        </div>
    }
}

/// The prompt that says where an agent is to play a rematch. It shows until both sides have moved.
fn agents_seat(head: &Head, plies: usize) -> Option<String> {
    if !matches!(head.rematch, Some(Rematch::Of(_))) || head.progress.game_over || plies >= 2 {
        return None;
    }
    let color = Color::ALL.into_iter().find(|&color| head.fixed.roster.players[color].is_agent())?;
    let token = if head.fixed.private { ", with the token that it had" } else { "" };
    Some(format!("Tell the agent to play {} at /api/games/{}{token}.", color_name(color), head.fixed.id))
}
