//! One line on where things stand, and the same for screen readers.

use game::{Offer, SeatKind, color_name};
use leptos::prelude::*;
use shakmaty::Color;
use wire::Head;

use super::{offers, rematch::Rematch};
use crate::viewer::{
    board::{Hand, Premove},
    browser::focus,
    session::{Notice, Session},
    words,
};

#[component]
pub fn StatusLine(session: Session, hand: Hand) -> impl IntoView {
    let status = Memo::new(move |_| {
        session
            .read(|head| describe(session, hand, head))
            .unwrap_or(("No game yet".into(), "choose the players and start".into()))
    });
    let detail = move || match status.get().1 {
        detail if detail.is_empty() => detail,
        detail => format!(" — {detail}"),
    };
    let announcement =
        move || session.read(|head| head.progress.last_move.as_ref().map(words::spoken)).flatten();
    let result = move || {
        session.read(|head| words::score(head.progress.status, head.progress.winner)).unwrap_or_default()
    };
    let notice = Memo::new(move |_| session.notice.get().or_else(|| declined(session)));

    Effect::new(move || {
        let lead = if session.turn().is_some() && session.turn() == session.own_side() {
            "Your move".into()
        } else {
            status.get().0
        };
        document().set_title(&format!("{lead} · {}", words::PRODUCT));
    });
    // The control that began or ended a game is gone, and the focus must not drop to the top of the page.
    let keep_focus = || {
        if document().query_selector("body :focus").ok().flatten().is_none() {
            focus(".status");
        }
    };
    Effect::watch(move || session.phase.current(), move |_, _, _| request_animation_frame(keep_focus), false);

    view! {
        <div class="status" tabindex="-1" class:over=move || session.read(|head| head.progress.game_over) == Some(true)>
            <p role="status">
                <span class="result" hidden=move || result().is_empty()>{Signal::derive(move || result().to_owned())}</span>
                <span>
                    <strong>{Signal::derive(move || status.get().0)}</strong>
                    <span class="detail">{Signal::derive(detail)}</span>
                </span>
            </p>
            <div role="alert">
                {move || notice.get().map(|notice| view! { <p class="notice" class:error=notice.is_error>{notice.text}</p> })}
            </div>
            <Rematch session />
            <p class="unseen" aria-live="polite" aria-atomic="true">{Signal::derive(move || announcement().unwrap_or_default())}</p>
        </div>
    }
}

/// Tells a side that this page plays what became of its offer.
fn declined(session: Session) -> Option<Notice> {
    let declined = session.read(|head| head.declined).filter(|_| !session.is_looking_back())?;
    let mut own = Color::ALL.into_iter().filter(|&color| session.seats.get()[color]);
    let text = match own.find_map(|color| declined[color])? {
        Offer::Draw => "The draw is declined.",
        Offer::Undo => "The undo is declined.",
    };
    Some(Notice { text: text.into(), is_error: false })
}

/// The headline, and what follows its dash.
fn describe(session: Session, hand: Hand, head: &Head) -> (String, String) {
    let progress = &head.progress;
    let looking_back = match session.trial() {
        Some(_) => Some("you are looking at a move that was not played"),
        None => session.is_looking_back().then_some("you are looking at an earlier position"),
    };
    if session.is_adjourned() {
        return (
            "Game adjourned".into(),
            looking_back.unwrap_or("it goes on when its run is resumed").into(),
        );
    }
    if progress.game_over {
        return (words::outcome(progress.status, progress.winner), looking_back.unwrap_or_default().into());
    }
    let turn = progress.turn.color();
    let headline = format!("{} to move", color_name(turn));
    if let Some(Premove::Typed(text, _)) = hand.premove.get() {
        return (headline, format!("your premove is {text}; Escape cancels it"));
    }
    if let Some(error) = &progress.engine_error
        && head.fixed.roster.players[turn].answers_in_text()
    {
        return (headline, error.clone());
    }

    let ours = session.seats.get()[turn];
    let detail = match head.fixed.roster.players[turn] {
        _ if session.sent.get().is_some() => "sending the move",
        _ if progress.engine_error.is_some() => "the engine has failed; the server keeps trying",
        _ if progress.paused => "paused",
        SeatKind::SPARRING => "the sparring partner is thinking",
        SeatKind::LLM => "the model is thinking",
        kind if kind.answers_in_text() => "the program is thinking",
        SeatKind::JEV => "Jev is thinking",
        SeatKind::Machine(_) => "the engine is thinking",
        SeatKind::ApiUser | SeatKind::ApiTrainee => "waiting for a move from the API",
        SeatKind::Centaur if session.suggestion.read().is_some() && ours => {
            "accept the suggestion, or play your own move"
        }
        SeatKind::Centaur if ours => "waiting for a suggestion from the API",
        SeatKind::WebUser if ours => "your move",
        SeatKind::Centaur | SeatKind::WebUser => "waiting for their move",
    };
    let check = if progress.in_check { "check; " } else { "" };
    let offer = offers::standing(session, head).map(|offer| format!("; {offer}")).unwrap_or_default();
    (headline, looking_back.map_or(format!("{check}{detail}{offer}"), String::from))
}
